package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"goal-lsp/objectives"
)

// In these tests a text is a line of words that say how it is to be checked and judged. For a criterion with the id x:
//
//	x       passes, and the judge finds it met
//	x:A,B   fails tests A and B; x:unbuilt does not build, x:slow times out, x:none passes with no test run
//	x=3     measures 3, or is scored 3; of two texts the judge prefers the one with the higher number
//	x?      is met by the first opinion alone, and x! by the second alone
//
// Any other criterion fails with no finding.
func said(text, id string) (rest string, found bool) {
	_, name, _ := strings.Cut(id, "/")
	for word := range strings.FieldsSeq(text) {
		if rest, ok := strings.CutPrefix(word, name); ok && (rest == "" || strings.ContainsAny(rest[:1], ":=?!")) {
			return rest, true
		}
	}
	return "", false
}

func numberIn(text, id string) int {
	rest, _ := said(text, id)
	n, _ := strconv.Atoi(strings.TrimPrefix(rest, "="))
	return n
}

func checked(c objectives.Criterion, text string) objectives.Result {
	r := objectives.Result{ID: c.ID, Kind: c.Kind, Verdict: objectives.Unmet, Reason: "reason-of-" + c.ID, Output: "output-of-" + c.ID}
	switch rest, found := said(text, c.ID); {
	case !found:
	case rest == "", rest == ":none":
		r.Verdict, r.Blind = objectives.Met, rest != ""
	case rest == ":unbuilt":
		r.Unbuilt = true
	case rest == ":slow":
		r.TimedOut = true
	case rest[0] == '=':
		r.Value = new(float64(numberIn(text, c.ID)))
		if *r.Value == c.Limit.Number || *r.Value > c.Limit.Number == c.AtLeast {
			r.Verdict = objectives.Met
		}
	default:
		for test := range strings.SplitSeq(rest[1:], ",") {
			r.Findings, r.TestsFailed = append(r.Findings, objectives.Finding{Message: "Test" + test, Key: test}), true
			r.Output += " Test" + test
		}
	}
	return r
}

// A world is the model, the checker, the cache and the listener of a run.
type world struct {
	brief         Brief
	start, resume string
	review        string
	// replies are the generator's, in order; the last is repeated. One line with no colon at its head is fenced as a file.
	replies []string
	// fixer is a pair of words: what the fixer finds, and what it leaves.
	fixer [2]string
	blind bool
	// intercept may answer a call in place of the model. Calls count from 1.
	intercept func(ctx context.Context, call int, p Prompt) (*Reply, error)
	// after hears each iteration.
	after      func(w *world, it Iteration) error
	checkFails func(text string) error
	judgeModel string

	cache   map[string]string
	prompts []Prompt
	calls   []string
	checks  []string
	heard   []Iteration
	stages  []string
	best    string
}

