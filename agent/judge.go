package agent

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/reply"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// Evaluate gives the verdicts on the task's text with no generation and no review. The checked results are the Checker's, for that text.
// It leaves out `improve` criteria, which only compare two texts. It asks for no confirmation, but heeds one that a run was refused.
// On error the criteria that could not be judged are unknown.
func Evaluate(ctx context.Context, task Task, checked []objectives.Result) ([]objectives.Result, error) {
	brief := task.Brief()
	j := judge{task.Cache, &meter{model: task.Model, budget: brief.Budget.Resolved(), shared: task.Allowance}}
	e := subject{brief: brief, context: task.project(brief.File).Context(brief.Objectives(), nil), start: task.Text, text: task.Text, results: checked}
	judged, err := j.verdicts(ctx, firstOpinion, brief.where(isJudge), e)
	var dissent []objectives.Result
	if err == nil {
		dissent, err = j.earlierDissent(ctx, brief.where(func(c criterion) bool { return find(judged, c.ID).Verdict == objectives.Met }), e)
	}
	all := brief.arrange(checked, judged, dissent)
	return slices.DeleteFunc(all, func(r objectives.Result) bool { return r.Kind == objectives.Improve }), err
}

// The two wordings of the judge's question, by the name of their prompt.
const (
	firstOpinion  = "judge"
	secondOpinion = "confirm"
)

// A judge decides what no command can. Each of its calls has a fresh context, with none of the generator's words.
type judge struct {
	cache Cache
	meter *meter
}

// verdicts decides the criteria in one call, less those that are cached, and asks once more for what it could not read.
// The results are whole even on error: what was not decided is unknown.
func (j judge) verdicts(ctx context.Context, wording string, criteria []criterion, e subject) ([]objectives.Result, error) {
	if len(criteria) == 0 {
		return nil, nil
	}
	answers, err := j.answers(ctx, wording, criteria, e)
	var results []objectives.Result
	for _, c := range criteria {
		answer, found := answers[c.ID]
		switch {
		case found:
			results = append(results, c.judged(answer, e.text))
		case err != nil:
			_, reason := outcomeOf(ctx, err)
			results = append(results, c.result(objectives.Unknown, "not judged: "+reason))
		default:
			results = append(results, c.result(objectives.Unknown, "the judge gave no readable verdict"))
		}
	}
	return results, err
}

// earlierDissent returns the cached second opinions that are not met.
func (j judge) earlierDissent(ctx context.Context, criteria []criterion, e subject) ([]objectives.Result, error) {
	if len(criteria) == 0 {
		return nil, nil
	}
	answers, _, err := j.cached(ctx, criteria, e.dissentKey)
	var second []objectives.Result
	for _, c := range criteria {
		if answer, found := answers[c.ID]; found {
			second = append(second, c.judged(answer, e.text))
		}
	}
	return dissenting(second), err
}

func dissenting(second []objectives.Result) []objectives.Result {
	dissent := slices.DeleteFunc(second, func(r objectives.Result) bool { return r.Verdict == objectives.Met })
	for i := range dissent {
		dissent[i].Reason = "not confirmed: " + dissent[i].Reason
	}
	return dissent
}

// cached returns the answers that the judge's model has already given, and that model's name.
func (j judge) cached(ctx context.Context, criteria []criterion, key func(model string, c criterion) string) (answers map[string]reply.Verdict, model string, err error) {
	if model, err = j.meter.model.Name(ctx, Judge); err != nil {
		return nil, "", err
	}
	answers = map[string]reply.Verdict{}
	for _, c := range criteria {
		saved, found, err := j.cache.Verdict(key(model, c))
		if err != nil {
			return answers, model, err
		}
		var answer reply.Verdict
		if found && json.Unmarshal([]byte(saved), &answer) == nil {
			answers[c.ID] = answer
		}
	}
	return answers, model, nil
}

func (j judge) answers(ctx context.Context, wording string, criteria []criterion, e subject) (map[string]reply.Verdict, error) {
	answers, model, err := j.cached(ctx, criteria, func(model string, c criterion) string { return e.cacheKey(model, wording, c) })
	if err != nil {
		return answers, err
	}
	for _, again := range []bool{false, true} {
		open := slices.DeleteFunc(slices.Clone(criteria), func(c criterion) bool { _, done := answers[c.ID]; return done })
		if len(open) == 0 {
			break
		}
		response, err := j.meter.ask(ctx, e.verdictPrompt(wording, open, again))
		if err != nil {
			return answers, err
		}
		given := reply.Verdicts(response.Text, ids(open))
		for _, c := range open {
			if answer := given[c.ID]; !response.Truncated && c.decidedBy(answer) {
				answers[c.ID] = answer
				encoded, _ := json.Marshal(answer)
				err := j.cache.SaveVerdict(e.cacheKey(model, wording, c), string(encoded))
				if err == nil && wording == secondOpinion && c.judged(answer, e.text).Verdict != objectives.Met {
					err = j.cache.SaveVerdict(e.dissentKey(model, c), string(encoded))
				}
				if err != nil {
					return answers, err
				}
			}
		}
	}
	return answers, nil
}

