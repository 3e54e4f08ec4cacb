package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/source"
	"goal-lsp/objectives"
)

// A proof is what the checks have shown of the best text. It is whole when, on one snapshot, a check fails without the
// change and passes with it, a command that reads the file passes, and nothing is flagged.
type proof struct {
	// mended lists the checks that fail without the change and pass with it.
	mended []string
	// reading lists the commands that pass, and that have been shown to read the file.
	reading []string
	// ownTests means that tests which the change adds fail without the rest of it. That proves nothing, since a model wrote both.
	ownTests bool
}

// prove runs what is still needed to tell what the best text has earned. Only a stop is an error: what else goes wrong is a warning.
func (l *loop) prove(ctx context.Context) (p proof, stopped error) {
	note := func(c criterion, err error) {
		if outcome, reason := outcomeOf(ctx, err); outcome == Cancelled {
			stopped = err
		} else if err != nil {
			l.warn(fmt.Sprintf("Whether %s sees the file is not known: %s.", c.ID, reason))
		}
	}
	for _, c := range l.brief.where(func(c criterion) bool { return !isJudged(c) && isPursued(c) }) {
		switch r := find(l.best.Criteria, c.ID); {
		case r.Verdict != objectives.Met:
		case r.Blind && r.Evidence != nil && !r.Evidence.Ended:
			l.warn(c.ID + " stopped before its tests had all run, so its pass says nothing: look for code that ends the process.")
		case r.Blind:
			l.warn(c.ID + " ran no tests, so its pass says nothing: check the command's filter and paths.")
		default:
			mended, err := l.failsWithoutChange(ctx, c)
			if note(c, err); mended {
				p.mended = append(p.mended, c.ID)
			}
		}
	}
	for _, c := range l.brief.where(isCommand) {
		reads, err := l.readsFile(ctx, c, p)
		if note(c, err); reads {
			p.reading = append(p.reading, c.ID)
		}
	}
	p.ownTests = l.backedByNewTests(ctx)
	return p, stopped
}

// readsFile reports whether a command passes and depends on the file, and marks it blind if it does not.
// One that the change mended has shown that. Any other must fail on a broken copy of the file.
func (l *loop) readsFile(ctx context.Context, c criterion, p proof) (bool, error) {
	result := &l.best.Criteria[indexOf(l.best.Criteria, c.ID)]
	switch {
	case slices.Contains(p.mended, c.ID):
		return true, nil
	case result.Verdict != objectives.Met, result.Blind, l.report.cutShort(), l.control.repeats[c.ID].Unsteady:
		return false, nil
	}
	files := l.mustRead()
	for _, file := range files {
		l.stage("verifying")
		blind, err := l.project.Blind(ctx, c.objective, c.Criterion, l.best.change, file)
		if err == nil && blind {
			if file == l.brief.File {
				file = "the file"
			}
			result.Blind, result.Reason = true, "passes even when "+file+" ends in a syntax error, so it proves nothing"
		}
		if err != nil || blind {
			return false, err
		}
	}
	return len(files) > 0, nil
}

// mustRead lists the files that a command has to read to speak for the best attempt: each source that it changes or,
// if it changes none, all of its files.
func (l *loop) mustRead() []string {
	change := l.best.change.Without(l.newTests(l.best.change)...)
	files := slices.DeleteFunc(change.Files(), func(file string) bool { return change[file].Deleted })
	sources := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return change[file] == l.with(l.start).file(file) || !source.LanguageOf(file, change[file].Content).IsProgram()
	})
	if len(sources) > 0 {
		return sources
	}
	return files
}

// isWhole reports whether the proof makes a met run proven. A run that changed nothing has nothing to mend,
// and needs one of its own commands to read the file.
func (l *loop) isWhole(p proof) bool {
	if !l.changed(l.best) {
		return l.brief.has(func(c criterion) bool { return isPursued(c) && slices.Contains(p.reading, c.ID) })
	}
	return len(p.mended) > 0 && len(p.reading) > 0 && len(l.best.Flags) == 0
}

// basis says in words what backs each pursued criterion that is met. The first flag leads, since it withholds the proof.
func (l *loop) basis(ctx context.Context, p proof) string {
	var parts []string
	if len(l.best.Flags) > 0 {
		parts = append(parts, "not proven, so look closely: "+strings.TrimSuffix(l.best.Flags[0], "."))
	}
	var order []string
	ids := map[string][]string{}
	// A model's word comes last.
	for _, c := range slices.Concat(l.brief.where(isCommand), l.brief.where(isInspected), l.brief.where(isJudged)) {
		if r := find(l.best.Criteria, c.ID); r.Verdict == objectives.Met && isPursued(c) {
			how := l.backing(ctx, r, p)
			if ids[how] = append(ids[how], r.ID); len(ids[how]) == 1 {
				order = append(order, how)
			}
		}
	}
	for _, how := range order {
		parts = append(parts, strings.Join(ids[how], ", ")+" "+how)
	}
	if p.ownTests {
		parts = append(parts, "backed by a test that the model wrote, which fails without the change")
	}
	return strings.Join(parts, "; ")
}

func (l *loop) backing(ctx context.Context, r objectives.Result, p proof) string {
	mended, reads := slices.Contains(p.mended, r.ID), slices.Contains(p.reading, r.ID)
	switch {
	case r.Kind.IsJudged():
		return "judged by " + l.judgeName(ctx) + ", never executed"
	case !r.Kind.IsCommand():
		return "checked against the text"
	case r.Blind && len(l.best.Others) > 0:
		return "passed but blind to some of the change, which proves nothing"
	case r.Blind:
		return "passed but blind to this file, which proves nothing"
	case mended && len(l.best.Flags) > 0, !l.changed(l.best) && (l.noFile || reads && !l.meets(l.best)):
		return "passed"
	case mended, reads && !l.changed(l.best):
		return "proved by running a command"
	case l.control.repeats[r.ID].Unsteady:
		return "passed but is flaky, which proves nothing"
	case reads:
		return "passed with and without the change"
	}
	return "passed but not shown to see this file"
}

func (l *loop) judgeName(ctx context.Context) string {
	judge, err := l.Model.Name(ctx, Judge)
	if err != nil {
		return "a model"
	}
	if writer, _ := l.writerOf(l.best).Name(ctx, Generator); writer == judge && l.changed(l.best) && !l.best.Fixer {
		return "the model that wrote it"
	}
	return judge
}
