package main

import (
	"fmt"
	"io"
	"math"
	"strings"

	"goal-lsp/bench/internal/humaneval"
)

// z is how many standard deviations a 95% interval reaches.
const z = 1.96

// summarise prints Markdown tables of whatever results the tasks have.
func summarise(w io.Writer, tasks []humaneval.Task, saved *results) {
	of := func(arm string) (found []result) {
		for _, task := range tasks {
			if r, done := saved.find(task.ID, arm); done {
				found = append(found, r)
			}
		}
		return found
	}
	fmt.Fprintln(w, "| Arm | Solved | Claimed done, but wrong | Left worse | Malformed replies | Tokens a task | goal-lsp wins, loses |\n|---|---|---|---|---|---|---|")
	for _, arm := range []string{oneShot, selfReview, resample, goalLSP} {
		all := of(arm)
		if len(all) == 0 {
			continue
		}
		var malformed, spent int
		for _, r := range all {
			malformed, spent = malformed+r.Malformed, spent+r.Transcript.tokens()
		}
		fmt.Fprintf(w, "| %s | %s | %s | %s | %d | %d | %s |\n", arm,
			share(all, func(r result) bool { return r.Solved }),
			share(all, func(r result) bool { return r.Claimed && !r.Solved }),
			share(all, func(r result) bool { return r.Worse }),
			malformed, spent/len(all), duel(all, saved))
	}
	buggy, fixed := of(judgeBuggy), of(judgeFixed)
	if len(buggy)+len(fixed) == 0 {
		return
	}
	unknown := func(r result) bool { return r.Malformed > 0 }
	fmt.Fprintf(w, "\n| Judge | Passes buggy code | Fails fixed code |\n|---|---|---|\n| One call | %s | %s |\n| With the confirmation | %s | %s |\n",
		share(buggy, func(r result) bool { return r.Unconfirmed }), share(fixed, func(r result) bool { return !r.Unconfirmed }),
		share(buggy, func(r result) bool { return r.Claimed }), share(fixed, func(r result) bool { return !r.Claimed }))
	fmt.Fprintf(w, "\nThe verdict was `unknown` on %s buggy and %s fixed files.\n", share(buggy, unknown), share(fixed, unknown))
}

// share gives a count with its 95% Wilson interval.
func share(all []result, counts func(result) bool) string {
	var hits float64
	for _, r := range all {
		if counts(r) {
			hits++
		}
	}
	n := float64(len(all))
	if n == 0 {
		return "not run"
	}
	centre, spread := (hits+z*z/2)/(n+z*z), z/(n+z*z)*math.Sqrt(hits*(n-hits)/n+z*z/4)
	return fmt.Sprintf("%.0f of %.0f (%.0f–%.0f%%)", hits, n, 100*max(0, centre-spread), 100*(centre+spread))
}

// duel lists the tasks that only goal-lsp solved and those that only its rival did, with the sign test's p and the range of its lead.
func duel(rival []result, saved *results) string {
	var wins, losses []string
	for _, theirs := range rival {
		_, number, _ := strings.Cut(theirs.Task, "/")
		switch ours, done := saved.find(theirs.Task, goalLSP); {
		case theirs.Arm == goalLSP:
			return ""
		case done && ours.Solved && !theirs.Solved:
			wins = append(wins, number)
		case done && !ours.Solved && theirs.Solved:
			losses = append(losses, number)
		}
	}
	low, high := lead(len(wins), len(losses), len(rival))
	return fmt.Sprintf("%d %v, %d %v; p = %.2f; ahead by %.0f to %.0f points",
		len(wins), wins, len(losses), losses, signTest(len(wins), len(losses)), 100*low, 100*high)
}

// lead is the 95% interval of the difference between two shares of the same tasks, by Agresti and Min's method.
func lead(wins, losses, tasks int) (low, high float64) {
	w, l, n := float64(wins)+0.5, float64(losses)+0.5, float64(tasks)+2
	centre, spread := (w-l)/n, z*math.Sqrt(w+l-(w-l)*(w-l)/n)/n
	return centre - spread, centre + spread
}

// signTest is the two-sided chance of a split at least this uneven between equals.
func signTest(wins, losses int) float64 {
	n, tail := wins+losses, 0.0
	for k, ways := 0, 1.0; k <= min(wins, losses); k++ {
		tail += ways
		ways *= float64(n-k) / float64(k+1)
	}
	return min(1, 2*tail/math.Pow(2, float64(n)))
}
