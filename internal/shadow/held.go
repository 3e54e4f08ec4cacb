package shadow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"goal-lsp/internal/shadow/mirror"
	"goal-lsp/internal/tree"
)

// SideVariable names, in every command's environment, an empty folder outside the project that the command may write to.
const SideVariable = "GOAL_LSP_SIDE"

// A Held is one state of the project, kept in a mirror so that every command sees it whatever the user does meanwhile.
// It belongs to one goroutine at a time.
type Held struct {
	shadow  *Shadow
	base    tree.Change
	config  mirror.Config
	mirror  *mirror.Mirror // nil before the first command and after Close
	fixed   bool           // the mirror holds the state
	closed  bool
	pruning sync.WaitGroup
	// copy is the mirror for other goroutines, once it holds the state.
	copy atomic.Pointer[mirror.Mirror]
}

// Hold does no I/O. The first command takes a mirror and fixes the state: the project as it is then, with base laid over it.
func (s *Shadow) Hold(base tree.Change) *Held { return &Held{shadow: s, base: maps.Clone(base)} }

// Reserve takes a mirror ahead of the first command, which otherwise does so itself. If all the project's mirrors are in
// use it waits, and then calls newBase, since the base may be out of date by then.
func (h *Held) Reserve(ctx context.Context, newBase func() (tree.Change, error)) (err error) {
	if h.closed {
		return errors.New("a check cannot run in a mirror that was given back")
	}
	if h.mirror != nil {
		return nil
	}
	if h.config, err = h.shadow.mirrorConfig(); err != nil {
		return err
	}
	m, waited, err := h.shadow.mirrors.Acquire(ctx, h.config)
	if err != nil {
		return err
	}
	if waited && newBase != nil {
		base, err := newBase()
		if err != nil {
			m.Release()
			return err
		}
		h.base = maps.Clone(base)
	}
	h.mirror = m
	return nil
}

// Run runs cmd on the held state with change laid over it. What earlier commands did there is undone first.
// An error means that the command could not run, that its Output failed, or that ctx ended.
func (h *Held) Run(ctx context.Context, change tree.Change, cmd Command) (Outcome, error) {
	outcome, err := h.run(ctx, change, cmd)
	if err != nil {
		return Outcome{}, cmp.Or(ctx.Err(), err)
	}
	return outcome, nil
}

func (h *Held) run(ctx context.Context, change tree.Change, cmd Command) (Outcome, error) {
	reports, err := mirror.ParseGlobs(cmd.Reports)
	if err != nil {
		return Outcome{}, err
	}
	drifted, err := h.reset(ctx, change, reports)
	if err != nil {
		return Outcome{}, err
	}
	escaped, err := h.watch(ctx)
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := h.execute(ctx, cmd)
	if err != nil {
		return Outcome{}, err
	}
	outcome.Drifted = drifted
	if outcome.Escaped, err = escaped(); err != nil {
		return Outcome{}, err
	}
	if outcome.Rewritten, outcome.Reports, err = h.mirror.Inspect(ctx, reports); err != nil {
		return Outcome{}, err
	}
	if cmd.ReadBack {
		text, err := fs.ReadFile(h.FS(), filepath.ToSlash(filepath.Clean(cmd.Target)))
		if outcome.Text = string(text); err != nil {
			outcome.ExitCode = cmp.Or(outcome.ExitCode, 1)
			outcome.Output += fmt.Sprintf("\n%s is no longer a readable file\n", cmd.Target)
		}
	}
	if h.config.Mounted && outcome.ExitCode != 0 {
		outcome.Hint = confinementHint(outcome.Output, h.shadow.opts.Network)
	} else if outcome.ExitCode != 0 && noMesonFolder.MatchString(outcome.Output) {
		outcome.Hint = mesonHint
	}
	return outcome, nil
}

// watch returns a function that lists the real files that have changed since. A confined command can change none.
func (h *Held) watch(ctx context.Context) (escaped func() ([]string, error), err error) {
	if h.config.Mounted {
		return func() ([]string, error) { return nil, nil }, nil
	}
	return h.mirror.WatchProject(ctx)
}

