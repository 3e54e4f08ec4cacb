package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

// CodeLens heads a file with where it stands, and the next step. Each lens also exists as a code action.
func (s *server) CodeLens(_ context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	d, now, status, verdicts := s.overview(string(params.TextDocument.URI))
	if d == nil {
		return nil, nil
	}
	if lenses := s.objectiveLenses(d, now); lenses != nil {
		return lenses, nil
	}
	lens := func(title, command string) protocol.CodeLens {
		return protocol.CodeLens{Command: now.command(title, command, fields{})}
	}
	title := "Goal: " + summary(status, verdicts, text.Clean(now.text))
	switch personal := status.Personal(); {
	case len(status.Broken) > 0 && !status.Running():
		first := s.broken(d.file.Root, status.Broken)[0]
		return []protocol.CodeLens{{Command: now.command(title, "goal.open", fields{"uri": first.URI, "line": first.Line})}}, nil
	case len(status.Objectives) == 0:
		if command := d.file.TestCommand(); command != "" && hasPair(d) {
			title, argument := testsAction(command)
			return []protocol.CodeLens{{Command: now.command("Goal: "+title, "goal.set", argument)}}, nil
		}
		return nil, nil
	case status.Running():
		return []protocol.CodeLens{lens(title, "goal.status"), lens("Stop", "goal.stop")}, nil
	case status.Offer != nil:
		return []protocol.CodeLens{lens(title, "goal.evaluate"), lens("Preview", "goal.preview"), lens("Apply", "goal.apply"), lens("Discard", "goal.discard")}, nil
	case personal != nil && personal.Status == runner.Paused:
		return []protocol.CodeLens{lens(title, "goal.evaluate"), lens("Resume", "goal.resume")}, nil
	case canRun(status):
		return []protocol.CodeLens{lens(title, "goal.evaluate"), lens("Fix with model", "goal.run")}, nil
	}
	return []protocol.CodeLens{lens(title, "goal.evaluate")}, nil
}

// hasPair reports whether the file has a test of its own, or is the test of a file.
func hasPair(d *document) bool {
	_, found := d.file.Paired()
	return found
}

// Hover answers on the first line and on lines with a finding. Elsewhere it leaves the hover to the language's own server.
func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	_, now, status, verdicts := s.overview(string(params.TextDocument.URI))
	clean, line := text.Clean(now.text), params.Position.Line
	sheet := newSheet(clean)
	for _, v := range verdicts {
		sheet.addOwn(v)
	}
	marked := slices.ContainsFunc(sheet.diagnostics, func(d protocol.Diagnostic) bool { return d.Range.Start.Line == line })
	if len(status.Objectives) == 0 || line != 0 && !marked {
		return nil, nil
	}
	var page strings.Builder
	for _, o := range status.Objectives {
		fmt.Fprintf(&page, "**Goal %s** (%s)\n\n", markdown(o.Title), o.State)
		for _, c := range o.Criteria {
			mark, reason := "·", "not checked yet"
			if i := slices.IndexFunc(verdicts, func(v verdict) bool { return v.ID == c.ID }); i >= 0 {
				mark, reason = marks[verdicts[i].Verdict], words.Verdict(verdicts[i].Result)
				if v := verdicts[i]; v.Verdict != objectives.Met && words.WasChecked(v.Result) {
					reason += ": " + words.Sentence(v.Reason, nil)
				}
				if verdicts[i].isStale(clean) {
					reason += " (stale)"
				}
			}
			fmt.Fprintf(&page, "- %s %s · %s\n", mark, markdown(strings.ReplaceAll(c.Label, "`", "")), markdown(reason))
		}
		page.WriteString("\n")
	}
	if run := status.LastRun; run != nil {
		fmt.Fprintf(&page, "Run %d, %s: %s, %s, %s.", run.Run, words.Outcome(*run), words.Count(run.Usage.Calls, "call"),
			words.Count(run.Usage.Tokens(), "token"), words.Duration(time.Duration(run.DurationMS)*time.Millisecond))
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: page.String()}}, nil
}

var marks = map[objectives.Verdict]string{objectives.Met: "✓", objectives.Unmet: "✗", objectives.Unknown: "?", objectives.Skipped: "·"}

// overview is for requests that editors make unprompted, which have nothing to show where a command would give an error.
func (s *server) overview(spelled string) (*document, state, runner.Status, []verdict) {
	d, err := s.document(spelled)
	if err != nil {
		return nil, state{}, runner.Status{}, nil
	}
	now, status, _ := s.status(d)
	return d, now, status, s.current(d, now, status)
}

// summary is one line on where a file stands, or "" when it has no objective.
func summary(status runner.Status, verdicts []verdict, clean string) string {
	if len(status.Broken) > 0 && !status.Running() {
		return brokenSummary(status.Broken[0])
	}
	if len(status.Objectives) == 0 {
		return ""
	}
	var titles []string
	for _, o := range status.Objectives {
		titles = append(titles, o.Title)
	}
	parts := []string{text.OneLine(strings.Join(titles, ", "), 80), tally(status, verdicts, clean)}
	if status.Running() {
		parts = append(parts, "running")
	} else if personal := status.Personal(); personal != nil && personal.Status != runner.Active {
		parts = append(parts, personal.State)
	}
	if run := status.LastRun; run != nil && run.Usage.Tokens() > 0 {
		parts = append(parts, words.Count(run.Usage.Tokens(), "token"))
	}
	return strings.Join(parts, " · ")
}

func brokenSummary(m objectives.Mistake) string {
	return fmt.Sprintf("%s is broken at line %d: %s", m.Path, m.Line, text.OneLine(m.Message, 80))
}

// tally sums up every criterion that applies to the file, less those that its objective can do without.
func tally(status runner.Status, verdicts []verdict, clean string) string {
	var results []objectives.Result
	stale := ""
	for _, o := range status.Objectives {
		for _, c := range o.Criteria {
			var v verdict
			if i := slices.IndexFunc(verdicts, func(v verdict) bool { return v.ID == c.ID }); i >= 0 {
				if v = verdicts[i]; v.isStale(clean) && words.WasChecked(v.Result) {
					stale = " (stale)"
				}
			}
			if v.Guard = false; !v.spare {
				results = append(results, v.Result)
			}
		}
	}
	if personal := status.Personal(); stale != "" && personal != nil && personal.Undone {
		return "the fix was undone"
	}
	return words.Tally(results) + stale
}

var markdownSyntax = lazyregexp.New("[\\\\`*_\\[\\]<>&|~$#!]")

func markdown(s string) string { return markdownSyntax.ReplaceAllString(text.OneLine(s, 300), `\$0`) }

// messageRunes is the length of the longest message.
const messageRunes = 400

// plainLine keeps a message on one line, and keeps VS Code from making a link out of a model's words.
func plainLine(s string) string {
	return strings.ReplaceAll(text.OneLine(s, messageRunes), "](", "] (")
}
