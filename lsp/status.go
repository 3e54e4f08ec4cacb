package lsp

import (
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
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

// canRun reports whether a plain run would start, once its commands are approved.
func canRun(status runner.Status) bool {
	return !status.Running() && len(status.Broken) == 0 && slices.ContainsFunc(status.Objectives, func(o runner.ObjectiveStatus) bool { return o.Pursued })
}

// statusAnswer adds what only the server knows, and what a plugin needs for its prompts.
type statusAnswer struct {
	runner.Status
	Verdicts         []verdictAnswer `json:"verdicts"`
	Summary          string          `json:"summary"`
	Tally            string          `json:"tally"`
	CanRun           bool            `json:"can_run"`
	Broken           []brokenAnswer  `json:"broken"`
	LastRun          *reportAnswer   `json:"last_run"`
	Progress         *agent.Progress `json:"progress"`
	SuggestedCommand string          `json:"suggested_command"`
	Presets          []presetAnswer  `json:"presets"`
}

type verdictAnswer struct {
	objectives.Result
	Stale   bool   `json:"stale"`
	Summary string `json:"summary"`
	Detail  string `json:"detail"`
	// Needed is false for a criterion whose objective is met without it.
	Needed bool `json:"needed"`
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
		Tally: tally(status, verdicts, clean), CanRun: canRun(status), Broken: s.broken(d.file.Root, status.Broken),
	}
	if status.LastRun != nil {
		answer.LastRun = new(s.describeRun(*status.LastRun))
	}
	for _, v := range verdicts {
		answer.Verdicts = append(answer.Verdicts, verdictAnswer{v.Result, v.isStale(clean), words.Verdict(v.Result), words.Sentence(v.Reason, nil), !v.spare})
	}
	for _, preset := range objectives.Presets() {
		answer.Presets = append(answer.Presets, presetAnswer{preset.ID, preset.Title, preset.NeedsCommand})
	}
	if j := now.run(); j != nil {
		s.change(d, func(*state) { answer.Progress = j.progress })
	}
	return answer, nil
}
