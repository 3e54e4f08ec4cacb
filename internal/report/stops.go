package report

import (
	"github.com/fatih/color"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
)

var stopOutcomes = map[agent.Outcome]struct {
	said string
	tint color.Attribute
}{
	agent.Achieved:  {"✓ passed", color.FgGreen},
	agent.Blocked:   {"✗ blocked", color.FgYellow},
	agent.Exhausted: {"✗ not met", color.FgRed},
	agent.Failed:    {"! unchecked", color.FgRed},
}

// Stops prints the hook's verdicts on coding agents, each with what it found.
func (s *Screen) Stops(stops []runner.Stop) {
	for _, stop := range stops {
		outcome := stopOutcomes[stop.Outcome]
		s.hang(s.paint("hook", color.Bold)+"  "+when(stop.Report)+"  ", dotted(s.paint(outcome.said, outcome.tint), stop.Reason, visible(words.Changes(stop.Files))))
		for _, found := range stop.Warnings {
			s.hang("  - ", text.OneLine(found, reviewShown))
		}
	}
}
