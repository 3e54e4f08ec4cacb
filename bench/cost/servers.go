package main

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"goal-lsp/internal/editortest"
	"goal-lsp/internal/modeltest"
)

// A server is a language server, and how to start it in a project.
type server struct {
	name     string
	command  func(dir string) *exec.Cmd
	settings any
}

func (l *lab) goalServer(model *modeltest.Server) server {
	// With no reviewer, every call to the model is one iteration.
	return server{"goal-lsp", func(dir string) *exec.Cmd { return l.goal(dir, model, "serve") }, editortest.Fields{"review": "never"}}
}

func (l *lab) peerServer(name string) server {
	return server{name: name, command: func(dir string) *exec.Cmd { return l.command(dir, l.peer("bin/"+name)) }}
}

// A session is a server that has answered initialize.
type session struct {
	*editortest.Editor
	pid int
	// ready is the time from the spawn to that answer.
	ready time.Duration
}

func (s server) start(dir string) (session, error) {
	cmd, began := s.command(dir), time.Now()
	editor, err := editortest.Spawn(cmd, editortest.Options{Root: dir, Settings: s.settings})
	if err != nil {
		return session{}, err
	}
	if _, err := editor.Initialize(); err != nil {
		return session{}, errors.Join(fmt.Errorf("%s: %w", s.name, err), editor.HangUp())
	}
	return session{editor, cmd.Process.Pid, time.Since(began)}, nil
}

// An action is as much of a code action as all the servers have in common.
type action struct{ Title string }

// actions asks for the code actions on a line, as the user does.
func (s session) actions(buffer *editortest.Buffer, line int) (actions []action, err error) {
	err = s.Call("textDocument/codeAction", editortest.Fields{
		"textDocument": editortest.Fields{"uri": buffer.URI}, "range": editortest.Line(line),
		"context": editortest.Fields{"diagnostics": []any{}, "triggerKind": 1},
	}, &actions)
	return actions, err
}

// end waits for the server to go. How a peer takes a closed input is not measured.
func (s session) end() { _ = s.HangUp() }

// withServers calls use with the three servers and a small Go module that has one objective.
func (l *lab) withServers(use func(servers []server, dir string) error) error {
	project := goProject(1)
	project["small.go"] = goSource(100, 0)
	dir, err := l.repository(project.write)
	if err != nil {
		return err
	}
	model := modeltest.New(func(modeltest.Request) modeltest.Response { return modeltest.Response{} })
	defer model.Close()
	return use([]server{l.goalServer(model), l.peerServer("efm-langserver"), l.peerServer("gopls")}, dir)
}

func startUp(l *lab) ([]row, error) {
	var times samples[time.Duration]
	err := l.withServers(func(servers []server, dir string) error {
		for range 41 {
			for _, s := range servers {
				running, err := s.start(dir)
				if err != nil {
					return err
				}
				running.end()
				times.add(s.name, running.ready)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	r := compareTimes("Spawn to `initialize` reply", times.figures(median))
	return []row{r.against("ratio at most 2", r.ratio <= 2)}, nil
}

// idleFor lets each server finish what opening a file set off.
const idleFor = 2 * time.Second

func idleMemory(l *lab) ([]row, error) {
	var sizes samples[kibibytes]
	err := l.withServers(func(servers []server, dir string) error {
		for range 3 {
			for _, s := range servers {
				size, err := s.idleSize(dir)
				if err != nil {
					return fmt.Errorf("%s: %w", s.name, err)
				}
				sizes.add(s.name, size)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	idle := sizes.figures(median)
	return []row{compare("Idle memory, one file open", idle, kibibytes.String).against("at most 25 MiB", idle[0].value <= 25*mebibyte)}, nil
}

func (s server) idleSize(dir string) (kibibytes, error) {
	running, err := s.start(dir)
	if err != nil {
		return 0, err
	}
	defer running.end()
	buffer, err := running.Open("small.go")
	if err != nil {
		return 0, err
	}
	if _, err := running.actions(buffer, 1); err != nil {
		return 0, err
	}
	time.Sleep(idleFor)
	resident, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(running.pid)).Output()
	size, parseErr := strconv.Atoi(strings.TrimSpace(string(resident)))
	return kibibytes(size), cmp.Or(err, parseErr)
}
