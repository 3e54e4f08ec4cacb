package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
)

// A step is something to do about a team objective, as a lens and as a code action.
type step struct {
	lens, action, command string
	argument              fields
}

// standingOf returns where the objective stands that the document defines. The project is nil for any other document.
func (s *server) standingOf(d *document, now state) (*project, runner.Standing) {
	if !isObjectiveFile(d.file.Path) {
		return nil, runner.Standing{}
	}
	p, err := s.projectAt(string(now.uri))
	if err != nil {
		return nil, runner.Standing{}
	}
	overview, _ := p.refreshBoard(lately(s, d.file.Root)) // A command will report what is wrong.
	i := slices.IndexFunc(overview.Objectives, func(standing runner.Standing) bool { return standing.Path == d.file.Path })
	if i < 0 {
		return nil, runner.Standing{}
	}
	return p, overview.Objectives[i]
}

func (p *project) steps(standing runner.Standing) (all []step) {
	if len(p.snapshot(p.home).jobs) > 0 {
		return []step{{"Stop", "Stop the work on the project", "goal.stopWorkspace", fields{}}}
	}
	if batches, _ := p.runner.Batches(p.home.file.Root); batches.Offer != 0 {
		what := " the fixes to " + words.Count(batches.OfferFiles, "file")
		all = append(all,
			step{"Preview", "Preview" + what, "goal.previewWorkspace", fields{"run": batches.Offer}},
			step{"Apply", "Apply" + what, "goal.applyWorkspace", fields{"run": batches.Offer}},
			step{"Discard", "Discard" + what, "goal.discardWorkspace", fields{"run": batches.Offer}})
	}
	if !standing.Backlog().MayHaveWork() {
		return all
	}
	var proposed *proposal
	p.change(p.home, func(*state) { proposed = p.proposal })
	if proposed != nil && (len(proposed.args.Pursue) == 0 || slices.Contains(proposed.args.Pursue, standing.Name)) {
		var argument fields
		encoded, _ := json.Marshal(proposed.args) // They are plain data.
		_ = json.Unmarshal(encoded, &argument)
		all = append(all, step{proposed.title, proposed.title, "goal.fixWorkspace", argument})
	}
	return append(all, step{"Fix all", "Fix all", "goal.fixWorkspace", fields{"pursue": []string{standing.Name}}})
}

// objectiveLenses heads a team objective's file with where the project stands on it. It returns nil for any other file.
func (s *server) objectiveLenses(d *document, now state) []protocol.CodeLens {
	p, standing := s.standingOf(d, now)
	if p == nil {
		return nil
	}
	lenses := []protocol.CodeLens{{Command: now.command("Goal: "+standing.Backlog().String(), "goal.checkWorkspace", fields{"pursue": []string{standing.Name}})}}
	for _, next := range p.steps(standing) {
		lenses = append(lenses, protocol.CodeLens{Command: now.command(next.lens, next.command, next.argument)})
	}
	return lenses
}

// addWholeProject offers, in a team objective's file, the work on all of its files.
func (m *menu) addWholeProject(ctx context.Context) {
	p, standing := m.standingOf(m.document, m.now)
	if p == nil {
		return
	}
	pursue, isIdle := []string{standing.Name}, len(m.snapshot(p.home).jobs) == 0
	// A plugin asks for approval when a command is refused. Any other editor needs the action first.
	if isIdle && !m.editor.plugin && errors.As(p.board.Admit(m.working, pursue, true), new(*runner.UntrustedError)) {
		if waiting, err := m.awaiting(ctx, m.document); err == nil {
			m.fix(waiting.title(), "goal.trust", fields{"commands": waiting.commands()})
		}
		return
	}
	for _, next := range p.steps(standing) {
		m.fix(next.action, next.command, next.argument)
	}
	if isIdle {
		m.fix("Check all files", "goal.checkWorkspace", fields{"pursue": pursue})
	}
}