// reset readies the mirror for a command. The state is fixed only once it has been copied whole.
func (h *Held) reset(ctx context.Context, change tree.Change, reports mirror.Globs) (drifted []string, err error) {
	if err := h.Reserve(ctx, nil); err != nil {
		return nil, err
	}
	if h.fixed {
		return h.mirror.Reset(ctx, change, reports)
	}
	if err = h.mirror.Fix(ctx, h.base); err == nil {
		drifted, err = h.mirror.Reset(ctx, change, reports)
	}
	if err != nil {
		h.mirror.Release()
		h.mirror = nil
		return nil, err
	}
	h.fixed = true
	h.copy.Store(h.mirror)
	h.pruning.Go(func() { _ = mirror.PruneIfDue(ctx, h.config.Cache) }) // housekeeping never fails a check
	return drifted, nil
}

func (h *Held) execute(ctx context.Context, cmd Command) (Outcome, error) {
	m, config, opts := h.mirror, h.config, h.shadow.opts
	if info, err := os.Stat(filepath.Join(m.Dir, cmd.Dir)); err != nil || !info.IsDir() || !filepath.IsLocal(cmp.Or(cmd.Dir, ".")) {
		return Outcome{}, fmt.Errorf("a check cannot run in %q: no such folder in the project, or the setting checks.exclude leaves it out", cmd.Dir)
	}
	env, secrets := environment(opts.Secrets, cmd.Env)
	p, side, paths, err := h.prepare(cmd, env, access{network: opts.Network})
	if err != nil {
		return Outcome{}, err
	}
	kept := excerpt{}
	output := newCleaner(&kept, cmd.Output, secrets, append(paths, side, "$"+SideVariable))
	output.unwanted = pytestNotice(side)
	outcome, err := p.run(ctx, output)
	if err = cmp.Or(err, output.flush()); err != nil {
		return Outcome{}, err
	}
	outcome.Output = kept.text()
	if config.Mounted && outcome.ExitCode == 1 && strings.HasPrefix(outcome.Output, "bwrap: ") {
		return Outcome{}, fmt.Errorf("the check could not be confined (%s); set `checks.confine: false` to run it unconfined", firstLine(outcome.Output))
	}
	return outcome, nil
}

// prepare makes the process that runs a command in the mirror. It also returns the side folder as the command sees it,
// and the paths to rewrite in its output, as pairs of the old and the new.
func (h *Held) prepare(cmd Command, env []string, reach access) (p process, side string, paths []string, err error) {
	m, config := h.mirror, h.config
	named, err := filepath.Abs(h.shadow.root) // may lead to config.Root through a link
	if err != nil {
		return p, "", nil, err
	}
	p = process{timeout: cmp.Or(cmd.Timeout, defaultTimeout)}
	side, build, paths := m.Side, m.Build, []string{config.Root + "/", named + "/"}
	if config.Mounted {
		side, build = sideMount, buildMount
		p.args, p.env = confine(m, config, cmd, env, named, reach)
	} else {
		p.dir = filepath.Join(m.Dir, cmd.Dir)
		p.args, p.env = redirect(m.Dir, []string{config.Root, named}, cmd, env)
		paths = []string{m.Dir, named, filepath.ToSlash(m.Dir), filepath.ToSlash(named), filepath.Dir(m.Dir), filepath.Dir(config.Root)}
	}
	settings := h.toolSettings(cmd, p.env)
	p.env = slices.Concat(p.env, []string{SideVariable + "=" + side},
		goVariables(p.env, cmd.FailFast), h.cargoVariables(settings.cargo, build), pytestVariables(settings, p.env, side, cmd))
	if config.Mounted && !reach.network {
		p.env = append(p.env, offlineVariables(settings, p.env)...)
	}
	return p, side, paths, nil
}

// FS is the mirror as the running or the last command has it. It follows no link out of the mirror.
// It may be called from a command's Output.
func (h *Held) FS() fs.FS { return folderFS{h, func(m *mirror.Mirror) string { return m.Dir }} }

// Copies names the files that may have a file's held content, for a caller who can tell by reading them.
// Unlike the other methods, it may be called from any goroutine.
func (h *Held) Copies(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if m := h.copy.Load(); m != nil {
			m.Copies(file)(yield)
		}
	}
}

// Side is the folder that [SideVariable] named for the last command.
func (h *Held) Side() fs.FS { return folderFS{h, func(m *mirror.Mirror) string { return m.Side }} }

// Close gives the mirror back. Closing again does nothing.
func (h *Held) Close() {
	h.pruning.Wait()
	if h.mirror != nil {
		h.mirror.Release()
	}
	h.mirror, h.closed = nil, true
}
