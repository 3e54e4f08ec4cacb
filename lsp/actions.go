package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"goal-lsp/agent"
	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// promptCommand is a plugin's own command, which asks the user for an objective. The server does not register it.
const promptCommand = "goal.prompt"

const (
	improveAnyway = "Simpler and clearer"
	fixWithModel  = "Fix with model: "
)

// goalComment finds "goal: …" after a comment mark, in most languages.
var goalComment = lazyregexp.New(`(?i)(?:^|\s)(?://+|#+|--+|;+|%+|/?\*+|<!--|\(\*|")\s*goal:\s*(\S.*?)\s*(?:\*/|-->|\*\))?\s*$`)

var proseExtensions = []string{".md", ".markdown", ".txt", ".rst", ".adoc", ".tex", ".org"}

// A menu collects the code actions for one place in one document.
type menu struct {
	*server
	document *document
	now      state
	status   runner.Status
	params   *protocol.CodeActionParams
	actions  []protocol.CommandOrCodeAction
}

// CodeAction offers what makes sense now. Editors also ask unprompted, to draw a light bulb; they get only what is
// particular to the place, so that the bulb does not follow the cursor everywhere.
func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	d, err := s.document(string(params.TextDocument.URI))
	if err != nil {
		return nil, nil // What is not a file of ours has no actions, and that is no error.
	}
	now, err := s.read(d)
	if err != nil {
		return nil, nil
	}
	m := &menu{server: s, document: d, now: now, params: params}
	if now.run() == nil {
		m.status, _ = s.runner.Status(d.file, now.text) // A command will report what is wrong with the database.
	}
	if now.run() != nil || m.status.Running() {
		m.fix("Stop the run", "goal.stop", fields{})
		return m.actions, nil
	}
	asked := params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic
	m.addOffer()
	if asked || params.Range.Start.Line == 0 {
		m.addWholeProject(ctx)
	}
	m.addFromComment()
	m.addFromSurvivor()
	if broken := s.broken(d.file.Root, m.status.Broken); len(broken) > 0 && (asked || params.Range.Start.Line == 0) {
		m.fix("Open "+broken[0].Path+", which is broken", "goal.open", fields{"uri": broken[0].URI, "line": broken[0].Line})
	}
	if asked || len(m.criteriaHere()) > 0 || params.Range.Start.Line == 0 && m.isFailing() {
		m.addRuns(ctx)
	}
	m.addFromDiagnostic()
	if asked || m.selection() != nil || len(m.actions) > 0 {
		m.addNewObjectives()
	}
	return m.actions, nil
}

func (m *menu) addOffer() {
	if offer := m.status.Offer; offer != nil {
		what := "the best so far"
		switch {
		case offer.Last:
			what = "the last attempt"
		case offer.Outcome == agent.Achieved:
			what = "the met version"
		}
		if candidate, err := m.runner.Candidate(offer.Run, &offer.Iteration); err == nil {
			if files := reach(m.document, candidate.Diffs()); files != "" {
				what += " (" + text.OneLine(files, 60) + ")"
			}
		}
		m.fix("Preview "+what, "goal.preview", fields{"run": offer.Run, "iteration": offer.Iteration})
		m.fix("Apply "+what, "goal.apply", fields{"run": offer.Run, "iteration": offer.Iteration})
		m.fix("Discard "+what, "goal.discard", fields{"run": offer.Run})
	}
}

func (m *menu) isFailing() bool {
	return slices.ContainsFunc(m.current(m.document, m.now, m.status), func(v verdict) bool { return v.Verdict == objectives.Unmet && !v.spare })
}

func (m *menu) addRuns(ctx context.Context) {
	if len(m.status.Objectives) == 0 {
		return
	}
	if len(m.status.Unapproved) > 0 {
		if waiting, err := m.awaiting(ctx, m.document); err == nil {
			m.fix(waiting.title(), "goal.trust", fields{"commands": waiting.commands()})
		}
		return
	}
	personal, last := m.status.Personal(), m.status.LastRun
	endedShort := last != nil && last.Outcome != agent.Achieved
	if endedShort && len(last.Needs) > 0 {
		m.fix(text.OneLine(widenTitle(last.Needs), 80), "goal.resume", fields{"edit": last.Needs})
	}
	switch {
	case personal != nil && personal.Status == runner.Paused, personal == nil && endedShort && m.status.Offer != nil:
		m.fix("Resume with a fresh budget", "goal.resume", fields{})
	case personal != nil && personal.Status == runner.Active:
		m.fix(fixWithModel+personal.Title, "goal.run", fields{})
	}
	if last != nil && last.Outcome == agent.Achieved && last.Best == 0 && m.status.Offer == nil {
		m.fix("Improve anyway", "goal.run", fields{"improve": improveAnyway})
	}
	m.addTeamRuns()
	m.fix("Check this file", "goal.evaluate", fields{})
	if personal != nil {
		m.rewrite("Clear the objective", "goal.clear", fields{})
	}
}

