package check

import (
	"context"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/findings"
	"goal-lsp/internal/shadow"
	"goal-lsp/objectives"
)

// An execution is one run of a command, and all that was read from it.
type execution struct {
	shadow.Outcome
	findings.Reading
	// matches holds what each `expect` and `measure` found in the whole output, by its pattern.
	matches map[string]*matcher
	// reported is what the criterion's own `report` lists where the command exited 0, and noReport means that it wrote none.
	reported findings.Reading
	noReport bool
}

// execute runs a question's command once, and reads its output as it streams and its reports afterwards.
func (t *Trial) execute(ctx context.Context, q Question) (execution, error) {
	s, c := t.session, q.Criterion
	done, err := s.reserve(ctx)
	if err != nil {
		return execution{}, err
	}
	defer done()
	steps := readScript(c.Text)
	about := findings.Command{Script: c.Text, Folder: folder{s.held, path.Join(q.Objective.Dir(), steps.dir)}, Resolve: t.resolver(q, steps)}
	e := execution{matches: t.matchers(q)}
	reader := findings.NewReader(about)
	listeners := []io.Writer{reader}
	for _, m := range e.matches {
		listeners = append(listeners, m)
	}

	cmd := command(q.Objective, c.Text, q.File)
	cmd.Script, cmd.Timeout, cmd.Output = steps.marked, c.Timeout, relativeWriter{io.MultiWriter(listeners...), s.Root}
	cmd.Reports, cmd.AskPytest = t.reportGlobs(q), c.Report == "" && !s.pytestRefuses
	if t.plantedIn != "" {
		cmd.Target, cmd.FailFast = t.plantedIn, true
	}
	if e.Outcome, err = s.run(ctx, t.change, cmd); err != nil {
		return e, err
	}

	if cmd.AskPytest && e.ExitCode != 0 && strings.Contains(e.Output, "unrecognized arguments: --junitxml") {
		s.pytestRefuses = true
		return t.execute(ctx, q)
	}

	s.readReports(reader, e.Reports)
	if e.noReport = c.Report != "" && len(e.Reports) == 0; e.noReport {
		reader.MissingReport(c.Report)
	}
	e.Reading = reader.Finish(e.ExitCode, e.TimedOut)
	if e.ExitCode == 0 && c.Report != "" && !e.noReport {
		alone := findings.NewReader(findings.Command{Resolve: about.Resolve})
		s.readReports(alone, e.Reports)
		e.reported = alone.Finish(1, false)
	}
	if e.ExitCode != 0 && e.Complete && steps.leftSomeOut(e.Evidence, about.Folder, s.held.Side()) {
		e.Complete, e.Gap = false, "it stops at the first step that fails; give each step a criterion of its own"
	}
	e.Mentions, e.Evidence.Rewritten = e.Files, s.own(e.Rewritten)
	return e, nil
}

// lookedFor reports whether the output was searched for the criterion's patterns.
func (e execution) lookedFor(c objectives.Criterion) bool {
	return (c.Expect == nil || e.matches[c.Expect.String()] != nil) && (c.Pattern == nil || e.matches[c.Pattern.String()] != nil)
}

// matchers makes one for each pattern that any criterion with this command looks for.
func (t *Trial) matchers(q Question) map[string]*matcher {
	all := map[string]*matcher{}
	for _, other := range append(slices.Clip(t.questions), q) {
		for _, pattern := range []*objectives.Pattern{other.Criterion.Expect, other.Criterion.Pattern} {
			if pattern != nil && other.Criterion.Kind.IsCommand() && other.Criterion.Text == q.Criterion.Text {
				all[pattern.String()] = &matcher{pattern: pattern.Regexp()}
			}
		}
	}
	return all
}

// A folder is one folder of a mirror, which need not exist until a command runs.
type folder struct {
	held *shadow.Held
	dir  string
}

func (f folder) Open(name string) (fs.File, error) { return f.held.FS().Open(path.Join(f.dir, name)) }
