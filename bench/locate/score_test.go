package main

import (
	"slices"
	"testing"
)

func TestTouchedLines(t *testing.T) {
	diff := "@@ -3 +3 @@ a\n-x\n+y\n@@ -10,2 +10,0 @@\n-x\n-y\n@@ -20,0 +19 @@\n+@@ -1 +1 @@\n"
	if got, want := touchedLines(diff), []int{3, 10, 11, 20, 21}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestALineIsShownOnlyInItsOwnPlace(t *testing.T) {
	first := "func first(values []int, more []int, yetMore []int) error {\n\treturn nil\n}\n"
	text := first + "func second(values []int, more []int, yetMore []int) error {\n\treturn nil\n}\n"
	for line, want := range []bool{false, true, true, true, false, false, false, false} {
		if got := showsLine("a.go\n"+first+"[more]\n", text, line); got != want {
			t.Errorf("line %d: got %t", line, got)
		}
	}
}

func TestRankCountsWholePathsOfSourceFiles(t *testing.T) {
	files := []string{"README.md", "a.go", "a_test.go", "flag.go", "goflag.go"}
	named := namedIn("./a_test.go:3 failed. See README.md, goflag.go and a.go. Then goflag.go", files)
	f := fix{repository: repository{language: golang("")}, sources: []string{"a.go", "goflag.go"}}
	if got := f.rankOfLast(named); got != 2 {
		t.Errorf("the rank is %d in %v", got, named)
	}
	if f.sources = []string{"a.go", "flag.go"}; f.rankOfLast(named) != 0 {
		t.Errorf("flag.go counts as named in %v", named)
	}
}
