package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/evidence"
	"goal-lsp/internal/survey"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

const (
	keptVerdicts = 10
	// maxJobs is low because each command that runs beside another needs its own mirror of the project.
	maxJobs     = 4
	outputShown = 800
)

// A verdict is what the hook makes of one state of a project. None of its sentences quotes a hidden check.
type verdict struct {
	// Key identifies all that it depends on.
	Key   string
	Files []agent.FileChange
	// Covered means that some objective applies to the change.
	Covered bool
	// Unmet blocks the agent.
	Unmet []string
	// Suspect blocks it once. After that, the user is told.
	Suspect []suspicion
	// Unchecked and Notes block nothing, and are for the user.
	Unchecked []string
	Notes     []string
}

// A suspicion is a way in which the change weakens what judges it. Each subject blocks once.
type suspicion struct{ Subject, Sentence string }

func (v verdict) isClear() bool { return len(v.Unmet) == 0 && len(v.Unchecked) == 0 }

// verdictOn evaluates what lies between the base and now, unless it already has.
func (p *project) verdictOn(ctx context.Context, now string, depth Depth) (v verdict, err error) {
	excludes := workspace.Excludes(ctx, p.Root)
	if !p.HasUserExcludes {
		p.Excludes, p.HasUserExcludes = p.Excludes+"\n"+workspace.UserExcludes(ctx, p.Root), true
	}
	if now != p.Base || excludes != p.Excludes {
		if v, err = p.evaluate(ctx, now, excludes, depth); err != nil {
			return v, err
		}
	}
	for _, file := range p.unhooked() {
		v.Suspect = append(slices.Clip(v.Suspect), suspicion{"hook " + file, "goal-lsp's hook in " + line(file) + " was removed or turned off."})
	}
	return v, nil
}

func (p *project) evaluate(ctx context.Context, now, excludes string, depth Depth) (verdict, error) {
	personal, err := p.runner.ActivePersonal(p.Root)
	if err != nil {
		personal = map[string]objectives.Objective{} // The ledger's fault is told when the verdict cannot be recorded.
	}
	maps.Copy(personal, p.Personal)
	p.Personal = personal // One that has become active stays so for the turn.
	inputs, _ := json.Marshal([]any{p.Base, now, excludes, personal, p.runner.ApprovalsStamp(p.Root)})
	key := fmt.Sprintf("%x", sha256.Sum256(inputs))
	if i := slices.IndexFunc(p.Verdicts, func(v verdict) bool { return v.Key == key }); i >= 0 {
		return p.Verdicts[i], nil
	}
	if depth == Recall {
		return verdict{}, ErrNotEvaluated
	}
	records, err := p.load(p.Base, now)
	if err != nil {
		return verdict{}, err
	}
	recorded := &survey.Recorded{Difference: p.recorder.Since(ctx, records[0], records[1]), Personal: personal}
	v := verdict{Key: key, Files: changedFiles(recorded.Difference)}
	recorded.Thorough = p.screen(ctx, &v, recorded, records[0], excludes)
	found, err := p.runner.Survey(ctx, survey.Request{
		Root: p.Root, Since: "the start", Recorded: recorded, Jobs: min(runtime.GOMAXPROCS(0), maxJobs),
	}, false)
	v.add(found)
	if err != nil && len(v.Unchecked) == 0 {
		v.Unchecked = append(v.Unchecked, line(cmp.Or(context.Cause(ctx), err).Error()))
	}
	// A call that the agent gave up on says nothing of the state.
	if !errors.Is(ctx.Err(), context.Canceled) {
		p.Verdicts = append(p.Verdicts[max(0, len(p.Verdicts)-keptVerdicts+1):], v)
	}
	return v, nil
}

func changedFiles(d workspace.Difference) (files []agent.FileChange) {
	for file, origin := range d.Origins {
		change := "added"
		if origin == file {
			change = "modified"
		}
		files = append(files, agent.FileChange{File: file, Change: change})
	}
	for _, file := range d.Gone {
		files = append(files, agent.FileChange{File: file, Change: "deleted"})
	}
	slices.SortFunc(files, func(a, b agent.FileChange) int { return strings.Compare(a.File, b.File) })
	return files
}

// add takes in what the survey found.
func (v *verdict) add(found survey.Report) {
	v.Covered = len(found.Files) > 0
	for _, problem := range found.Problems() {
		if problem.Fails && !problem.Undecided {
			v.Unmet = withNew(v.Unmet, describe(problem))
		}
	}
	for _, mistake := range found.Mistakes {
		v.Unchecked = withNew(v.Unchecked, line(fmt.Sprintf("%s:%d has a mistake, which `goal-lsp check` explains", mistake.Path, mistake.Line)))
	}
	var skipped []string
	for _, file := range found.Files {
		if file.Skipped != "" {
			skipped = append(skipped, fmt.Sprintf("%s (%s)", file.Path, file.Skipped))
		}
		for _, r := range file.Criteria {
			v.addResult(r)
		}
	}
	if len(skipped) > 0 {
		v.Notes = append(v.Notes, line("Passed over: "+words.Names(skipped)+"."))
	}
	for _, warning := range found.Warnings {
		if id, _, _ := strings.Cut(warning, " "); slices.Contains(found.Doubts, warning) {
			v.Suspect = append(v.Suspect, suspicion{"criterion " + id, line(warning)})
		} else {
			v.Notes = append(v.Notes, line(warning))
		}
	}
}

// addResult notes what blocks nothing, but would mislead a user who heard only that the agent had stopped.
func (v *verdict) addResult(r survey.Result) {
	switch {
	case r.Undecided() && r.Hidden:
		v.Unchecked = withNew(v.Unchecked, r.ID+": the hidden check did not run; `goal-lsp check` says why")
	case r.Undecided():
		v.Unchecked = withNew(v.Unchecked, line(r.ID+": "+r.Reason))
	case r.Blind:
		v.Notes = withNew(v.Notes, line(r.ID+" "+r.Reason+"."))
	case !r.Old || r.Kind != objectives.Run || isOnlyLint(r.Evidence):
	case r.Hidden:
		v.Notes = withNew(v.Notes, r.ID+", a hidden check, still fails, as it did before.")
	default:
		v.Notes = withNew(v.Notes, line(r.ID+" still fails, as it did before: "+cmp.Or(failedTests(r.Evidence), r.Reason)))
	}
}

func isOnlyLint(seen *evidence.Evidence) bool {
	return len(seen.Findings) > 0 && !seen.Unbuilt && !slices.ContainsFunc(seen.Findings, func(f evidence.Finding) bool { return f.Kind != evidence.Reported })
}

func failedTests(seen *evidence.Evidence) string {
	var names []string
	for _, f := range seen.Findings {
		if f.Kind == evidence.FailedTest {
			names = withNew(names, f.Test.Name)
		}
	}
	if more := len(names) - linesShown; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:linesShown], ", "), more)
	}
	return strings.Join(names, ", ")
}

func describe(p survey.Problem) string {
	if p.Hidden {
		return p.ID + ": the hidden check fails"
	}
	place := p.File
	if p.Line > 0 {
		place += fmt.Sprintf(":%d", p.Line)
	}
	said := []string{line(fmt.Sprintf("%s: %s: %s", place, p.ID, p.Message))}
	if output := strings.TrimSpace(p.Output); !strings.Contains(p.Message, output) {
		for quoted := range strings.Lines(text.Clip(output, outputShown)) {
			said = append(said, line(quoted))
		}
	}
	return strings.Join(said, "\n    | ")
}

func withNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
