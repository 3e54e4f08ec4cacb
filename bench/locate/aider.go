package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
)

//go:embed repomap.py
var repoMapScript string

// An aiderProcess builds Aider's repository maps, and counts tokens for both contenders alike.
type aiderProcess struct {
	cmd       *exec.Cmd
	questions io.WriteCloser
	answers   *json.Decoder
	home      string
	// fence is its proxy, which refuses every request.
	fence *httptest.Server
}

type aiderQuestion struct {
	Root, Message, Prompt string
	Files                 []string
}

type aiderAnswer struct {
	Map string
	// Ranked lists the files of the map, best first.
	Ranked                  []string
	MapTokens, PromptTokens int
}

func startAider() (*aiderProcess, error) {
	a := &aiderProcess{cmd: exec.Command(*aider, "-c", repoMapScript)}
	var err error
	if a.questions, err = a.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := a.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if a.home, err = os.MkdirTemp("", "goal-locate"); err != nil {
		return nil, err
	}
	a.answers, a.fence = json.NewDecoder(answers), httptest.NewServer(http.NotFoundHandler())
	a.cmd.Dir, a.cmd.Stderr = a.home, os.Stderr
	a.cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + a.home, "LANG=C.UTF-8", "LITELLM_LOCAL_MODEL_COST_MAP=True", "PYTHONHASHSEED=0",
		"HTTP_PROXY=" + a.fence.URL, "HTTPS_PROXY=" + a.fence.URL,
	}
	if err := a.cmd.Start(); err != nil {
		a.close()
		return nil, fmt.Errorf("%w: run `make bench-locate`, or give -aider", err)
	}
	return a, nil
}

func (a *aiderProcess) ask(question aiderQuestion) (answer aiderAnswer, err error) {
	if err = json.NewEncoder(a.questions).Encode(question); err == nil {
		err = a.answers.Decode(&answer)
	}
	if err != nil {
		return answer, fmt.Errorf("asking Aider for its map: %w", err)
	}
	return answer, nil
}

func (a *aiderProcess) close() {
	_ = a.questions.Close()
	_ = a.cmd.Wait()
	a.fence.Close()
	_ = os.RemoveAll(a.home)
}
