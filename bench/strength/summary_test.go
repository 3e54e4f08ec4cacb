package main

import (
	"testing"
	"time"
)

func TestOnlyClearScoresCountTowardsAgreement(t *testing.T) {
	of := func(caught, survived int) score {
		return score{Caught: caught, Survived: survived, CPU: 4 * time.Second}
	}
	got := row("x", []pair{
		{ours: score{Caught: 8, Survived: 2, Unbuilt: 10}, theirs: of(100, 0)},
		{ours: of(9, 1), theirs: of(64, 36)},
		{ours: of(0, 10), theirs: of(95, 5)},
		{ours: of(0, 10), theirs: of(65, 35)},
	})
	if want := "| x | 1 of 2 | 12 s to 16 s: 0.75 | 40 of 50 (80%) |\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAShareSoFarIsNoScore(t *testing.T) {
	const reason = "the tests catch 1 of 3 planted faults (33%), wanted 80%; 2 more did not build"
	if got, err := readReason("unmet", reason); err != nil || got != (score{Caught: 1, Survived: 2, Unbuilt: 2}) {
		t.Errorf("got %#v, %v", got, err)
	}
	if _, err := readReason("unknown", reason+"; the time ran out"); err == nil {
		t.Error("an unknown verdict was scored")
	}
}
