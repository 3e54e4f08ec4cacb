// Package runner is what an editor and the command line both do with a file: set its objective, start, stop and resume
// runs, and offer and deliver their results. It knows no protocol.
//
// Texts that come in are as the user has them, with any line endings; texts that go out say when they are clean.
package runner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/config"
	"goal-lsp/internal/llm"
	"goal-lsp/internal/outside"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A Runner serves any number of files and roots. It is safe for concurrent use.
type Runner struct {
	Settings config.Settings
	// Edited returns the buffers under a root that the user has edited, as they would be saved. It may be nil.
	Edited func(root string) tree.Change
	// Notify tells the user what became of a write that a crash cut short. If it is nil, that is logged.
	Notify func(sentence string)

	store   *store.Store
	model   *llm.Client
	agent   *outside.Agent // nil if none is chosen
	catalog *objectives.Catalog
	// stronger serves only for its model or agent, which takes over from this one's. It is nil unless the settings name one.
	stronger *Runner

	// probing is the test of whether checks can be confined, which runs beside the start of a run.
	probing sync.WaitGroup

	mu       sync.Mutex
	projects map[string]*project
	// live holds this process's runs by absolute path.
	live map[string]*Run
}

// New returns a runner. It does no I/O.
func New(settings config.Settings) *Runner {
	var stronger *Runner
	if escalated, isSet := settings.Escalated(); isSet {
		stronger = New(escalated)
	}
	return &Runner{
		stronger: stronger,
		Settings: settings,
		store:    store.New(settings.Database),
		model:    llm.New(settings),
		agent:    newAgent(settings),
		catalog:  objectives.NewCatalog(),
		projects: map[string]*project{},
		live:     map[string]*Run{},
	}
}

// Close releases the database. Runs must have ended.
func (r *Runner) Close() error {
	r.probing.Wait()
	return r.store.Close()
}

// IsFault tells an error in which the database, a model or a check could not work from a refusal of the user's input.
func IsFault(err error) bool {
	return errors.As(err, new(*store.Error)) || errors.As(err, new(fault))
}

type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

func (r *Runner) task(ctx context.Context, k *check.Checker, clean string, brief func() agent.Brief) agent.Task {
	return (&cast{runner: r, checker: k}).task(ctx, clean, brief)
}

func (c *cast) task(ctx context.Context, clean string, brief func() agent.Brief) agent.Task {
	r := c.runner
	cache := verdictCache{r.store, func() (string, error) { return c.address(ctx) }}
	task := agent.Task{Text: clean, Brief: brief, Review: r.Settings.Review, Model: c, Project: c.checker, Cache: cache, Concurrent: true}
	if r.agent != nil {
		task.Coder = c
	}
	if r.stronger != nil {
		c.stronger = &cast{runner: r.stronger, checker: c.checker}
		if task.Escalate = c.stronger; r.stronger.agent != nil {
			task.EscalateCoder = c.stronger
		}
	}
	return task
}

// A verdictCache keeps each endpoint's verdicts apart, since two servers may give one name to different models.
type verdictCache struct {
	store   *store.Store
	address func() (string, error)
}

func (c verdictCache) key(asked string) (string, error) {
	address, err := c.address()
	return fmt.Sprintf("%x", sha256.Sum256([]byte(address+"\n"+asked))), err
}

func (c verdictCache) Verdict(asked string) (answer string, found bool, err error) {
	key, err := c.key(asked)
	if err != nil {
		return "", false, err
	}
	return c.store.Verdict(key)
}

func (c verdictCache) SaveVerdict(asked, answer string) error {
	key, err := c.key(asked)
	if err != nil {
		return err
	}
	return c.store.SaveVerdict(key, answer)
}

// admit refuses a text that may be neither sent to a model nor kept in the ledger.
func (r *Runner) admit(file workspace.File, raw string) error {
	if err := text.Validate(raw); err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	if workspace.IsSecret(file.Path, raw) || check.HoldsKey(raw, r.secrets()) {
		return fmt.Errorf("%s looks like it holds a secret, so it is never sent to a model: move the secret out of it, or choose another file", file.Path)
	}
	return nil
}
