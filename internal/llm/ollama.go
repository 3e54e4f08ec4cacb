package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// glance is how long a server may take to show that it is Ollama.
const glance = 3 * time.Second

// findWindow learns Ollama's context size before a call, since Ollama drops the prompt to fit a reply that outgrows it.
// Any server may be Ollama until it has shown otherwise. Ollama is asked every time, as the user may have raised the size.
func (e *endpoint) findWindow(ctx context.Context, size int) error {
	e.mu.Lock()
	notOllama := e.notOllama
	e.mu.Unlock()
	if notOllama {
		return nil
	}
	brief, cancel := context.WithTimeout(ctx, glance)
	window, loaded, err := e.askOllama(brief)
	cancel()
	if err == nil && !loaded {
		// Any other failure is left for the call itself to explain.
		if err := e.loadInOllama(ctx); is[silence](err) {
			return err
		}
		window = e.ollamaWindow(ctx)
	}
	e.mu.Lock()
	// A server that is down may yet turn out to be Ollama.
	e.window, e.notOllama = window, err != nil && !isUnreachable(err) && ctx.Err() == nil
	e.mu.Unlock()
	if window > 0 && size+smallestLimit > window {
		return lostPrompt(fmt.Sprintf("has a context of %d tokens, too few for a prompt of %d or more", window, size))
	}
	return nil
}

// ollamaWindow is the context size that the model is loaded with; zero if the server does not tell.
func (e *endpoint) ollamaWindow(ctx context.Context) int {
	window, _, _ := e.askOllama(ctx)
	return window
}

// askOllama looks for the model among those that are loaded. It fails on any other kind of server.
func (e *endpoint) askOllama(ctx context.Context) (window int, loaded bool, err error) {
	var running struct {
		Models []struct {
			Name          string `json:"name"`
			ContextLength int    `json:"context_length"`
		}
	}
	if err := e.get(ctx, e.send, e.ollamaAPI("ps"), &running); err != nil {
		return 0, false, err
	}
	if running.Models == nil {
		return 0, false, errNotAnAPI
	}
	for _, m := range running.Models {
		if strings.EqualFold(m.Name, e.model) || strings.EqualFold(m.Name, e.model+":latest") {
			return m.ContextLength, true, nil
		}
	}
	return 0, false, nil
}

// loadInOllama sends a request with no prompt, which loads the model and generates nothing.
func (e *endpoint) loadInOllama(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, e.timeout, silence(e.timeout))
	defer cancel()
	body, _ := json.Marshal(map[string]string{"model": e.model}) // Strings always encode.
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.ollamaAPI("generate"), bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := e.send(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, err = io.Copy(io.Discard, resp.Body)
	return err
}

func (e *endpoint) ollamaAPI(name string) string {
	return strings.TrimSuffix(e.address(), "/v1") + "/api/" + name
}
