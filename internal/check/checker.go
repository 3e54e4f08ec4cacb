package check

import (
	"context"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// contextBytes caps the read-only files in a prompt, at about 4,000 tokens.
const contextBytes = 12_000

// syntaxError is not valid at the end of a file in any programming or data language. It is appended, and does not replace
// the text, so that build tags at the head of the file still hold.
const syntaxError = "\n)]}\x01 ( \"'@\n"

// A Checker checks versions of one file in one session. It is the [agent.Checker] of a run.
type Checker struct {
	*Session
	File string
	// Saved is the file as the user saves it. Commands see every version with its line endings and BOM.
	Saved string
	// Edited returns the buffers that the user has edited, for a prompt that is made before any snapshot. It may be nil.
	Edited func() tree.Change
	// Header, when set, is put at the head of every candidate.
	Header string
}

// Check implements [agent.Checker]. On the starting text, a command whose program is missing is an error.
func (k *Checker) Check(ctx context.Context, objs []objectives.Objective, clean string, start []objectives.Result) ([]objectives.Result, error) {
	return k.check(ctx, objs, clean, start == nil, func(r objectives.Result) *objectives.Result {
		if start == nil {
			return &r
		}
		if i := slices.IndexFunc(start, func(s objectives.Result) bool { return s.ID == r.ID }); i >= 0 {
			return &start[i]
		}
		return &objectives.Result{}
	})
}

// CheckAlone checks a text outside a run, where a measure's share has no starting value to refer to.
func (k *Checker) CheckAlone(ctx context.Context, objs []objectives.Objective, clean string) ([]objectives.Result, error) {
	if err := k.findPrograms(ctx, objs, k.File); err != nil {
		return nil, err
	}
	return k.check(ctx, objs, clean, true, noStart)
}

func noStart(objectives.Result) *objectives.Result { return nil }

func (k *Checker) check(ctx context.Context, objs []objectives.Objective, clean string, isUsers bool, startOf func(objectives.Result) *objectives.Result) ([]objectives.Result, error) {
	if ReadsProject(objs) {
		if err := k.hold(ctx); err != nil {
			return nil, err
		}
	}
	asked := Questions(objs, k.File)
	trial, results := k.Try(k.change(clean), asked), []objectives.Result{}
	for _, q := range asked {
		if q.Text = clean; Inspects(q.Criterion.Kind) {
			results = append(results, k.Inspect(q))
			continue
		}
		whole, err := trial.Run(ctx, q)
		if err == nil && isUsers {
			err = Missing(q, whole)
		}
		if err != nil {
			return nil, err
		}
		r := Divide(Against(*q.Criterion, whole, startOf(whole)))(k.File)
		r.Findings = firstOwn(r.Findings)
		results = append(results, r)
	}
	return results, nil
}

// firstOwn cuts a long list of findings short, and keeps those in the checked file ahead of the others.
func firstOwn(all []objectives.Finding) []objectives.Finding {
	if len(all) > maxFindings {
		slices.SortStableFunc(all, func(a, b objectives.Finding) int { return min(len(a.File), 1) - min(len(b.File), 1) })
	}
	return slices.Clone(all[:min(len(all), maxFindings)])
}

// Fix implements [agent.Checker]. A fixer that crashes or empties the file changes nothing: the checks will say what is wrong.
func (k *Checker) Fix(ctx context.Context, objs []objectives.Objective, clean string) (string, error) {
	clean = headed(k.Header, clean)
	for _, o := range objs {
		for _, script := range o.Fix {
			fixer := command(&o, script, k.File)
			fixer.ReadBack = true
			outcome, err := k.run(ctx, k.change(clean), fixer)
			if err != nil {
				return "", err
			}
			// Linters that fix what they can still exit 1 for the rest.
			if !outcome.TimedOut && outcome.ExitCode <= 1 && strings.TrimSpace(outcome.Text) != "" && text.Validate(outcome.Text) == nil {
				clean = text.Clean(text.SavedLike(k.Saved, text.Clean(outcome.Text)))
			}
		}
	}
	return clean, nil
}

func headed(header, body string) string {
	if strings.Contains(body, strings.TrimSpace(header)) {
		return body
	}
	header = strings.TrimRight(header, "\n") + "\n"
	if first, rest, _ := strings.Cut(body, "\n"); strings.HasPrefix(first, "#!") || strings.HasPrefix(first, "<?") {
		return first + "\n" + header + rest
	}
	return header + body
}

// Blind implements [agent.Checker].
func (k *Checker) Blind(ctx context.Context, o objectives.Objective, c objectives.Criterion, clean string) (bool, error) {
	c.Repeat = 1
	o.Criteria = []objectives.Criterion{c}
	results, err := k.check(ctx, []objectives.Objective{o}, clean+syntaxError, false, noStart)
	if err != nil {
		return false, err
	}
	// With no starting value a share is skipped, and so has not been shown to fail.
	return results[0].Verdict == objectives.Met || results[0].Verdict == objectives.Skipped, nil
}

// Context implements [agent.Checker].
func (k *Checker) Context(objs []objectives.Objective, results []objectives.Result) []agent.Source {
	var named []string
	for _, q := range Questions(objs, k.File) {
		explains := kinds[q.Criterion.Kind].explains
		for _, r := range results {
			if r.ID == q.Criterion.ID && r.Verdict != objectives.Met && !q.Criterion.Hidden && explains != nil {
				named = append(named, explains(q, r)...)
			}
		}
	}
	edited := k.edited
	if k.held == nil && k.Edited != nil {
		edited = k.Edited()
	}
	buffers := map[string]string{}
	for name, buffer := range edited {
		buffers[name] = buffer.Content
	}
	var sources []agent.Source
	for _, source := range (workspace.File{Root: k.Root, Path: k.File}).Context(objs, named, buffers, contextBytes) {
		if !edited[source.Path].Deleted && !HoldsKey(source.Text, k.Secrets) {
			sources = append(sources, agent.Source(source))
		}
	}
	return sources
}

func (k *Checker) change(clean string) tree.Change {
	return tree.Change{k.File: {Content: text.SavedLike(k.Saved, clean)}}
}
