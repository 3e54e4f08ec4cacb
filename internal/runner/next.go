package runner

import "goal-lsp/agent"

// A Step is something that the user can do once a run has ended. Editors and the command line each give it their own words.
type Step string

// The steps.
const (
	StepSetUpModel Step = "set_up_model"
	StepRetry      Step = "retry"
	StepPreview    Step = "preview"
	StepApply      Step = "apply"
	StepShowChange Step = "show_change"
	// StepWiden resumes the run, and lets it edit the files of [agent.Report.Needs].
	StepWiden  Step = "widen"
	StepResume Step = "resume"
	StepReport Step = "report"
)

// Next lists what the user is likely to want now, the likeliest first.
func (res Result) Next() []Step {
	report, steps := res.Report, stepsForProblem(res.Report.Problem)
	if len(report.Needs) > 0 && report.Problem == "" {
		steps = append(steps, StepWiden)
	}
	if res.Applied {
		steps = append(steps, StepShowChange)
	} else if res.Changed {
		steps = append(steps, StepPreview, StepApply)
	}
	switch {
	case report.Problem != "", report.Outcome == agent.Achieved, report.Outcome == agent.Blocked:
	case report.Outcome == agent.Failed:
		steps = append(steps, StepRetry)
	default:
		steps = append(steps, StepResume)
	}
	if len(report.Iterations) > 0 {
		steps = append(steps, StepReport)
	}
	return steps
}

// stepsForProblem lists what may mend a model or an agent that could not be used.
func stepsForProblem(problem string) []Step {
	switch problem {
	case "no_model", "bad_key", "no_agent":
		return []Step{StepSetUpModel}
	case "logged_out", "out_of_quota":
		return []Step{StepSetUpModel, StepRetry}
	case "unreachable", "timeout":
		return []Step{StepRetry, StepSetUpModel}
	case "unavailable":
		return []Step{StepRetry}
	}
	return []Step{}
}
