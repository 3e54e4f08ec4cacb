package check

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/plant"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// maxFaults bounds the faults that are planted in one file or, since a base, in all.
const maxFaults = 20

// catchesKind is met when its command passes, and fails for enough of the faults that are planted in the source.
var catchesKind = kind{
	conduct: plantFaults,
	subject: sourceOf,
	explains: func(q Question, r objectives.Result) []string {
		if r.Value == nil {
			return mentionedFiles(q, r)
		}
		return r.Evidence.Mentions
	},
}

// sourceOf names the file in which faults are planted, or returns "" for a test that has no paired source.
func sourceOf(e *Engine, q Question) string {
	file := workspace.File{Root: e.Root, Path: q.File}
	switch {
	case q.Criterion.In != "":
		return path.Join(q.Objective.Dir(), q.Criterion.In)
	case file.IsTest():
		paired, _ := file.Paired()
		return paired.Path
	}
	return q.File
}

func plantFaults(ctx context.Context, t *Trial, q Question) (objectives.Result, error) {
	c := *q.Criterion
	all, commands, nothing := t.plantable(q)
	if c.In != "" && t.saved(sourceOf(t.session.Engine, q)).Deleted {
		return instead(ctx, t, q, objectives.Unknown, fmt.Sprintf("there is no file %s to plant faults in: correct `in`", c.In))
	}
	if len(all) == 0 {
		return instead(ctx, t, q, objectives.Skipped, nothing)
	}
	chosen, x := plant.Choose(all, maxFaults), t.experiment(ctx, c.Timeout)
	r := objectives.Result{ID: c.ID, Kind: c.Kind, Optional: c.Optional, Evidence: &evidence.Evidence{}}
	var err error
	for i := 0; i < len(chosen) && err == nil; i++ {
		command := commands[chosen[i].File]
		if _, isControlled := x.pace[command.Invocation()]; !isControlled {
			files := slices.DeleteFunc(filesOf(chosen), func(file string) bool { return commands[file].Invocation() != command.Invocation() })
			var control objectives.Result
			if control, err = x.control(ctx, command, files...); err != nil {
				break
			}
			if r = control; r.Verdict != objectives.Met {
				return instead(ctx, t, command, objectives.Unknown, fmt.Sprintf("the command fails once a comment is added to %s, so a failure would not "+
					"show that a fault was caught: have it run only tests, and none that is flaky or reads the source as text", strings.Join(files, ", ")))
			}
		}
		err = x.plant(ctx, chosen[i], command)
	}
	if err == nil {
		err = x.confirm(ctx)
	}
	if err != nil && !errors.Is(err, errOutOfTime) && !errors.Is(err, errUnsteady) {
		return r, err
	}
	r.Evidence.Planted, r.Evidence.PlantedIn = digest(all), filesOf(chosen)
	if r = x.grade(c, r, len(chosen), err); r.Verdict == objectives.Unmet {
		r.Reason += x.cure(ctx, commands[x.survivors[0].File], x.survivors[0].File)
	}
	return r, nil
}

// cure ends the reason of a share that is too low. Where nothing was caught, more tests of the same sort may not help.
func (x *experiment) cure(ctx context.Context, q Question, file string) string {
	if x.counts[caught] == 0 {
		if broken, err := x.withSyntaxError(ctx, q, file); err == nil && broken.Verdict == objectives.Met {
			return fmt.Sprintf("; they pass even when %s ends in a syntax error, so no test loads it, or they load an installed or built copy", file)
		}
	}
	return "; add tests that catch more"
}

// plantable lists every fault that the question allows, and gives each file the question whose command should catch its faults.
// If there is none, it says why.
func (t *Trial) plantable(q Question) (all []plant.Fault, commands map[string]Question, nothing string) {
	files, commands := []string{q.File}, map[string]Question{}
	if q.Since != nil {
		files = q.Since.Files
	}
	nothing = "this test has no paired source to plant faults in; name one with `in`"
	for _, q.File = range files {
		file := sourceOf(t.session.Engine, q)
		if _, done := commands[file]; done || file == "" {
			continue
		}
		commands[file] = q
		switch clean := t.text(file); {
		case q.Since != nil:
			if before, changed := q.Since.Before(file); changed {
				all = append(all, plant.Changed(file, before, clean)...)
			}
			nothing = "no fault can be planted in the lines that changed"
		case !plant.Knows(file, clean):
			nothing = "no fault can be planted in the language of " + file
		default:
			all, nothing = plant.Faults(file, clean), file+" has nothing to plant a fault in"
		}
	}
	if line := q.Criterion.InLine; line > 0 {
		all, nothing = slices.DeleteFunc(all, func(f plant.Fault) bool { return f.Line != line }), fmt.Sprintf("line %d has nothing to plant a fault in", line)
	}
	return all, commands, nothing
}

