// Package runner is what an editor and the command line both do with a file: set its objective, start, stop and resume
// runs, and offer and deliver their results. It knows no protocol.
//
// Texts that come in are as the user has them, with any line endings; texts that go out say when they are clean.
package runner

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
	"goal-lsp/internal/evaluate"
	"goal-lsp/internal/llm"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A Runner serves any number of files and roots. It is safe for concurrent use.
type Runner struct {
	Settings config.Settings
	// Unsaved returns the editor's changed buffers under a root, by root-relative path. It may be nil.
	Unsaved func(root string) map[string]string

	store   *store.Store
	model   *llm.Client
	catalog *objectives.Catalog

	mu      sync.Mutex
	shadows map[string]*shadow.Shadow
	// live holds this process's runs by absolute path.
	live map[string]*Run
}

// New returns a runner. It does no I/O.
func New(settings config.Settings) *Runner {
	return &Runner{
		Settings: settings,
		store:    store.New(settings.Database),
		model:    llm.New(settings),
		catalog:  objectives.NewCatalog(),
		shadows:  map[string]*shadow.Shadow{},
		live:     map[string]*Run{},
	}
}

// Close releases the database. Runs must have ended.
func (r *Runner) Close() error { return r.store.Close() }

// IsFault tells an error in which the database, a model or a check could not work from a refusal of the user's input.
func IsFault(err error) bool {
	return errors.As(err, new(*store.Error)) || errors.As(err, new(fault))
}

type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

func (r *Runner) shadowOptions() shadow.Options {
	s := r.Settings
	return shadow.Options{Cache: s.Cache, Confine: s.Confine, Network: s.Network, Exclude: s.Exclude, Secrets: s.Secrets()}
}

func (r *Runner) shadow(root string) *shadow.Shadow {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.shadows[root] == nil {
		r.shadows[root] = shadow.New(root, r.shadowOptions())
	}
	return r.shadows[root]
}

func (r *Runner) checker(file workspace.File, raw string) *evaluate.Checker {
	// Editors hide a file's BOM and put it back on saving.
	const bom = "\ufeff"
	if saved, _ := file.Read(); strings.HasPrefix(saved, bom) && !strings.HasPrefix(raw, bom) {
		raw = bom + raw
	}
	k := &evaluate.Checker{File: file, Shadow: r.shadow(file.Root), Saved: raw, Secrets: r.Settings.Secrets()}
	if r.Unsaved != nil {
		k.Unsaved = func() map[string]string { return r.Unsaved(file.Root) }
	}
	return k
}

func (r *Runner) task(k *evaluate.Checker, clean string, brief func() agent.Brief) agent.Task {
	return agent.Task{Text: clean, Brief: brief, Review: r.Settings.Review, Model: r.model, Checker: k, Cache: r.store}
}

// admit refuses a text that may be neither sent to a model nor kept in the ledger.
func (r *Runner) admit(file workspace.File, raw string) error {
	if err := text.Validate(raw); err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	if workspace.IsSecret(file.Path, raw) || evaluate.HoldsKey(raw, r.Settings.Secrets()) {
		return fmt.Errorf("%s looks like it holds a secret, so it is never sent to a model: move the secret out of it, or choose another file", file.Path)
	}
	return nil
}
