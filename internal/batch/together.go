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

// A Result is the change that one run found.
type Result struct {
	// Before and After hold its clean files, in the snapshot and with the change.
	Before, After tree.Change
	// Asks are the criteria that it answers for: those of every file that it touches, and its own goals.
	Asks []Ask
}

// An Ask is one criterion on one file.
type Ask struct {
	check.Question
	// MustPass means that the run met it. Any other need only be no worse than at the start.
	MustPass bool
	// Whole means that a pass for this file alone will not do.
	Whole bool
}

// An Objection is why some results do not hold together.
type Objection struct {
	Ask
	// Why is a sentence that starts with the criterion's id.
	Why string
	// Output is the gist of what a command printed, unless it is hidden.
	Output string
}

// A Referee checks results together, on the snapshot that each was found on alone.
type Referee struct {
	Starts *Starts
	Jobs   int
}

// Sift returns the results that hold together with those that are already accepted, and why each other does not.
// What it keeps has been seen to pass as a whole. Where nothing objects, each command runs once.
func (r Referee) Sift(ctx context.Context, accepted, fresh []*Result) (kept []*Result, rejected map[*Result]Objection, err error) {
	kept, rejected = fresh, map[*Result]Objection{}
	// passed holds the questions that are known to pass on what is kept.
	passed := map[string]bool{}
	for len(kept) > 0 {
		objection, err := r.object(ctx, slices.Concat(accepted, kept), func(key string) bool { return !passed[key] })
		if objection == nil || err != nil {
			return kept, rejected, err
		}
		asked, before := keyOf(objection.Question), len(kept)
		s := sieve{rejected: rejected, object: func(set []*Result) (*Objection, error) {
			return r.object(ctx, set, func(key string) bool { return key == asked })
		}}
		all, err := s.halve(accepted, kept)
		if err != nil {
			return nil, nil, err
		}
		if kept = all[len(accepted):]; len(kept) < before {
			clear(passed)
		}
		passed[asked] = true
	}
	return nil, rejected, nil
}

// A sieve bisects a group of results to which one criterion has objected.
type sieve struct {
	object   func([]*Result) (*Objection, error)
	rejected map[*Result]Objection
}

// halve returns accepted, followed by as much of the group as passes with it. A group of one gets a second try, in case
// the objection was bad luck.
func (s sieve) halve(accepted, group []*Result) (all []*Result, err error) {
	all = accepted
	for half := range slices.Chunk(group, (len(group)+1)/2) {
		objection, err := s.object(slices.Concat(all, half))
		switch {
		case err != nil:
		case objection == nil:
			all = slices.Concat(all, half)
		case len(half) == 1:
			s.rejected[half[0]] = *objection
		default:
			all, err = s.halve(all, half)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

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

// object returns the first objection to the results among the questions that are wanted, or nil.
func (r Referee) object(ctx context.Context, results []*Result, wanted func(key string) bool) (*Objection, error) {
	before, after, _ := Combine(results)
	w := whole{r, before, after, after.SavedLike(r.Starts.Engine.Open().Saved), verdict.Between("", tree.Edits(before, after))}

	// Asks that share an invocation share a trial, and with it the command's executions.
	groups := map[string][]Ask{}
	var questions []check.Question
	for _, result := range results {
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
	err := group.Wait()
	if i := slices.IndexFunc(objections, func(o *Objection) bool { return o != nil }); i >= 0 && err == nil {
		return objections[i], nil
	}
	return nil, err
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
	// An answer is one result as a whole, which the asks of many files may share.
	type answer struct {
		now  objectives.Result
		part func(file string) objectives.Result
	}
	answers := map[string]answer{}
	for _, ask := range asks {
		a, known := answers[keyOf(ask.Question)]
		var why string
		if !known {
			var err error
			if a.now, why, err = w.compare(ctx, trial, ask.Question); err != nil {
				return nil, err
			}
			a.part = check.Divide(a.now)
			answers[keyOf(ask.Question)] = a
		}
		if why == "" && ask.MustPass && a.now.Verdict != objectives.Met && (ask.Whole || a.part(ask.File).Verdict != objectives.Met) {
			why = ask.Criterion.ID + " is no longer met"
		}
		if why == "" {
			continue
		}
		objection := &Objection{Ask: ask, Why: text.OneLine(strings.TrimSuffix(why, "."), 400)}
		if !ask.Criterion.Hidden {
			objection.Output = strings.TrimSpace(locate.Digest(a.now.Output, a.now.Evidence, outputBytes))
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
		if was, err = w.Starts.First(ctx, q); err == nil && was.TimedOut && now.TimedOut {
			err = fmt.Errorf("%s times out with the results and without them, so they cannot be checked: raise its `timeout`", c.ID)
		}
		if err != nil {
			return now, "", err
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
