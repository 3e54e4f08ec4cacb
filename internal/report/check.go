package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"goal-lsp/internal/survey"
	"goal-lsp/internal/text"
)

const (
	outputLinesShown  = 10
	skippedFilesShown = 20
)

// Check prints a line for each problem and skipped file, in the form that editors and terminals make a link of.
// Name spells a root-relative path for the reader.
func (s *Screen) Check(r survey.Report, name func(file string) string) {
	for _, p := range r.Problems() {
		place, id := name(p.File), s.paint(prose(p.ID), color.FgRed)
		if p.Line > 0 {
			place += fmt.Sprintf(":%d", p.Line)
		}
		if !p.Fails {
			id = s.paint(prose(p.ID)+" (optional)", color.FgYellow)
		}
		s.write(fmt.Sprintf("%s: %s: %s\n", s.paint(visible(place), color.Bold), id, visible(prose(p.Message))))
		for _, line := range outputTail(p) {
			s.write(s.faint("    | "+visible(line)) + "\n")
		}
	}
	skipped := skippedFiles(r)
	for _, file := range skipped[:min(len(skipped), skippedFilesShown)] {
		s.write(s.faint(visible(name(file.Path))+": skipped: "+prose(file.Skipped)) + "\n")
	}
	if more := len(skipped) - skippedFilesShown; more > 0 {
		s.write(s.faint(fmt.Sprintf("and %s, which --json lists", count(more, "more skipped file"))) + "\n")
	}
}

// outputTail is the end of a command's output, unless the message has said it all.
func outputTail(p survey.Problem) []string {
	output := strings.TrimSpace(p.Output)
	if strings.Contains(p.Message, output) {
		return nil
	}
	lines := text.Lines(output)
	return lines[max(0, len(lines)-outputLinesShown):]
}

// messageWithOutput is for formats that have one text for a problem.
func messageWithOutput(p survey.Problem) string {
	return strings.TrimSpace(prose(p.Message) + "\n\n" + strings.Join(outputTail(p), ""))
}

func skippedFiles(r survey.Report) (skipped []survey.File) {
	for _, file := range r.Files {
		if file.Skipped != "" {
			skipped = append(skipped, file)
		}
	}
	return skipped
}

// CheckSummary prints the warnings and the counts.
func (s *Screen) CheckSummary(r survey.Report) {
	s.warnings("", r.Warnings...)
	sum, files, problem := r.Summary(), "file", "problem"
	if r.Since != "" {
		files, problem = "changed file", "new problem"
	}
	failing, optional := 0, 0
	for _, p := range r.Problems() {
		if p.Fails {
			failing++
		} else {
			optional++
		}
	}
	outcome := s.paint("✓ met", color.FgGreen, color.Bold)
	switch {
	case len(r.Mistakes) > 0 || len(r.Faults) > 0:
		outcome = s.paint("✗ incomplete", color.FgRed, color.Bold)
	case sum.Failing > 0:
		outcome = s.paint("✗ not met", color.FgRed, color.Bold)
	case sum.Files == 0:
		s.Say("Nothing to check: no team objective in .goals applies to any %s here.", files)
		return
	case r.Since != "":
		outcome = s.paint("✓ nothing new", color.FgGreen, color.Bold)
	}
	ifAny := func(n int, words string) string {
		if n == 0 {
			return ""
		}
		return words
	}
	s.write(dotted(outcome,
		ifAny(failing, count(failing, problem)),
		ifAny(optional, count(optional, "optional problem")),
		ifAny(len(r.Mistakes), count(len(r.Mistakes), "mistake")+" in objectives"),
		count(sum.Files, files),
		ifAny(sum.OldFindings, count(sum.OldFindings, "old finding")+" already at "+visible(r.Since)),
		ifAny(sum.Judged, count(sum.Judged, "verdict")+" met on a model's word alone"),
		ifAny(sum.Blind, count(sum.Blind, "verdict")+" met with no test run"),
		ifAny(sum.Skipped, count(sum.Skipped, "file")+" skipped"),
		ifAny(sum.SkippedCriteria, count(sum.SkippedCriteria, "verdict")+" skipped"),
	) + "\n")
}

// CheckJSON prints the report as one document.
func (s *Screen) CheckJSON(r survey.Report) error {
	type mistake struct {
		File    string `json:"file"`
		Line    int    `json:"line"`
		Column  int    `json:"column"`
		Message string `json:"message"`
	}
	mistakes := []mistake{}
	for _, m := range r.Mistakes {
		mistakes = append(mistakes, mistake{m.Path, m.Line, m.Column, m.Message})
	}
	return s.JSON(struct {
		Files    []survey.File  `json:"files"`
		Base     string         `json:"base,omitempty"`
		Summary  survey.Summary `json:"summary"`
		Mistakes []mistake      `json:"mistakes"`
		Faults   []string       `json:"faults"`
		Warnings []string       `json:"warnings"`
	}{r.Files, r.Base, r.Summary(), mistakes, append([]string{}, r.Faults...), append([]string{}, r.Warnings...)})
}
