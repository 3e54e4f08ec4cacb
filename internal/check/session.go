package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"goal-lsp/internal/shadow"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// fixerTimeout bounds a command that is no criterion's.
const fixerTimeout = 2 * time.Minute

// A Session checks changes against one snapshot, whatever the user does meanwhile. The snapshot is taken when it is
// first needed. A session belongs to one goroutine at a time, and must be closed.
type Session struct {
	*Engine
	// Personal holds the personal objectives of the project's files. [Session.Files] protects what their checks use.
	Personal []objectives.Objective
	// Escaped lists the real files that changed while an unconfined command ran.
	Escaped []string
	// Drifted lists the files that a command did not see as the snapshot has them.
	Drifted []string

	// state is nil until a snapshot is needed.
	*state
	// held is the session's own mirror or, on a pinned engine, that of borrowed while a command runs.
	held     *shadow.Held
	borrowed *pinnedMirror
	// saved gives the snapshot's texts, and those that this session includes. It is nil until something asks for them.
	saved *workspace.Saved
	// pytestRefuses means that the project has turned off the plugin which writes pytest's report.
	pytestRefuses bool
}

// Open starts a session. It does no I/O.
func (e *Engine) Open() *Session { return &Session{Engine: e} }

// Close gives the session's mirror back.
func (s *Session) Close() {
	if s.held != nil {
		s.held.Close()
	}
}

// Held returns the session's snapshot, unless nothing has needed one.
func (s *Session) Held() (tree.Snapshot, bool) {
	if s.state == nil {
		return tree.Snapshot{}, false
	}
	return s.snapshot, true
}

// hasState reports whether the session has a snapshot. That of a pinned engine costs nothing, and is taken here.
func (s *Session) hasState() bool {
	if s.state == nil && s.pin != nil {
		s.state = s.pin.state
	}
	return s.state != nil
}

func (s *Session) hold(ctx context.Context) error {
	if s.hasState() {
		return nil
	}
	snapshot, edited, err := s.Snapshot(ctx)
	if err == nil {
		s.held = s.Shadow.Hold(edited)
		s.state = s.newState(snapshot, edited, s.held.Copies)
	}
	return err
}

// reserve gives the session a mirror until done is called, so that what a command leaves there can be read. Calls may nest.
func (s *Session) reserve(ctx context.Context) (done func(), err error) {
	if err := s.hold(ctx); err != nil || s.borrowed != nil {
		return func() {}, err
	}
	if s.pin != nil {
		if s.borrowed, err = s.pin.borrow(ctx, s.Shadow); err != nil {
			return nil, err
		}
		s.held = s.borrowed.Held
		return func() {
			s.pin.giveBack(s.borrowed)
			s.held, s.borrowed = nil, nil
		}, nil
	}
	// The snapshot must be the state that the mirror gets, however long the wait for one was.
	return func() {}, s.held.Reserve(ctx, func() (tree.Change, error) {
		if s.saved != nil {
			return s.edited, s.noteDrift(ctx)
		}
		snapshot, edited, err := s.Snapshot(ctx)
		if err == nil {
			s.state = s.newState(snapshot, edited, s.held.Copies)
		}
		return edited, err
	})
}

func (s *Session) run(ctx context.Context, change tree.Change, command shadow.Command) (outcome shadow.Outcome, err error) {
	done, err := s.reserve(ctx)
	if err != nil {
		return outcome, err
	}
	defer done()
	if s.pin != nil {
		outcome, err = s.pin.run(ctx, s.borrowed, change, command)
	} else {
		outcome, err = s.held.Run(ctx, change, command)
	}
	s.Escaped = append(s.Escaped, outcome.Escaped...)
	for _, file := range outcome.Drifted {
		if s.snapshot.Knows(file) {
			s.Drifted = append(s.Drifted, file)
		}
	}
	outcome.Output = relative(outcome.Output, s.Root)
	return outcome, err
}

// own leaves out the files that git ignores, and untracked dependencies.
func (s *Session) own(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !s.snapshot.Has(file) })
}

func (s *Session) named(base string) []string { return s.byName()[base] }

// command gives the script the GOAL_ variables that it names, and no others, so that equal commands have equal environments.
func command(o *objectives.Objective, script, file string) shadow.Command {
	var env []string
	for name, value := range objectives.Variables(o.Dir(), file) {
		if strings.Contains(script, name) {
			env = append(env, name+"="+value)
		}
	}
	slices.Sort(env)
	return shadow.Command{Script: script, Dir: o.Dir(), Env: env, Timeout: fixerTimeout, Target: file}
}

// Invocation identifies what a command criterion runs for its file. Questions with one invocation share its executions.
func (q Question) Invocation() string {
	c := command(q.Objective, q.Criterion.Text, q.File)
	return fmt.Sprintf("%q %q %q %q %v", c.Dir, c.Script, c.Env, q.Criterion.Report, q.Criterion.Timeout)
}

// RunsPerFile reports whether a command names the file that it is run for.
func RunsPerFile(script string) bool {
	return strings.Contains(script, "GOAL_FILE") || strings.Contains(script, "GOAL_STEM")
}

// RunsPerFolder reports whether a command names its file's folder, and not the file.
func RunsPerFolder(script string) bool {
	return strings.Contains(script, "GOAL_DIR") && !RunsPerFile(script)
}
