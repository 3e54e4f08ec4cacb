package check

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// syntaxError is not valid at the end of a file in any programming or data language. It is appended, and does not replace
// the text, so that build tags at the head of the file still hold.
const syntaxError = "\n)]}\x01 ( \"'@\n"

// A Checker checks changes in one session. It is the [agent.Project] of a run, and takes clean texts.
type Checker struct {
	*Session
	// File is the file that the work started from, or "" if there is none.
	File string
	// Saved is that file as the user saves it. Commands see every version of a file with its line endings and BOM.
	Saved string
	// SavedOthers says the same of other files, for which the snapshot otherwise answers.
	SavedOthers tree.Change
	// Edited returns the buffers that the user has edited, for a prompt that is made before any snapshot. It may be nil.
	Edited func() tree.Change
	// Guarding returns the objectives of another file. It may be nil.
	Guarding func(file string) ([]objectives.Objective, error)
	// Header, when set, is put at the head of every version of File.
	Header string

	// The latest trials of the user's project and of a candidate answer for the other files that the candidate touches.
	usersTrials, candidateTrials []cleanTrial
}

// A cleanTrial is a trial, and the clean change that it was made from.
type cleanTrial struct {
	*Trial
	clean tree.Change
}

// Check implements [agent.Project]. With no start, a command whose program is missing is an error.
func (k *Checker) Check(ctx context.Context, file string, objs []objectives.Objective, change tree.Change, start []objectives.Result) ([]objectives.Result, error) {
	return k.check(ctx, file, objs, change, start == nil, func(r objectives.Result) *objectives.Result {
		if start == nil {
			return &r
		}
		if i := slices.IndexFunc(start, func(s objectives.Result) bool { return s.ID == r.ID }); i >= 0 {
			return &start[i]
		}
		return &objectives.Result{}
	})
}

// CheckAlone checks a text of File outside a run, where a measure's share has no starting value to refer to.
func (k *Checker) CheckAlone(ctx context.Context, objs []objectives.Objective, clean string) ([]objectives.Result, error) {
	if err := k.findPrograms(ctx, objs, k.File); err != nil {
		return nil, err
	}
	return k.check(ctx, k.File, objs, tree.Change{k.File: {Content: clean}}, true, noStart)
}

func noStart(objectives.Result) *objectives.Result { return nil }

// check takes "" for the file in a run that has none. A shared command then has to pass as a whole.
func (k *Checker) check(ctx context.Context, file string, objs []objectives.Objective, change tree.Change, isUsers bool, startOf func(objectives.Result) *objectives.Result) ([]objectives.Result, error) {
	subject, isOther := cmp.Or(file, k.File), file != "" && file != k.File
	if ReadsProject(objs) || isOther || len(change.Without(k.File)) > 0 {
		if err := k.hold(ctx); err != nil {
			return nil, err
		}
	}
	becomes, changed := change[subject]
	if !changed && subject != "" {
		becomes = k.saved(subject)
		becomes.Content = text.Clean(becomes.Content)
	}
	asked := Questions(objs, subject)
	trial, results := k.trial(change, asked, isUsers, isOther), []objectives.Result{}
	for _, q := range asked {
		switch c := q.Criterion; {
		case becomes.Deleted && (Inspects(c.Kind) || IsPerFile(*c) || RunsPerFolder(c.Text) && !trial.hasFolder(path.Dir(subject))):
			// A file that is yet to be added has run no tests, and so has none to lose.
			results = append(results, objectives.Result{ID: c.ID, Kind: c.Kind, Optional: c.Optional, Verdict: objectives.Met, Blind: isUsers, Reason: "there is no such file"})
		case Inspects(c.Kind):
			q.Text = becomes.Content
			results = append(results, k.Inspect(q))
		default:
			q.Text = becomes.Content
			whole, err := trial.Run(ctx, q)
			if err == nil && isUsers {
				err = Missing(q, whole)
			}
			if err != nil {
				return nil, err
			}
			whole.Evidence.Divisible = whole.Evidence.Divisible && file != ""
			r := Divide(Against(*c, whole, startOf(whole)))(subject)
			r.Findings = firstOwn(r.Findings)
			results = append(results, r)
		}
	}
	return results, nil
}

