package batch

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"goal-lsp/internal/check"
	"goal-lsp/internal/locate"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

// outputBytes bounds the output that an objection quotes.
const outputBytes = 2000

// Combine lays results over one another. It reports false if two of them change the same lines.
func Combine(results []*Result) (before, after tree.Change, ok bool) {
	before, after, ok = tree.Change{}, tree.Change{}, true
	for _, result := range results {
		maps.Copy(before, result.Before)
		for file, becomes := range result.After {
			if earlier, shared := after[file]; shared {
				var merged bool
				becomes, merged = tree.Merge(before[file], earlier, becomes)
				ok = ok && merged
			}
			after[file] = becomes
		}
	}
	return before, after, ok
}

// object returns the first objection of each command to the results, among the questions that are wanted.
func (r Referee) object(ctx context.Context, results []*Result, wanted func(key string) bool) (found []Objection, err error) {
	before, after, _ := Combine(results)
	w := whole{r, before, after, after.SavedLike(r.Starts.Engine.Open().Saved), verdict.Between("", tree.Edits(before, after))}

	// Asks that share an invocation share a trial, and with it the command's executions.
	groups := map[string][]Ask{}
	var questions []check.Question
	for _, result := range append(slices.Clip(results), &Result{Asks: r.guards}) {
		for _, ask := range result.Asks {
			if !wanted(keyOf(ask.Question)) || after[ask.File].Deleted && !IsShared(*ask.Criterion) {
				continue
			}
			invocation := ""
			if ask.Criterion.Kind.IsCommand() {
				invocation = ask.Invocation()
			}
			groups[invocation], questions = append(groups[invocation], ask), append(questions, ask.Question)
		}
	}
	order := slices.Sorted(maps.Keys(groups))
	objections := make([]*Objection, len(order))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobsFor(questions, r.Jobs))
	for i, invocation := range order {
		group.Go(func() (err error) {
			objections[i], err = w.object(ctx, groups[invocation])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, objection := range objections {
		if objection != nil {
			found = append(found, *objection)
		}
	}
	return found, nil
}

// A whole is some results laid together.
type whole struct {
	Referee
	// before and after are clean, and saved is after as the user would save it.
	before, after, saved tree.Change
	change               verdict.Change
}

func (w whole) object(ctx context.Context, asks []Ask) (*Objection, error) {
	var questions []check.Question
	for _, ask := range asks {
		questions = append(questions, ask.Question)
	}
	session := w.Starts.Engine.Open()
	defer w.Starts.close(session)
	trial := session.Try(w.saved, questions)
	answers := map[string]*answer{}
	for _, ask := range asks {
		a, known := answers[keyOf(ask.Question)]
		var why string
		if !known {
			now, worse, err := w.compare(ctx, trial, ask.Question)
			if err != nil {
				return nil, err
			}
			a, why = newAnswer(now), worse
			answers[keyOf(ask.Question)] = a
		}
		if why == "" && ask.MustPass && a.whole.Verdict != objectives.Met && (ask.Whole || a.on(ask.File).Verdict != objectives.Met) {
			why = ask.Criterion.ID + " is no longer met"
		}
		if why == "" {
			continue
		}
		objection := &Objection{Ask: ask, Why: text.OneLine(strings.TrimSuffix(why, "."), 400)}
		if !ask.Criterion.Hidden {
			objection.Output = strings.TrimSpace(locate.Digest(a.whole.Output, a.whole.Evidence, outputBytes))
		}
		return objection, nil
	}
	return nil, nil
}

// compare returns a criterion's result on the whole, and why that is worse than the start's or leaves a doubt.
func (w whole) compare(ctx context.Context, trial *check.Trial, q check.Question) (now objectives.Result, why string, err error) {
	c, change := *q.Criterion, w.change
	var was objectives.Result
	if check.Inspects(c.Kind) {
		earlier := q
		earlier.Text, q.Text, change = w.before[q.File].Content, w.after[q.File].Content, change.For(q.File)
		was, now = w.Starts.Engine.Inspect(earlier), w.Starts.Engine.Inspect(q)
	} else {
		if now, err = trial.Run(ctx, q); err != nil {
			return now, "", err
		}
		// The file's own run has compared such a pass with the start.
		if !IsShared(c) && now.Verdict == objectives.Met && !now.Blind && now.Value == nil {
			return now, "", nil
		}
		start, err := w.Starts.first(ctx, q)
		if err != nil {
			return now, "", err
		}
		if was = start.whole; was.TimedOut && now.TimedOut {
			return now, "", fmt.Errorf("%s times out with the results and without them, so they cannot be checked: raise its `timeout`", c.ID)
		}
		was, now = check.Against(c, was, &was), check.Against(c, now, &was)
	}
	if compared := verdict.Compare(c, was, now, change); compared.Answer == verdict.Worse || compared.Answer.IsUnclear() {
		return now, c.ID + " " + compared.String(), nil
	}
	if doubts := verdict.Doubts(c, was, now, change); len(doubts) > 0 {
		return now, doubts[0], nil
	}
	return now, "", nil
}
