package check

import (
	"context"
	"fmt"
	"path"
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

	snapshot tree.Snapshot
	edited   tree.Change
	held     *shadow.Held
	// saved gives the snapshot's texts. It is nil until something asks for them.
	saved *workspace.Saved
	// pytestRefuses means that the project has turned off the plugin which writes pytest's report.
	pytestRefuses bool
	// byName lists the snapshot's files by their base name. It is made at its first use.
	byName map[string][]string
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
func (s *Session) Held() (tree.Snapshot, bool) { return s.snapshot, s.held != nil }

func (s *Session) hold(ctx context.Context) (err error) {
	if s.held != nil {
		return nil
	}
	if s.snapshot, s.edited, err = s.Snapshot(ctx); err == nil {
		s.held = s.Shadow.Hold(s.edited)
	}
	return err
}

func (s *Session) run(ctx context.Context, change tree.Change, command shadow.Command) (shadow.Outcome, error) {
	if err := s.hold(ctx); err != nil {
		return shadow.Outcome{}, err
	}
	// The snapshot must be the state that the mirror gets, however long the wait for one was.
	if err := s.held.Reserve(ctx, func() (_ tree.Change, err error) {
		if s.saved != nil {
			return s.edited, s.noteDrift(ctx)
		}
		s.byName = nil
		s.snapshot, s.edited, err = s.Snapshot(ctx)
		return s.edited, err
	}); err != nil {
		return shadow.Outcome{}, err
	}
	outcome, err := s.held.Run(ctx, change, command)
	s.Escaped, s.Drifted = append(s.Escaped, outcome.Escaped...), append(s.Drifted, s.own(outcome.Drifted)...)
	outcome.Output = relative(outcome.Output, s.Root)
	return outcome, err
}

// own leaves out the files that git ignores.
func (s *Session) own(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !s.snapshot.Has(file) })
}

func (s *Session) named(base string) []string {
	if s.byName == nil {
		s.byName = map[string][]string{}
		for _, file := range s.snapshot.Files() {
			s.byName[path.Base(file)] = append(s.byName[path.Base(file)], file)
		}
	}
	return s.byName[base]
}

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
