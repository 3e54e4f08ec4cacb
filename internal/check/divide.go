package check

import (
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/objectives"
)

// IsShared reports whether one execution of the question's command answers for several files of a team objective.
func (q Question) IsShared() bool {
	return q.Criterion.Kind == objectives.Run && q.Objective.Path != "" && !RunsPerFile(q.Criterion.Text)
}

// IsDivisible reports whether a shared command's failure can be laid on single files: its list is complete, and each
// finding is a reported line in a file that answers for it. A finding anywhere else may be the doing of any file.
func IsDivisible(q Question, r objectives.Result, answers func(file string) bool) bool {
	seen := r.Evidence
	if !q.IsShared() || r.Verdict != objectives.Unmet || !seen.Complete || seen.Unbuilt || len(seen.Findings) == 0 {
		return false
	}
	answered := map[string]bool{}
	return !slices.ContainsFunc(seen.Findings, func(f evidence.Finding) bool {
		if f.Kind != evidence.Reported || f.File == "" {
			return true
		}
		if !answered[f.File] && !slices.ContainsFunc(places(f), answers) {
			return true
		}
		answered[f.File] = len(f.Namesakes) == 0
		return false
	})
}

// places lists every file in which a finding might lie.
func places(f evidence.Finding) []string { return append([]string{f.File}, f.Namesakes...) }

// Divide returns a function that gives one file's result from a command's result as a whole. In it, a finding that lies
// in that file names no file. A divisible failure is met for a file in which no finding can lie.
func Divide(whole objectives.Result) func(file string) objectives.Result {
	if whole.Evidence == nil || !whole.Evidence.Divisible {
		return func(file string) objectives.Result { return localized(whole, file) }
	}
	byFile := map[string][]evidence.Finding{}
	for _, f := range whole.Evidence.Findings {
		for _, file := range places(f) {
			f.File = file
			byFile[file] = append(byFile[file], f)
		}
	}
	return func(file string) objectives.Result {
		r, own := whole, byFile[file]
		r.Verdict, r.Reason, r.Findings = objectives.Unmet, fmt.Sprintf("exit %d%s", whole.Evidence.Exit, firstOf(own)), Listed(own)
		if len(own) == 0 {
			r.Verdict, r.Reason = objectives.Met, "the command fails, but not for this file"
		}
		if len(own) < len(whole.Evidence.Findings) {
			var output strings.Builder
			for _, f := range r.Findings {
				fmt.Fprintf(&output, "%s:%d: %s\n", file, f.Line, f.Message)
			}
			r.Output = output.String()
		}
		return localized(r, file)
	}
}

// Alone is [Divide], with no evidence in a file's result of the findings that lie in other files.
func Alone(whole objectives.Result) func(file string) objectives.Result {
	part, byFile := Divide(whole), map[string][]evidence.Finding{}
	isDivisible := whole.Evidence != nil && whole.Evidence.Divisible
	if isDivisible {
		for _, f := range whole.Evidence.Findings {
			for _, file := range places(f) {
				byFile[file] = append(byFile[file], f)
			}
		}
	}
	return func(file string) objectives.Result {
		r := part(file)
		if isDivisible {
			seen := *whole.Evidence
			seen.Findings = slices.Clone(byFile[file])
			r.Evidence = &seen
		}
		r.Findings = firstOwn(r.Findings)
		return r
	}
}

func localized(r objectives.Result, file string) objectives.Result {
	r.Findings = slices.Clone(r.Findings)
	for i, f := range r.Findings {
		if f.File == file {
			r.Findings[i].File = ""
		}
	}
	return r
}

// Whole undoes [Divide] for one file's result, as far as another file's result needs.
func Whole(r objectives.Result, file string) objectives.Result {
	r.Findings = slices.Clone(r.Findings)
	for i, f := range r.Findings {
		if f.File == "" && f.Line > 0 {
			r.Findings[i].File = file
		}
	}
	return r
}
