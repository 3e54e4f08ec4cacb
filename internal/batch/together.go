package batch

import (
	"context"
	"fmt"
	"slices"

	"goal-lsp/internal/check"
	"goal-lsp/internal/tree"
)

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

	// guards are asked of any set of results, since one result can break a command that only another answers for.
	guards []Ask
}

// Sift returns the fresh results that do not hold together with those that are already accepted, each with the reason.
// The rest have been seen to pass as a whole. Where nothing objects, each command runs once.
func (r Referee) Sift(ctx context.Context, accepted, fresh []*Result) (map[*Result]Objection, error) {
	kept, rejected := fresh, map[*Result]Objection{}
	r.guards = sharedAsks(slices.Concat(accepted, fresh))
	// passed holds the questions that are known to pass on what is kept.
	passed := map[string]bool{}
	for len(kept) > 0 {
		objections, err := r.object(ctx, slices.Concat(accepted, kept), func(key string) bool { return !passed[key] })
		if len(objections) == 0 || err != nil {
			return rejected, err
		}
		for _, objection := range objections {
			before := len(kept)
			if kept, err = r.bisect(ctx, objection, accepted, kept, rejected); err != nil {
				return nil, err
			}
			if len(kept) < before {
				clear(passed)
			}
			passed[keyOf(objection.Question)] = true
		}
	}
	return rejected, nil
}

// sharedAsks lists each shared command that any of the results answers for.
func sharedAsks(results []*Result) (asks []Ask) {
	known := map[string]bool{}
	for _, result := range results {
		for _, ask := range result.Asks {
			if IsShared(*ask.Criterion) && !known[keyOf(ask.Question)] {
				known[keyOf(ask.Question)], asks = true, append(asks, Ask{Question: ask.Question})
			}
		}
	}
	return asks
}

// bisect returns as much of the group as the objection's criterion lets pass, and adds the rest to rejected.
func (r Referee) bisect(ctx context.Context, to Objection, accepted, group []*Result, rejected map[*Result]Objection) ([]*Result, error) {
	if len(group) == 0 {
		return nil, nil
	}
	asked := keyOf(to.Question)
	s := sieve{rejected: rejected, object: func(set []*Result) (*Objection, error) {
		objections, err := r.object(ctx, set, func(key string) bool { return key == asked })
		if len(objections) == 0 {
			return nil, err
		}
		return &objections[0], nil
	}}
	if IsShared(*to.Criterion) {
		if err := s.requireSteady(accepted); err != nil {
			return nil, err
		}
	}
	all, err := s.halve(accepted, group)
	if err != nil {
		return nil, err
	}
	return all[len(accepted):], nil
}

// A sieve bisects a group of results to which one criterion has objected.
type sieve struct {
	object   func([]*Result) (*Objection, error)
	rejected map[*Result]Objection
}

// requireSteady returns an error if the criterion objects twice with none of the group. It would blame every result,
// at the price of two executions and a second run for each.
func (s sieve) requireSteady(accepted []*Result) error {
	objection, err := s.object(accepted)
	if objection != nil {
		objection, err = s.object(accepted)
	}
	if objection == nil {
		return err
	}
	return fmt.Errorf("the results cannot be checked together, since even without them %s", objection.Why)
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
