package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

const (
	source = "goal"
	// maxPerCriterion bounds the diagnostics of a pattern that matches all over a file.
	maxPerCriterion = 200
)

// A sheet collects one document's diagnostics.
type sheet struct {
	clean       string
	lines       []string
	lineMaps    map[string]func(int) int
	marked      map[string]bool
	diagnostics []protocol.Diagnostic
}

func newSheet(clean string) *sheet {
	return &sheet{clean: clean, lines: text.Lines(clean), lineMaps: map[string]func(int) int{}, marked: map[string]bool{}}
}

func (s *server) diagnostics(d *document, now state, status runner.Status, verdicts []verdict) []protocol.Diagnostic {
	clean := text.Clean(now.text)
	sheet := newSheet(clean)
	if isObjectiveFile(d.file.Path) && (now.open || clean != "") {
		s.addMistakes(sheet, d.file)
	} else if now.open {
		s.addPassedOver(sheet, d.file)
	}
	for _, v := range verdicts {
		sheet.addOwn(v)
	}
	s.addMarks(sheet, d, now, verdicts)
	sheet.addAdvice(now.advice)
	for _, o := range status.Objectives {
		if commands := awaitingApproval(o.Spec, status); o.Spec.OnSave && len(commands) > 0 {
			sheet.add(1, protocol.DiagnosticSeverityInformation, o.Name, "Not checked on save until you approve "+quoted(commands))
		}
	}
	for _, other := range s.allDocuments() {
		subject := s.snapshot(other)
		for _, v := range subject.verdicts {
			if checked, found := v.elsewhere[d]; found && other != d {
				sheet.addFindings(v, d.file.Path, checked, checked != clean || v.moved || subject.open && v.isStale(text.Clean(subject.text)))
			}
		}
	}
	return sheet.diagnostics
}

func (v verdict) isUnusable() bool {
	return v.Kind == objectives.Schema && v.Verdict == objectives.Unknown
}

// addOwn puts an unmet criterion on its offending lines, or else on the first. A measure that is met may still have findings, such as survivors.
func (s *sheet) addOwn(v verdict) {
	// A schema that cannot be used is marked in its objective's file.
	if v.Verdict == objectives.Met && v.Value == nil || v.spare || !words.WasChecked(v.Result) || v.isUnusable() {
		return
	}
	if stale := v.isStale(s.clean); s.addFindings(v, "", v.text, stale) == 0 && v.Verdict != objectives.Met {
		s.addVerdict(v, 1, words.Sentence(v.Reason, nil), stale)
	}
}

// addFindings adds the findings that have a place in the file, whose lines refer to an earlier text, and counts them.
func (s *sheet) addFindings(v verdict, file, earlier string, stale bool) (added int) {
	for _, f := range v.Findings {
		if f.File != file || f.Line == 0 || added == maxPerCriterion {
			continue
		}
		line := f.Line
		if earlier != s.clean {
			if s.lineMaps[earlier] == nil {
				s.lineMaps[earlier] = text.LineMap(earlier, s.clean)
			}
			line = s.lineMaps[earlier](line)
		}
		s.addVerdict(v, line, f.Message, stale)
		added++
	}
	return added
}

func (s *sheet) addVerdict(v verdict, line int, message string, stale bool) {
	severity := protocol.DiagnosticSeverityWarning
	if v.Optional || v.Verdict != objectives.Unmet || v.Kind == objectives.Improve {
		severity = protocol.DiagnosticSeverityInformation
	}
	if message == "" {
		message = words.Verdict(v.Result)
	}
	if v.purpose != "" {
		message += ". " + v.purpose
	}
	if v.Score > 0 {
		message = fmt.Sprintf("Scored %d of 5: %s", v.Score, message)
	}
	switch {
	case v.moved && v.text == s.clean:
		message += " (stale: the project changed since it was checked)"
	case stale:
		message += " (stale: edited since it was checked)"
	}
	// Every file that shares a command has its verdict, and so the same findings.
	if mark := fmt.Sprint(line, v.ID, message); !s.marked[mark] {
		s.marked[mark] = true
		s.add(line, severity, v.ID, message)
	}
}

func (s *sheet) add(line int, severity protocol.DiagnosticSeverity, code, message string) {
	s.diagnostics = append(s.diagnostics, protocol.Diagnostic{
		Range: lineRange(s.lines, line), Severity: severity,
		Source: protocol.NewOptional(source), Code: protocol.String(code), Message: protocol.String(message),
	})
}

// quoted shows commands in full, with anything invisible spelled out.
func quoted(commands []runner.Command) string {
	var all []string
	for _, c := range commands {
		shown := "`" + c.Text + "`"
		if strings.ContainsFunc(c.Text, func(r rune) bool { return r < ' ' || r > '~' || r == '`' }) {
			shown = fmt.Sprintf("%+q", c.Text)
		}
		if !slices.Contains(all, shown) {
			all = append(all, shown)
		}
	}
	return strings.Join(all, ", ")
}
