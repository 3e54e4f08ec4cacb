package runner

import (
	"context"
	"slices"
	"strings"
	"time"

	"goal-lsp/internal/check"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A project is what the runner keeps for one root.
type project struct {
	shadow *shadow.Shadow
	disk   *workspace.Snapshotter
}

func (r *Runner) project(root string) *project {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.projects[root] == nil {
		r.projects[root] = &project{shadow.New(root, r.shadowOptions()), &workspace.Snapshotter{Root: root, Exclude: r.Settings.Exclude}}
	}
	return r.projects[root]
}

func (r *Runner) shadowOptions() shadow.Options {
	s := r.Settings
	return shadow.Options{Cache: s.Cache, Confine: s.Confine, Network: s.Network, Exclude: s.Exclude, Secrets: s.Secrets()}
}

// secrets lists the configured keys and those of other providers.
func (r *Runner) secrets() []string { return shadow.Secrets(r.Settings.Secrets()) }

func (r *Runner) edited(root string) tree.Change {
	if r.Edited == nil {
		return nil
	}
	return r.Edited(root)
}

// Snapshot returns the project with the user's edited buffers, and with its disk as it was at some moment since the given one.
func (r *Runner) Snapshot(ctx context.Context, root string, since time.Time) (tree.Snapshot, error) {
	disk, err := r.project(root).disk.Take(ctx, since)
	return disk.With(r.edited(root)), err
}

// SnapshotCost is how long the last look at the root's disk took.
func (r *Runner) SnapshotCost(root string) time.Duration { return r.project(root).disk.Cost() }

// Engine returns an engine for one piece of work on the root.
func (r *Runner) Engine(root string) *check.Engine {
	p := r.project(root)
	return &check.Engine{
		Root: root, Shadow: p.shadow, Goals: workspace.File{Root: root}.FS(), Catalog: r.catalog, Secrets: r.secrets(),
		Snapshot: func(ctx context.Context) (tree.Snapshot, tree.Change, error) {
			edited := r.edited(root)
			disk, err := p.disk.Take(ctx, time.Now())
			return disk.With(edited), edited, err
		},
	}
}

// checker opens a session for the file, which the caller must close.
func (r *Runner) checker(file workspace.File, raw string) *check.Checker {
	edited := func() tree.Change { return r.edited(file.Root) }
	if isWhole(file) {
		return &check.Checker{Session: r.Engine(file.Root).Open(), Edited: edited}
	}
	// Editors hide a file's BOM and put it back on saving.
	const bom = "\ufeff"
	if saved, _ := file.Read(); strings.HasPrefix(saved, bom) && !strings.HasPrefix(raw, bom) {
		raw = bom + raw
	}
	return &check.Checker{Session: r.Engine(file.Root).Open(), File: file.Path, Saved: raw, Edited: edited}
}

// around identifies the snapshot, less the checker's file, on which its results for a change hold. It is empty if no check needed one.
func around(k *check.Checker, change tree.Change) string {
	if snapshot, held := k.Held(); held && len(k.Drifted) == 0 {
		return snapshot.With(change).Around(k.File)
	}
	return ""
}

func hasCommands(objs []objectives.Objective) bool {
	return slices.ContainsFunc(objs, func(o objectives.Objective) bool { return len(o.Commands()) > 0 })
}

func (r *Runner) confinementWarnings(objs []objectives.Objective, escaped []string) []string {
	if !hasCommands(objs) {
		return nil
	}
	var warnings []string
	if confined, why := shadow.Confinement(r.shadowOptions()); !confined {
		warnings = append(warnings, "Checks were not confined: "+why)
	}
	if len(escaped) > 0 {
		warnings = append(warnings, escapedWarning(escaped))
	}
	return warnings
}

func escapedWarning(files []string) string {
	return "These real files changed while a check ran: " + listOf(files)
}

func listOf(files []string) string {
	return text.OneLine(strings.Join(slices.Compact(slices.Sorted(slices.Values(files))), ", "), 300)
}
