package main

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"goal-lsp/agent"
	"goal-lsp/bench/internal/humaneval"
	"goal-lsp/internal/config"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

const (
	// hiddenEvery is how far apart the assertions are that no arm sees.
	hiddenEvery = 3
	// memoryCap keeps a runaway candidate from taking the machine with it, in KiB.
	memoryCap = "4000000"
)

var checkTimeouts = map[string]time.Duration{"python": 5 * time.Second, "go": time.Minute}

// A trial is one arm's work on one task, in a project of its own that has only the visible tests.
type trial struct {
	humaneval.Task
	visible  string
	scratch  string
	file     workspace.File
	shadow   *shadow.Shadow
	model    *recorder
	settings config.Settings
	// firstDraft is the one-shot arm's reply. The other plain loops start from it, so that luck does not part them.
	firstDraft *exchange
}

func newTrial(ctx context.Context, task humaneval.Task, model agent.Model, settings config.Settings) (*trial, error) {
	scratch, err := os.MkdirTemp("", "goal-quality")
	if err != nil {
		return nil, err
	}
	t := &trial{Task: task, scratch: scratch, model: &recorder{Model: model}, settings: settings}
	root := filepath.Join(scratch, "project")
	if err := os.Mkdir(root, 0o700); err != nil {
		return nil, err
	}
	if t.file, err = workspace.Locate(filepath.Join(root, task.Layout().Source), root); err != nil {
		return nil, err
	}
	t.shadow = shadow.New(t.file.Root, shadow.Options{Cache: filepath.Join(scratch, "cache"), Confine: true, Secrets: settings.Secrets()})
	if err := task.Write(root); err != nil {
		return nil, err
	}
	if t.visible, err = t.hideAssertions(ctx); err != nil {
		return nil, err
	}
	task.Tests = t.visible
	return t, task.Write(root)
}

func (t *trial) close() { _ = os.RemoveAll(t.scratch) }

// hideAssertions leaves out every third assertion, where the rest still catch the bug and accept the fix.
func (t *trial) hideAssertions(ctx context.Context) (string, error) {
	for offset := hiddenEvery - 1; offset >= 0; offset-- {
		visible := t.Keeping(func(i int) bool { return i%hiddenEvery != offset })
		missesBug, err := t.passes(ctx, t.Buggy, visible)
		if err != nil {
			return "", err
		}
		if acceptsFix, err := t.passes(ctx, t.Fixed, visible); err != nil || acceptsFix && !missesBug {
			return visible, err
		}
	}
	return t.Tests, nil
}

func (t *trial) command() string { return "ulimit -v " + memoryCap + "; " + t.Layout().Command }

func (t *trial) passes(ctx context.Context, source, tests string) (bool, error) {
	layout := t.Layout()
	held := t.shadow.Hold(nil)
	defer held.Close()
	outcome, err := held.Run(ctx, tree.Change{layout.Source: {Content: source}, layout.Test: {Content: tests}},
		shadow.Command{Script: t.command(), Dir: ".", Target: layout.Source, Timeout: checkTimeouts[t.Language]})
	return outcome.ExitCode == 0, err
}

// grade tests what an arm left against every assertion, and then against each alone.
func (t *trial) grade(ctx context.Context, r result) (result, error) {
	var err error
	if r.Solved, err = t.passes(ctx, r.Text, t.Tests); err != nil || r.Solved || r.Text == t.Buggy {
		return r, err
	}
	for only := 0; only < t.Assertions() && !r.Worse && err == nil; only++ {
		alone := t.Keeping(func(i int) bool { return i == only })
		var held, holds bool
		if held, err = t.passes(ctx, t.Buggy, alone); held && err == nil {
			holds, err = t.passes(ctx, r.Text, alone)
			r.Worse = !holds
		}
	}
	return r, err
}