// instead gives the verdict if the command passes as it is, and otherwise its failure.
func instead(ctx context.Context, t *Trial, q Question, verdict objectives.Verdict, reason string) (objectives.Result, error) {
	r, err := runKind.read(*q.Criterion, t.executionsOf(ctx, q))
	if err == nil && r.Verdict == objectives.Met {
		r.Verdict, r.Reason, r.Blind, r.Tests = verdict, reason, false, nil
	}
	return r, err
}

// grade turns the control's result into the experiment's. Stopped is what cut the experiment short, if anything did.
func (x *experiment) grade(c objectives.Criterion, r objectives.Result, planned int, stopped error) objectives.Result {
	r.Tests, r.Findings, r.Output, r.Evidence.Mentions = nil, x.findings(), x.describe(), filesOf(x.survivors)
	if errors.Is(stopped, errUnsteady) {
		r.Verdict, r.Reason = objectives.Unknown, stopped.Error()
		return r
	}
	if x.counts[unbuilt] == planned {
		r.Verdict, r.Reason = objectives.Skipped, "no planted fault built"
		return r
	}
	sure, doubtful, missed := x.counts[caught], x.counts[unclear], x.counts[survived]
	share := percentage(sure, missed)
	r.Reason = fmt.Sprintf("the tests catch %d of %d planted faults (%d%%), wanted %v%%", sure, x.tried(), int(share), c.Limit.Number)
	if x.tried() > 0 {
		r.Value = new(math.Floor(share*10) / 10)
	}
	if x.counts[unbuilt] > 0 {
		r.Reason += fmt.Sprintf("; %d more did not build", x.counts[unbuilt])
	}
	isEnough := func(catches int) bool {
		return percentage(catches, missed) >= c.Limit.Number || missed == 1 && catches > 0 && c.InLine == 0
	}
	switch {
	case stopped != nil:
		r.Verdict = objectives.Unknown
		left := planned - x.tried() - doubtful - x.counts[unbuilt]
		r.Reason += fmt.Sprintf("; the time ran out with %d more to try: raise `timeout`, or run fewer tests", max(left, 1))
	case share >= c.Limit.Number:
	case isEnough(sure):
		r.Reason += "; one survivor is let pass, since it may change nothing"
	case isEnough(sure + doubtful):
		r.Verdict = objectives.Unknown
		r.Reason += fmt.Sprintf("; %d more may have failed the build and not a test: let the command print the compiler's errors, "+
			"or give a failed build its own exit status, as in `make || exit 9; ./run-tests`", doubtful)
	default:
		r.Verdict = objectives.Unmet
	}
	return r
}

func percentage(catches, misses int) float64 {
	return 100 * float64(catches) / float64(max(catches+misses, 1))
}

// findings lists the survivors by place.
func (x *experiment) findings() []objectives.Finding {
	slices.SortStableFunc(x.survivors, func(a, b plant.Fault) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	all := []objectives.Finding{}
	for _, f := range x.survivors {
		all = append(all, objectives.Finding{File: f.File, Line: f.Line, Message: f.Survived(), Key: f.Key})
	}
	return all
}

// describe shows the survivors to whoever is to write tests for them.
func (x *experiment) describe() string {
	var b strings.Builder
	for _, f := range x.survivors {
		original, faulty := f.Lines()
		fmt.Fprintf(&b, "%s:%d: no test fails when `%s` becomes `%s`\n", f.File, f.Line, original, faulty)
	}
	return b.String()
}

func digest(all []plant.Fault) string {
	sum := sha256.New()
	for _, f := range all {
		sum.Write([]byte(f.Key))
	}
	return string(sum.Sum(nil))
}
