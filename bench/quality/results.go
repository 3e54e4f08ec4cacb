package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"goal-lsp/agent"
)

// A result is how one arm did on one task.
type result struct {
	Task, Arm, Model string
	// Text is what the arm left in the file, and Claimed whether it called that done.
	Text    string
	Claimed bool
	// Solved means that every assertion holds; Worse, that one which held at the start does not.
	Solved, Worse bool
	// Unconfirmed is a judge's first opinion, before the confirmation.
	Unconfirmed bool
	Malformed   int
	Transcript  transcript
}

type exchange struct {
	Prompt agent.Prompt
	Reply  agent.Reply
}

type transcript []exchange

func (t transcript) tokens() (sum int) {
	for _, e := range t {
		sum += e.Reply.PromptTokens + e.Reply.CompletionTokens
	}
	return sum
}

// A recorder is a model that keeps a transcript.
type recorder struct {
	agent.Model
	transcript transcript
}

func (r *recorder) Complete(ctx context.Context, prompt agent.Prompt) (agent.Reply, error) {
	reply, err := r.Model.Complete(ctx, prompt)
	r.transcript = append(r.transcript, exchange{prompt, reply})
	return reply, err
}

// results are kept in a file, one JSON object a line.
type results struct {
	path string
	mu   sync.Mutex
	all  []result
}

func loadResults(path string) (*results, error) {
	saved := &results{path: path}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	}
	for line := range bytes.Lines(content) {
		var r result
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, len(saved.all)+1, err)
		}
		saved.all = append(saved.all, r)
	}
	return saved, err
}

func (s *results) find(task, arm string) (result, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.IndexFunc(s.all, func(r result) bool { return r.Task == task && r.Arm == arm }); at >= 0 {
		return s.all[at], true
	}
	return result{}, false
}

func (s *results) add(r result) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.all) > 0 && s.all[0].Model != r.Model {
		return fmt.Errorf("%s holds results of %s, not of %s: name another file with -results", s.path, s.all[0].Model, r.Model)
	}
	s.all = append(s.all, r)
	file, err := os.OpenFile(s.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(r), file.Close())
}
