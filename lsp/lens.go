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
	"goal-lsp/objectives"
)

// CodeLens heads a file that has objectives with where it stands, and the next step. Each lens also exists as a code action.
func (s *server) CodeLens(_ context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	now, status, verdicts := s.overview(string(params.TextDocument.URI))
	if len(status.Objectives) == 0 {
		return nil, nil
	}
	lens := func(title, command string) protocol.CodeLens {
		return protocol.CodeLens{Command: now.command(title, command, fields{})}
	}
	title := "Goal: " + summary(status, verdicts, text.Clean(now.text))
	switch personal := status.Personal(); {
	case status.Running():
		return []protocol.CodeLens{lens(title, "goal.status"), lens("Stop", "goal.stop")}, nil
	case status.Offer != nil:
		return []protocol.CodeLens{lens(title, "goal.evaluate"), lens("Preview", "goal.preview"), lens("Apply", "goal.apply"), lens("Discard", "goal.discard")}, nil
	case personal != nil && personal.Status == runner.Paused:
		return []protocol.CodeLens{lens(title, "goal.evaluate"), lens("Resume", "goal.resume")}, nil
	case slices.ContainsFunc(status.Objectives, func(o runner.ObjectiveStatus) bool { return o.Pursued }):
		return []protocol.CodeLens{lens(title, "goal.evaluate"), lens("Pursue", "goal.run")}, nil
	}
	return []protocol.CodeLens{lens(title, "goal.evaluate")}, nil
}

// Hover answers on the first line and on lines with a finding. Elsewhere it leaves the hover to the language's own server.
func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	now, status, verdicts := s.overview(string(params.TextDocument.URI))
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
		fmt.Fprintf(&page, "**Goal %s** (%s)\n\n", markdown(o.Name), o.Status)
		for _, c := range o.Criteria {
			mark, reason := "·", "not evaluated"
			if i := slices.IndexFunc(verdicts, func(v verdict) bool { return v.ID == c.ID }); i >= 0 {
				mark, reason = marks[verdicts[i].Verdict], verdicts[i].Reason
				if verdicts[i].isStale(clean) {
					reason += " (stale)"
				}
			}
			fmt.Fprintf(&page, "- %s %s: %s\n", mark, markdown(c.Text), markdown(reason))
		}
		page.WriteString("\n")
	}
	if run := status.LastRun; run != nil {
		fmt.Fprintf(&page, "Run %d, %s: %d calls, %d tokens, %v.", run.Run, run.Outcome, run.Usage.Calls, run.Usage.Tokens(),
			(time.Duration(run.DurationMS) * time.Millisecond).Round(100*time.Millisecond))
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: page.String()}}, nil
}

var marks = map[objectives.Verdict]string{objectives.Met: "✓", objectives.Unmet: "✗", objectives.Unknown: "?", objectives.Skipped: "·"}

// overview is for requests that editors make unprompted, which have nothing to show where a command would give an error.
func (s *server) overview(spelled string) (state, runner.Status, []verdict) {
	d, err := s.document(spelled)
	if err != nil {
		return state{}, runner.Status{}, nil
	}
	now, status, _ := s.status(d)
	return now, status, s.current(d, now, status)
}

// summary is one line on where a file stands, or "" when it has no objective.
func summary(status runner.Status, verdicts []verdict, clean string) string {
	if len(status.Objectives) == 0 {
		return ""
	}
	met, total := 0, 0
	var names []string
	for _, o := range status.Objectives {
		names, total = append(names, headline(o)), total+len(o.Criteria)
	}
	for _, v := range verdicts {
		if v.Verdict == objectives.Met {
			met++
		}
	}
	parts := []string{text.OneLine(strings.Join(names, ", "), 80), fmt.Sprintf("%d of %d met", met, total)}
	if len(verdicts) == 0 {
		parts[1] = "not evaluated"
	}
	if slices.ContainsFunc(verdicts, func(v verdict) bool { return v.isStale(clean) }) {
		parts[1] += " (stale)"
	}
	if status.Running() {
		parts = append(parts, "running")
	} else if personal := status.Personal(); personal != nil && personal.Status != runner.Active {
		parts = append(parts, string(personal.Status))
	}
	if run := status.LastRun; run != nil && run.Usage.Calls > 0 {
		parts = append(parts, fmt.Sprintf("%d tokens", run.Usage.Tokens()))
	}
	return strings.Join(parts, " · ")
}

// headline names a team objective, and quotes a personal one.
func headline(o runner.ObjectiveStatus) string {
	if o.Name != objectives.Personal {
		return o.Name
	}
	return "“" + text.OneLine(o.Criteria[0].Text, 50) + "”"
}

var markdownSyntax = lazyregexp.New("[\\\\`*_\\[\\]<>&|~$#!]")

func markdown(s string) string { return markdownSyntax.ReplaceAllString(text.OneLine(s, 300), `\$0`) }

// plainLine keeps a message on one line, and keeps VS Code from making a link out of a model's words.
func plainLine(s string) string { return strings.ReplaceAll(text.OneLine(s, 400), "](", "] (") }
