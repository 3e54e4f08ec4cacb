package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"goal-lsp/internal/survey"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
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
		s.write(s.faint(fmt.Sprintf("and %s, which --json lists", words.Count(more, "more skipped file"))) + "\n")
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
	s.ObjectiveWarnings(r.ObjectiveWarnings)
	s.warnings("", r.Warnings...)
	sum, files, problem := r.Summary(), "file", "problem"
	if r.Since != "" {
		files, problem = "changed file", "new problem"
	}
	if r.Staged {
		files = "staged file"
	}
	if sum.Files == 0 && len(r.Mistakes) == 0 && len(r.Faults) == 0 {
		s.Say("Nothing to check: no team objective in .goals applies to any %s here.", files)
		return
	}
	failing, optional, troubled := 0, 0, map[string]bool{}
	for _, p := range r.Problems() {
		if p.Fails {
			failing, troubled[p.File] = failing+1, true
		} else {
			optional++
		}
	}
	ifAny := func(n int, said string) string {
		if n == 0 {
			return ""
		}
		return said
	}
	s.write(dotted(s.checkOutcome(r),
		ifAny(failing, words.Count(failing, problem)+" in "+words.Count(len(troubled), "file")),
		ifAny(optional, words.Count(optional, "optional problem")),
		ifAny(len(r.Mistakes), words.Count(len(r.Mistakes), "mistake")+" in objectives"),
		words.Count(sum.Files, files)+" checked",
		ifAny(sum.OldFindings, words.Count(sum.OldFindings, "old finding")+" already at "+visible(r.Since)),
		ifAny(sum.Judged, words.Count(sum.Judged, "verdict")+" met on a model's word alone"),
		ifAny(sum.Blind, words.Count(sum.Blind, "verdict")+" met with no test run"),
		ifAny(sum.Skipped, words.Count(sum.Skipped, "file")+" skipped"),
		ifAny(sum.SkippedCriteria, words.Count(sum.SkippedCriteria, "verdict")+" skipped"),
	) + "\n")
}

func (s *Screen) checkOutcome(r survey.Report) string {
	passed := "met"
	if r.Since != "" {
		passed = "nothing new"
	}
	switch {
	case len(r.Mistakes) > 0 || len(r.Faults) > 0:
		return s.paint("✗ incomplete", color.FgRed, color.Bold)
	case r.Summary().Failing > 0:
		return s.paint("✗ not met", color.FgRed, color.Bold)
	case len(r.ObjectiveWarnings) > 0:
		return s.paint("! "+passed+", but see "+words.Count(len(r.ObjectiveWarnings), "warning")+" about objectives", color.FgYellow, color.Bold)
	}
	return s.paint("✓ "+passed, color.FgGreen, color.Bold)
}

// ObjectiveWarnings prints each on one line, which starts with its place if it has one.
func (s *Screen) ObjectiveWarnings(warnings objectives.Mistakes) {
	for _, w := range warnings {
		w.Message = "warning: " + w.Message
		s.write(s.paint(visible(w.Error()), color.FgYellow) + "\n")
	}
}

// CheckJSON prints the report as one document, with the statistics unless they are nil.
func (s *Screen) CheckJSON(r survey.Report, statistics *survey.Statistics) error {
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
	warnings := []string{}
	for _, w := range r.ObjectiveWarnings {
		warnings = append(warnings, w.Error())
	}
	return s.JSON(struct {
		Files    []survey.File  `json:"files"`
		Base     string         `json:"base,omitempty"`
		Summary  survey.Summary `json:"summary"`
		Mistakes []mistake      `json:"mistakes"`
		Faults   []string       `json:"faults"`
		Warnings []string       `json:"warnings"`

		Statistics *survey.Statistics `json:"statistics,omitempty"`
	}{r.Files, r.Base, r.Summary(), mistakes, append([]string{}, r.Faults...), append(warnings, r.Warnings...), statistics})
}
