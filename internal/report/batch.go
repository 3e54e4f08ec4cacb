package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/fatih/color"

	"goal-lsp/internal/batch"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/survey"
	"goal-lsp/internal/words"
)

// filesShown is how many files are listed for each reason that leaves some.
const filesShown = 10

// Batch returns the listener that shows a batch as it goes: a line for each file, and one on the whole.
func (p *Progress) Batch() runner.FixListener { return &batchProgress{on: p, surveying: p.Survey()} }

type batchProgress struct {
	on        *Progress
	surveying func(survey.Progress)
	// last is what was last logged, at that time.
	last   batch.Progress
	logged time.Time
}

func (b *batchProgress) Surveying(now survey.Progress) { b.surveying(now) }

func (b *batchProgress) Planned(plan batch.Plan) bool {
	b.on.update(func() { b.on.screen.hang("", plan.String()) })
	return true
}

func (b *batchProgress) Progress(now batch.Progress) {
	p := b.on
	if p.screen.live {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.stage = now.String() // The next frame shows it.
	} else if hasMoved := now.Done != b.last.Done || now.Usage != b.last.Usage; now.Stage != b.last.Stage || hasMoved && time.Since(b.logged) >= logInterval {
		b.last, b.logged = now, time.Now()
		p.Say("%s", now)
	}
}

func (b *batchProgress) Ended(f batch.File) {
	s := b.on.screen
	authors := map[batch.Author]string{batch.ByFixer: "by the fixers", batch.ByEarlier: "from an earlier batch"}
	b.on.update(func() {
		if f.Left == "" {
			s.hang(s.paint("met ", color.FgGreen)+" ", dotted(visible(f.Name()), s.faint(authors[f.By])))
		} else {
			s.hang(s.paint("left", color.FgYellow)+" ", visible(f.Name()))
		}
	})
}

// BatchSummary prints what a batch fixed, what is left by its reason, and what it cost. typed names a file as the user would.
func (s *Screen) BatchSummary(r batch.Report, typed func(file string) string) {
	s.write("\n")
	if r.Summary.Left == 0 {
		s.hang("", s.paint("✓ "+r.Headline(), color.FgGreen, color.Bold))
	} else {
		s.hang("", s.paint("✗ "+r.Headline(), color.FgRed, color.Bold))
	}
	for _, group := range r.Groups() {
		s.write("\n")
		s.hang("  ", s.paint(fmt.Sprintf("%s (%d)", group.Title, len(group.Files)), color.Bold))
		// A fault such as a missing model is every file's reason, and is said once.
		first := group.Files[0].Reason
		isShared := len(group.Files) > 1 && group.Cause == batch.Fault && !slices.ContainsFunc(group.Files, func(f batch.File) bool { return f.Reason != first })
		if isShared {
			s.hang("  ", prose(first))
		}
		for _, f := range group.Files[:min(len(group.Files), filesShown)] {
			if isShared {
				f.Reason = ""
			}
			name, run := f.Name(), ""
			if f.File != "" {
				name = typed(f.File)
			}
			if f.Run != 0 {
				run = s.faint(fmt.Sprintf("run %d", f.Run))
			}
			s.hang("    ", dotted(visible(name), prose(f.Reason), run))
		}
		if more := len(group.Files) - filesShown; more > 0 {
			s.hang("    ", fmt.Sprintf("and %d more", more))
		}
	}
	if len(r.Warnings) > 0 || r.Run != 0 {
		s.write("\n")
	}
	s.warnings("  ", r.Warnings...)
	if r.Run != 0 {
		s.hang("  ", s.faint(dotted(fmt.Sprintf("run %d", r.Run), words.Count(r.Usage.Calls, "model call"), words.Count(r.Usage.Tokens(), "token"), milliseconds(r.DurationMS))))
	}
}
