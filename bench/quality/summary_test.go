package main

import "testing"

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