func ids(criteria []criterion) []string {
	var all []string
	for _, c := range criteria {
		all = append(all, c.ID)
	}
	return all
}

func (c criterion) decidedBy(answer reply.Verdict) bool {
	if c.MinScore > 0 {
		return answer.Score > 0
	}
	return answer.Verdict != ""
}

// judged turns the judge's answer into a result. Its quote, when it is really in the text, gives the place.
func (c criterion) judged(answer reply.Verdict, judgedText string) objectives.Result {
	r := c.result(objectives.Verdict(answer.Verdict), text.OneLine(answer.Reason, 400))
	// The reply's form forces a score even from a judge that cannot tell.
	if c.MinScore > 0 && r.Verdict != objectives.Unknown {
		r.Score, r.Verdict = answer.Score, objectives.Unmet
		if r.Score >= c.MinScore {
			r.Verdict = objectives.Met
		}
	}
	quote := strings.TrimSpace(answer.Quote)
	if before, _, found := strings.Cut(judgedText, quote); found && quote != "" && r.Verdict != objectives.Met {
		r.Findings = []objectives.Finding{{Line: 1 + strings.Count(before, "\n"), Message: r.Reason}}
	}
	return r
}

// A preference is the judge's word on a candidate beside the best text.
type preference struct {
	Better string
	Kept   bool
	Reason string
}

// prefer asks which of two texts is better by an `improve` criterion. An unreadable answer prefers neither.
// The edits turn the other files that go with the first text into those that go with the second.
func (j judge) prefer(ctx context.Context, c criterion, e subject, a, b string, others []tree.Edit) (preference, error) {
	model, err := j.meter.model.Name(ctx, Judge)
	if err != nil {
		return preference{}, err
	}
	var p preference
	asked := e.preferencePrompt(c, a, b, others, false)
	key := digest(model, asked.System, asked.User, a, b)
	if saved, found, err := j.cache.Verdict(key); err != nil || found && json.Unmarshal([]byte(saved), &p) == nil {
		return p, err
	}
	for _, again := range []bool{false, true} {
		response, err := j.meter.ask(ctx, e.preferencePrompt(c, a, b, others, again))
		if err != nil {
			return preference{}, err
		}
		if better, kept, reason, ok := reply.Preference(response.Text); ok && !response.Truncated {
			p = preference{better, kept, text.OneLine(reason, 400)}
			encoded, _ := json.Marshal(p)
			return p, j.cache.SaveVerdict(key, string(encoded))
		}
	}
	return preference{Reason: "the judge gave no readable preference"}, nil
}

// cacheKey covers all that the judge would be shown if it were asked about the criterion alone. Times and the like in
// a check's output are masked, or every run of the check would buy a second roll.
func (e subject) cacheKey(model, wording string, c criterion) string {
	page := e.page()
	page.Asked = []criterion{c}
	page.Failing = slices.DeleteFunc(page.Failing, func(f failure) bool { return f.Judged })
	for i, f := range page.Failing {
		page.Failing[i].Reason, page.Failing[i].Output = evidence.Steady(f.Reason), evidence.Steady(f.Output)
	}
	prompt := render(Judge, wording, page, 0)
	return digest(model, prompt.System, prompt.User, e.text, e.others)
}

// dissentKey finds a refused confirmation again from the text alone, outside the run that showed the judge its diff.
func (e subject) dissentKey(model string, c criterion) string {
	o := c.objective
	// Concat makes every empty list nil, however its caller spelled it.
	return digest(model, "dissent", e.brief.File, e.text, c.ID, c.Text, c.MinScore,
		o.Description, o.Guidance, slices.Concat(e.brief.Notes), slices.Concat(e.context), e.page().Passing, slices.Concat(e.others))
}

func digest(parts ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(parts) // Plain data into a hash cannot fail.
	return fmt.Sprintf("%x", hash.Sum(nil))
}