func objective(t interface{ Fatal(...any) }, path, source string) objectives.Objective {
	o, err := objectives.Parse(path, []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// pursue sets the brief from a personal objective and, if given, a guard named team.
func (w *world) pursue(t interface{ Fatal(...any) }, source, guard string) *world {
	o := objective(t, "", source)
	w.brief = Brief{File: "a.py", Pursued: []objectives.Objective{o}, Budget: o.Budget, Notes: w.brief.Notes}
	if guard != "" {
		w.brief.Guards = []objectives.Objective{objective(t, ".goals/team.yaml", guard)}
	}
	return w
}

func ended(line string) string {
	if line == "" {
		return ""
	}
	return line + "\n"
}

func (w *world) task() Task {
	if w.cache == nil {
		w.cache = map[string]string{}
	}
	return Task{
		Text: ended(w.start), Resume: ended(w.resume), Review: w.review, Brief: func() Brief { return w.brief },
		Model: w, Checker: w, Cache: w, Listener: w,
	}
}

func (w *world) run(t *testing.T) Report {
	t.Helper()
	report, err := Run(t.Context(), w.task())
	if (err != nil) != (report.Outcome == Failed) {
		t.Errorf("the outcome %s came with the error %v", report.Outcome, err)
	}
	return report
}

func (w *world) Name(_ context.Context, role Role) (string, error) {
	if role == Judge {
		return cmp.Or(w.judgeModel, "writer"), nil
	}
	return "writer", nil
}

// kindOf names a call: generate, review, judge, confirm or prefer.
func kindOf(p Prompt, brief Brief) string {
	switch {
	case p.Role == Generator:
		return "generate"
	case p.Role == Reviewer:
		return "review"
	case string(p.Schema) == preferenceSchema:
		return "prefer"
	case p.System == (subject{brief: brief}).verdictPrompt(secondOpinion, nil, false).System:
		return "confirm"
	}
	return "judge"
}

const (
	generatorWords = "trust-me-it-works"
	reviewerWords  = "the-reviewers-advice"
)

func (w *world) Complete(ctx context.Context, p Prompt) (Reply, error) {
	kind := kindOf(p, w.brief)
	w.prompts, w.calls = append(w.prompts, p), append(w.calls, kind)
	if w.intercept != nil {
		if reply, err := w.intercept(ctx, len(w.calls), p); reply != nil || err != nil {
			return *cmp.Or(reply, &Reply{}), err
		}
	}
	reply := Reply{PromptTokens: 100, CompletionTokens: 10}
	switch kind {
	case "generate":
		reply.Text = w.replies[0]
		if len(w.replies) > 1 {
			w.replies = w.replies[1:]
		}
		if raw, isRaw := strings.CutPrefix(reply.Text, ":"); isRaw {
			reply.Text = raw
		} else {
			reply.Text = generatorWords + "\n```\n" + reply.Text + "\n```"
		}
	case "review":
		reply.Text = reviewerWords
	case "prefer":
		reply.Text = w.prefer(p)
	default:
		reply.Text = w.verdicts(p, kind == "confirm")
	}
	return reply, nil
}

// filesIn returns the versions of a.py that the prompt quotes.
func filesIn(p Prompt) []string {
	files := strings.Split(p.User, "```py\n")[1:]
	for i := range files {
		files[i], _, _ = strings.Cut(files[i], "```")
	}
	return files
}

func (w *world) verdicts(p Prompt, second bool) string {
	text := filesIn(p)[0]
	var all []map[string]any
	for _, c := range w.brief.where(isJudge) {
		if !strings.Contains(string(p.Schema), strconv.Quote(c.ID)) {
			continue
		}
		verdict := "unmet"
		if rest, found := said(text, c.ID); found && (rest == "" || rest == "?" && !second || rest == "!" && second) {
			verdict = "met"
		}
		all = append(all, map[string]any{"id": c.ID, "verdict": verdict, "score": numberIn(text, c.ID), "reason": "opinion-on-" + c.ID, "quote": "quoted"})
	}
	encoded, _ := json.Marshal(map[string]any{"verdicts": all})
	return string(encoded)
}

func (w *world) prefer(p Prompt) string {
	id, files := w.brief.where(isImprove)[0].ID, filesIn(p)
	better := []string{"B", "tie", "A"}[1+cmp.Compare(numberIn(files[0], id), numberIn(files[1], id))]
	return fmt.Sprintf(`{"better":%q,"meaning_kept":%v}`, better, !strings.Contains(p.User, "garbled"))
}

func (w *world) Check(_ context.Context, objs []objectives.Objective, text string, _ []objectives.Result) ([]objectives.Result, error) {
	w.checks = append(w.checks, strings.TrimSpace(text))
	if w.checkFails != nil {
		if err := w.checkFails(text); err != nil {
			return nil, err
		}
	}
	var results []objectives.Result
	for _, c := range (Brief{Pursued: objs}).criteria() {
		switch {
		case isCommand(c):
			results = append(results, checked(c.Criterion, text))
		case !isJudged(c):
			results = append(results, c.Search(text))
		}
	}
	return results, nil
}

func (w *world) Fix(_ context.Context, _ []objectives.Objective, text string) (string, error) {
	return strings.ReplaceAll(text, w.fixer[0], w.fixer[1]), nil
}

func (w *world) Blind(context.Context, objectives.Objective, objectives.Criterion, string) (bool, error) {
	return w.blind, nil
}

func (w *world) Context([]objectives.Objective, []objectives.Result) []Source {
	return []Source{{"notes.md", "read-only-context"}}
}

func (w *world) Verdict(key string) (string, bool, error) {
	answer, found := w.cache[key]
	return answer, found, nil
}

func (w *world) SaveVerdict(key, answer string) error {
	w.cache[key] = answer
	return nil
}

func (w *world) Stage(p Progress) { w.stages = append(w.stages, p.String()) }

func (w *world) Iteration(it Iteration, _ Report, best string) error {
	w.heard, w.best = append(w.heard, it), strings.TrimSpace(best)
	if w.after != nil {
		return w.after(w, it)
	}
	return nil
}

// asked returns the whole text of each prompt of that kind.
func (w *world) asked(kind string) []string {
	var texts []string
	for i, p := range w.prompts {
		if w.calls[i] == kind {
			texts = append(texts, p.System+"\n"+p.User)
		}
	}
	return texts
}

// A story is one run and what must come of it.
type story struct {
	name, objective, guard string
	world
	// outcome is how "OUTCOME: reason" starts, and each of iterations how "DECISION: reason" does.
	outcome    string
	iterations []string
	delivers   string
	// spends lists the model calls by kind; "-" leaves them unchecked.
	spends string
	also   func(t *testing.T, w *world, r Report)
}

func tell(t *testing.T, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			w := s.pursue(t, s.objective, s.guard)
			r := w.run(t)
			if got := fmt.Sprintf("%s: %s", r.Outcome, r.Reason); !strings.HasPrefix(got, s.outcome) {
				t.Errorf("ended %q, want %q", got, s.outcome)
			}
			var got []string
			for _, it := range r.Iterations {
				got = append(got, fmt.Sprintf("%s: %s", it.Decision, it.Reason))
			}
			if !slices.EqualFunc(got, s.iterations, strings.HasPrefix) {
				t.Errorf("iterations are %q, want %q", got, s.iterations)
			}
			if w.best != s.delivers {
				t.Errorf("the best is %q, want %q", w.best, s.delivers)
			}
			if calls := strings.Join(w.calls, " "); s.spends != "-" && calls != s.spends || r.Usage.Calls != len(w.calls) {
				t.Errorf("charged %d calls for %q, want %q", r.Usage.Calls, calls, s.spends)
			}
			if s.also != nil && !t.Failed() {
				s.also(t, w, r)
			}
		})
	}
}

func contains(t *testing.T, what, text string, want bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != want {
			t.Errorf("%s: has %q is %v, want %v in:\n%s", what, part, !want, want, text)
		}
	}
}

func verdictIs(id string, want objectives.Verdict) func(*testing.T, *world, Report) {
	return func(t *testing.T, _ *world, r Report) {
		if got := find(r.Criteria, id); got.Verdict != want {
			t.Errorf("%s is %+v, want %s", id, got, want)
		}
	}
}

// Criteria for the stories. Each is an item of a YAML flow sequence.
const (
	tests   = "{id: t, run: the-tests}"
	lint    = "{id: u, run: the-linter}"
	opinion = "{id: j, judge: It reads well}"
)

// criteria makes an objective that may go on with further lines.
func criteria(items ...string) string { return "criteria: [" + strings.Join(items, ", ") + "]\n" }

func list(items ...string) []string { return items }
