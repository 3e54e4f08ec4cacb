package main

import (
	"math"
	"testing"
)

func TestShareGivesWilsonsInterval(t *testing.T) {
	all := make([]result, 30)
	for i := range 6 {
		all[i].Solved = true
	}
	if got, want := share(all, func(r result) bool { return r.Solved }), "6 of 30 (10–37%)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSignTest(t *testing.T) {
	for split, want := range map[[2]int]float64{{0, 0}: 1, {2, 2}: 1, {5, 0}: 2.0 / 32, {1, 7}: 18.0 / 256} {
		if got := signTest(split[0], split[1]); got != want {
			t.Errorf("%v: got %v, want %v", split, got, want)
		}
	}
}

func TestLead(t *testing.T) {
	// By hand: 10.5 and 2.5 of 62 give 0.129, with a deviation of 0.0558.
	if low, high := lead(10, 2, 60); math.Abs(low-0.0197) > 0.001 || math.Abs(high-0.2384) > 0.001 {
		t.Errorf("the lead is %v to %v", low, high)
	}
}
