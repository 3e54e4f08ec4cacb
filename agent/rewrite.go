package agent

import (
	"slices"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/generate"
	"goal-lsp/internal/locate"
	"goal-lsp/internal/rewrite"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

const (
	// rewritesInARow is how many rewrites may lose before the model is shown the failures again.
	rewritesInARow = 3
	// rewriteBytes bounds what a rewrite shows of a function's file, and rewriteTokens its reply.
	rewriteBytes, rewriteTokens = 4000, 1024
)

// nextRewrite returns the function that the next attempt should write afresh, or nil if it should mend what is there.
// Mending is the better buy from a model that can use evidence. A rewrite is for one that has sent the same text twice,
// and for a run that is short of tokens, since it costs a fraction as much.
func (l *loop) nextRewrite() *rewrite.Function {
	isDue := l.sinceWin%(rewritesInARow+1) != 0 && (l.copies || !l.meter.hasTokensFor(l.attemptsLeft()))
	if !isDue || l.generator.EditsInPlace() || l.brief.selection().Start > 0 || l.brief.keepsLast() || !l.onlyTestsFail() {
		return nil
	}
	if l.rewritable == nil {
		l.rewritable = new(l.findRewritable())
	}
	functions := *l.rewritable
	if len(functions) == 0 {
		return nil
	}
	return &functions[l.rewrites%len(functions)]
}

// findRewritable lists the functions that the best attempt's failures lead to, if all of them can be written afresh.
func (l *loop) findRewritable() (functions []rewrite.Function) {
	project := l.with(l.best.change)
	for _, s := range locate.Suspects(project, l.clues(l.best, l.best.Criteria)) {
		clean, _ := project.Read(s.Path)
		f, ok := rewrite.At(s.Path, clean, s.Header)
		if !ok || s.Path != l.brief.File && !l.mayEdit(s.Path) {
			return nil // The fault may be there, and a rewrite of its caller would only hide it.
		}
		functions = append(functions, f)
	}
	return functions
}

// onlyTestsFail reports whether all that is left to do is to make code that builds behave as it should.
func (l *loop) onlyTestsFail() bool {
	return !l.brief.has(isImprove) && !l.brief.has(func(c criterion) bool {
		r := find(l.best.Criteria, c.ID)
		isLint := r.Evidence != nil && !r.TestsFailed && slices.ContainsFunc(r.Evidence.Findings, func(f evidence.Finding) bool { return f.Kind == evidence.Reported })
		return isPursued(c) && !c.Optional && r.Verdict != objectives.Met && (c.Kind != objectives.Run || r.Unbuilt || isLint)
	})
}

// rewriteJob asks for a function, with nothing shown of its body or of the failures.
func (l *loop) rewriteJob(f *rewrite.Function) generate.Job {
	hidden := l.with(l.best.change.Then(tree.Change{f.File: {Content: f.Hidden()}}))
	shown := locate.Excerpt(hidden, locate.Clues{File: f.File, Lines: f.HiddenLines(), Among: []string{f.File}}, rewriteBytes)
	p := page{File: f.File, Text: shown.Text, Notes: l.brief.Notes, Function: f.Name}
	return generate.Job{
		System: p.part("rewrite.system"), Task: p.part("rewrite.task"), Format: p.part("rewrite.format"),
		ReplyTokens: rewriteTokens, Vary: l.rewrites > 0, Rewrite: f,
	}
}

func (a *attempt) rewriteFlags() (flags []string) {
	for _, name := range a.Afresh {
		flags = append(flags, name+" was written afresh from its description, so it may have lost behaviour that no test covers.")
	}
	return flags
}
