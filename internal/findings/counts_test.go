package findings

import (
	"slices"
	"strings"
	"testing"

	"goal-lsp/internal/evidence"
)

func TestATestCountsOnceHoweverManyOfItsPartsFail(t *testing.T) {
	all := captures(t)
	both := all["pytest-counted-twice"]
	output, report := both, both
	output.reports, report.output = nil, ""
	for name, c := range map[string]struct {
		execution
		want evidence.Counts
	}{
		"unittest":        {all["unittest-subtests"], evidence.Counts{Passed: 1, Failed: 2}},
		"pytest":          {both, evidence.Counts{Passed: 2, Failed: 9}},
		"pytest's output": {output, evidence.Counts{Passed: 2, Failed: 9}},
		"pytest's report": {report, evidence.Counts{Passed: 2, Failed: 9}},
	} {
		if r := c.read(); !r.Complete || *r.Counts != c.want {
			t.Errorf("%s: want %v, got:\n%s", name, c.want, render(r))
		}
	}
}

func TestNodeTestsOfOneNameAreToldApartByTheirSuites(t *testing.T) {
	var names []string
	for _, f := range captures(t)["node-spec-namesakes"].read().Findings {
		names = append(names, f.Test.Name)
	}
	if want := []string{"o > i > w", "p > w"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestAGoogleTestProgramIsNotChargedWithTheFailuresOfTheOneBefore(t *testing.T) {
	all := captures(t)
	// A program with a main of its own does not print the first line.
	_, passing, _ := strings.Cut(all["gtest-pass"].output, "\n")
	both := execution{script: "./a; ./b", output: all["gtest-fail"].output + passing, exit: 1}
	if r := both.read(); *r.Counts != (evidence.Counts{Passed: 6, Failed: 2}) {
		t.Errorf("got:\n%s", render(r))
	}
}

func TestAFailedHookIsNoTest(t *testing.T) {
	if r := captures(t)["mocha-hook"].read(); len(r.Findings) != 1 || *r.Counts != (evidence.Counts{Passed: 1}) {
		t.Errorf("got:\n%s", render(r))
	}
}

func TestAClassThatWasNotSetUpRanNoTest(t *testing.T) {
	if r := captures(t)["unittest-setup"].read(); r.Unbuilt || !slices.Equal(r.Unloaded, []string{"test_new.T"}) {
		t.Errorf("got:\n%s", render(r))
	}
}