// addTeamRuns offers each team objective that is unmet here or, with none, all of them at once.
func (m *menu) addTeamRuns() {
	var team, here []string
	for _, o := range m.status.Objectives {
		if o.Name == objectives.Personal {
			continue
		}
		team = append(team, o.Name)
		if slices.ContainsFunc(m.criteriaHere(), func(id string) bool { return strings.HasPrefix(id, o.Name+"/") }) {
			here = append(here, o.Name)
			m.fix(fixWithModel+o.Name, "goal.run", fields{"pursue": []string{o.Name}})
		}
	}
	if len(here) == 0 && len(team) > 0 {
		m.fix(fixWithModel+text.OneLine(strings.Join(team, ", "), 60), "goal.run", fields{"pursue": team})
	}
}

// criteriaHere lists the codes of our own diagnostics at the place.
func (m *menu) criteriaHere() []string {
	var ids []string
	for _, diagnostic := range m.params.Context.Diagnostics {
		if from, _ := diagnostic.Source.Get(); from == source {
			ids = append(ids, fmt.Sprint(diagnostic.Code))
		}
	}
	return ids
}

// addFromComment takes only a statement from the file. A command there would be the repository's, not the user's.
func (m *menu) addFromComment() {
	start := positionOffset(m.now.text, protocol.Position{Line: m.params.Range.Start.Line})
	line, _, _ := strings.Cut(m.now.text[start:], "\n")
	if match := goalComment.FindStringSubmatch(line); match != nil {
		m.fix(fmt.Sprintf(fixWithModel+"“%s”", text.OneLine(match[1], 60)), "goal.set", fields{"objective": match[1], "run": true})
	}
}

func (m *menu) addFromDiagnostic() {
	for _, diagnostic := range m.params.Context.Diagnostics {
		message, isText := diagnostic.Message.(protocol.String)
		if from, _ := diagnostic.Source.Get(); from != source && isText {
			detail := fmt.Sprintf("%s (line %d)", text.OneLine(string(message), 500), diagnostic.Range.Start.Line+1)
			m.fix(fmt.Sprintf("Fix “%s”", text.OneLine(string(message), 60)), "goal.set", fields{"preset": "diagnostic", "detail": detail, "run": true})
			return
		}
	}
}

func (m *menu) addNewObjectives() {
	file := m.document.file
	command := file.TestCommand()
	if m.editor.plugin {
		m.rewrite("Set an objective…", promptCommand, m.selecting(fields{"command": command}))
	}
	presets := []string{"simplify", "faster", "document"}
	switch {
	case slices.Contains(proseExtensions, strings.ToLower(path.Ext(file.Path))):
		presets, command = []string{"prose"}, ""
	case file.IsTest():
		presets = []string{"add-tests"}
	}
	if tests := testCommand(m.document); tests != "" {
		title, argument := testsAction(tests)
		m.rewrite(title, "goal.set", m.selecting(argument))
	}
	for _, id := range presets {
		if preset, _ := presetNamed(id); command != "" || !preset.NeedsCommand {
			m.rewrite(preset.Title+withCommand(command), "goal.set", m.selecting(fields{"preset": id, "command": command, "run": true}))
		}
	}
}

// testsAction makes the tests pass, wherever the fault is. Choosing it approves the command.
func testsAction(command string) (title string, argument fields) {
	return "Make the tests pass" + withCommand(command), fields{"preset": "tests", "command": command, "run": true}
}

// withCommand shows a suggested command in the title, since choosing the action is what approves it.
func withCommand(command string) string {
	if command == "" {
		return ""
	}
	return " (" + text.OneLine(command, 200) + ")"
}

// selection is the selected lines, or nil. A selection that ends at the start of a line does not include it.
func (m *menu) selection() *objectives.Lines {
	at := m.params.Range
	if at.Start == at.End {
		return nil
	}
	lines := objectives.Lines{Start: int(at.Start.Line) + 1, End: int(at.End.Line) + 1}
	if at.End.Character == 0 {
		lines.End--
	}
	// Helix's cursor is a selection of one character.
	if lines.End < lines.Start || lines.End == lines.Start && positionOffset(m.now.text, at.End)-positionOffset(m.now.text, at.Start) <= 4 {
		return nil
	}
	return &lines
}

func (m *menu) selecting(argument fields) fields {
	if lines := m.selection(); lines != nil {
		argument["lines"] = lines
	}
	return argument
}

func (m *menu) fix(title, command string, argument fields) {
	m.add(protocol.CodeActionKindQuickFix, title, command, argument)
}

func (m *menu) rewrite(title, command string, argument fields) {
	m.add(protocol.CodeActionKindRefactorRewrite, title, command, argument)
}

func (m *menu) add(kind protocol.CodeActionKind, title, command string, argument fields) {
	only := m.params.Context.Only
	if len(only) > 0 && !slices.ContainsFunc(only, func(wanted protocol.CodeActionKind) bool { return strings.HasPrefix(string(kind), string(wanted)) }) {
		return
	}
	title = "Goal: " + title
	m.actions = append(m.actions, &protocol.CodeAction{Title: title, Kind: &kind, Command: m.now.command(title, command, argument)})
}

// command makes a command on this document, unless the argument names another.
func (now state) command(title, name string, argument fields) protocol.Command {
	if argument["uri"] == nil {
		argument["uri"] = string(now.uri)
	}
	encoded, _ := json.Marshal(argument)
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{encoded}}
}