// trial starts a new one for the run's own objectives, since a repeat must really run. Another file's join it.
func (k *Checker) trial(change tree.Change, asked []Question, isUsers, joins bool) *Trial {
	latest := &k.candidateTrials
	if isUsers {
		latest = &k.usersTrials
	}
	i := slices.IndexFunc(*latest, func(t cleanTrial) bool { return maps.Equal(t.clean, change) })
	if !joins || i < 0 {
		// The one before stays, since a candidate is checked both with its new tests and without them.
		*latest, i = append([]cleanTrial{{k.Try(k.dress(change), nil), maps.Clone(change)}}, (*latest)[:min(len(*latest), 1)]...), 0
	}
	trial := (*latest)[i].Trial
	trial.questions = append(trial.questions, asked...)
	return trial
}

// firstOwn cuts a long list of findings short, and keeps those in the checked file ahead of the others.
func firstOwn(all []objectives.Finding) []objectives.Finding {
	if len(all) > maxFindings {
		slices.SortStableFunc(all, func(a, b objectives.Finding) int { return min(len(a.File), 1) - min(len(b.File), 1) })
	}
	return slices.Clone(all[:min(len(all), maxFindings)])
}

// Fix implements [agent.Project]. A fixer that crashes or empties the file changes nothing: the checks will say what is wrong.
func (k *Checker) Fix(ctx context.Context, file string, objs []objectives.Objective, change tree.Change) (string, error) {
	clean := change[file].Content
	if file == k.File {
		clean = headed(k.Header, clean)
	}
	for _, o := range objs {
		for _, script := range o.Fix {
			fixer := command(&o, script, file)
			fixer.ReadBack = true
			outcome, err := k.run(ctx, k.dress(change.Then(tree.Change{file: {Content: clean}})), fixer)
			if err != nil {
				return "", err
			}
			// Linters that fix what they can still exit 1 for the rest.
			if !outcome.TimedOut && outcome.ExitCode <= 1 && strings.TrimSpace(outcome.Text) != "" && text.Validate(outcome.Text) == nil {
				clean = text.Clean(text.SavedLike(k.saved(file).Content, text.Clean(outcome.Text)))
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

// Blind implements [agent.Project].
func (k *Checker) Blind(ctx context.Context, o objectives.Objective, c objectives.Criterion, change tree.Change, broken string) (bool, error) {
	c.Repeat = 1
	o.Criteria = []objectives.Criterion{c}
	change = change.Then(tree.Change{broken: {Content: change[broken].Content + syntaxError}})
	results, err := k.check(ctx, k.File, []objectives.Objective{o}, change, false, noStart)
	if err != nil {
		return false, err
	}
	// With no starting value a share is skipped, and so has not been shown to fail.
	return results[0].Verdict == objectives.Met || results[0].Verdict == objectives.Skipped, nil
}

// Guards implements [agent.Project].
func (k *Checker) Guards(file string) ([]objectives.Objective, error) {
	if k.Guarding == nil {
		return nil, nil
	}
	return k.Guarding(file)
}

// Original returns the clean text that the user has in a file.
func (k *Checker) Original(file string) tree.File {
	saved := k.saved(file)
	return tree.File{Content: text.Clean(saved.Content), Deleted: saved.Deleted}
}

func (k *Checker) saved(file string) tree.File {
	if saved, known := k.SavedOthers[file]; known {
		return saved
	}
	if file == k.File {
		return tree.File{Content: k.Saved}
	}
	return k.Session.Saved(file)
}

// dress gives each text of a change its file's line endings and BOM. File is always part of the result.
func (k *Checker) dress(change tree.Change) tree.Change {
	dressed := change.SavedLike(k.saved)
	if _, changed := dressed[k.File]; !changed && k.File != "" {
		dressed[k.File] = tree.File{Content: k.Saved}
	}
	return dressed
}
