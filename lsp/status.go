package lsp

import (
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// status returns the document's text and where it stands. When only the database fails, the team's part is still there.
func (s *server) status(d *document) (state, runner.Status, error) {
	now, err := s.read(d)
	if err != nil {
		return now, runner.Status{}, err
	}
	status, err := s.runner.Status(d.file, now.text)
	return now, status, err
}

func specs(status runner.Status) []objectives.Objective {
	var all []objectives.Objective
	for _, o := range status.Objectives {
		all = append(all, o.Spec)
	}
	return all
}

func awaitingApproval(o objectives.Objective, status runner.Status) []runner.Command {
	return slices.DeleteFunc(slices.Clone(status.Unapproved), func(c runner.Command) bool {
		return o.Path == "" || c.Dir != o.Dir() || !slices.Contains(o.Commands(), c.Text)
	})
}

// statusAnswer adds what only the server knows, and what a plugin needs for its prompts.
type statusAnswer struct {
	runner.Status
	Verdicts         []verdictAnswer `json:"verdicts"`
	Summary          string          `json:"summary"`
	Progress         *agent.Progress `json:"progress"`
	SuggestedCommand string          `json:"suggested_command"`
	Presets          []presetAnswer  `json:"presets"`
}

type verdictAnswer struct {
	objectives.Result
	Stale bool `json:"stale"`
}

type presetAnswer struct {
	ID           string `json:"id"`
	Title        string `json:"title"`
	NeedsCommand bool   `json:"needs_command"`
}

func (s *server) statusCommand(c call, _ struct{}) (any, error) {
	d := c.document
	s.followProject(rightNow)
	now, status, err := s.status(d)
	if err != nil {
		return nil, err
	}
	clean, verdicts := text.Clean(now.text), s.current(d, now, status)
	answer := statusAnswer{
		Status: status, Summary: summary(status, verdicts, clean), SuggestedCommand: d.file.TestCommand(), Verdicts: []verdictAnswer{},
	}
	for _, v := range verdicts {
		answer.Verdicts = append(answer.Verdicts, verdictAnswer{v.Result, v.isStale(clean)})
	}
	for _, preset := range objectives.Presets() {
		answer.Presets = append(answer.Presets, presetAnswer{preset.ID, preset.Title, preset.NeedsCommand})
	}
	if j := now.run(); j != nil {
		s.change(d, func(*state) { answer.Progress = j.progress })
	}
	return answer, nil
}
