package text

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func cost(hunks []Hunk) (lines int) {
	for _, h := range hunks {
		lines += h.End - h.Start + len(h.New)
	}
	return lines
}

func leastCost(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, line := range a {
		above := slices.Clone(row)
		for j := range b {
			if row[j+1] = max(row[j], above[j+1]); line == b[j] {
				row[j+1] = above[j] + 1
			}
		}
	}
	return len(a) + len(b) - 2*row[len(b)]
}

func TestDiffIsMinimalAndApplies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := cleanTexts.Draw(t, "before"), cleanTexts.Draw(t, "after")
		hunks := Diff(before, after)
		if got := apply(Lines(before), hunks); got != after {
			t.Fatalf("%v gives %q", hunks, got)
		}
		if got, want := cost(hunks), leastCost(Lines(before), Lines(after)); got != want {
			t.Fatalf("%v changes %d lines, want %d", hunks, got, want)
		}
		for i, h := range hunks {
			if i > 0 && h.Start <= hunks[i-1].End {
				t.Fatalf("hunks touch: %v", hunks)
			}
			if want := len(Lines(apply(Lines(before)[:h.Start], hunks[:i]))); h.NewStart != want {
				t.Fatalf("%v starts at line %d of the later text", h, want)
			}
		}
	})
}

func numbered(n int, line func(i int) string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(line(i))
	}
	return b.String()
}

type largeEdit struct {
	before, after string
	cost          int
}

// largeEdits change every 50th of n lines.
func largeEdits(n int) map[string]largeEdit {
	unique := func(i int) string { return fmt.Sprintf("line %d\n", i) }
	repeating := func(i int) string { return unique(i % 7) }
	edit := func(line, changed func(int) string, each int) largeEdit {
		return largeEdit{numbered(n, line), numbered(n, func(i int) string {
			if i%50 == 25 {
				return changed(i)
			}
			return line(i)
		}), n / 50 * each}
	}
	moved := edit(unique, func(int) string { return "" }, 1)
	lines := Lines(moved.after)
	moved.after, moved.cost = strings.Join(slices.Concat(lines[490:], lines[:490]), ""), moved.cost+2*490
	return map[string]largeEdit{
		"rewritten":           edit(unique, func(i int) string { return unique(-i) }, 2),
		"copied from afar":    edit(unique, func(i int) string { return unique((i + n/2 + 1) % n) }, 2),
		"deleted among alike": edit(repeating, func(int) string { return "" }, 1),
		"swapped among alike": edit(repeating, func(i int) string { return repeating(i + 3) }, 2),
		"a long block moved":  moved,
	}
}

func TestDiffStaysMinimalAfterHundredsOfChanges(t *testing.T) {
	for name, e := range largeEdits(20000) {
		hunks := Diff(e.before, e.after)
		if apply(Lines(e.before), hunks) != e.after || cost(hunks) != e.cost {
			t.Errorf("%s: %d lines changed, want %d", name, cost(hunks), e.cost)
		}
	}
}

func noise(seed uint64, lines, kinds int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	return numbered(lines, func(int) string { return fmt.Sprintln(random.IntN(kinds)) })
}

func TestDiffOfUnrelatedTextsApplies(t *testing.T) {
	for seed := range uint64(60) {
		kinds := 2 + int(seed*seed)/4
		before, after := noise(seed, 600, kinds), noise(seed+100, 100+15*int(seed), kinds)
		if apply(Lines(before), Diff(before, after)) != after {
			t.Errorf("seed %d: the hunks give another text", seed)
		}
	}
}

func BenchmarkDiffAtTheSizeLimit(b *testing.B) {
	edits := largeEdits(95000)
	edits["noise"] = largeEdit{before: noise(1, MaxBytes/2, 10), after: noise(2, MaxBytes/2, 10)}
	for name, e := range edits {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Diff(e.before, e.after)
			}
		})
	}
}

func TestUnified(t *testing.T) {
	want := "--- a/x.go\n+++ b/x.go\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n"
	if got := Unified("x.go", "a\nb\n", "a\nc\n"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Unified("x.go", "a\n", "a\n"); got != "" {
		t.Errorf("equal texts give %q", got)
	}
}

func TestGitAppliesUnified(t *testing.T) {
	scattered := largeEdits(1000)["deleted among alike"]
	files := map[string][2]string{
		"mon café.txt": {"a\nb", "a\nb\nc"},
		"crlf":         {bom + "a\r\nb\r\n", bom + "a\r\nc\r\n"},
		"filled":       {"", "a\n"},
		"emptied":      {"a\n", ""},
		"scattered":    {scattered.before, scattered.after},
	}
	for seed := range 100 {
		files[fmt.Sprint(seed)] = [2]string{cleanTexts.Example(seed), cleanTexts.Example(seed + 100)}
	}
	dir, patch := t.TempDir(), ""
	for name, f := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(f[0]), 0o600); err != nil {
			t.Fatal(err)
		}
		patch += Unified(name, f[0], f[1])
	}
	git := exec.CommandContext(t.Context(), "git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
	git.Dir, git.Stdin = dir, strings.NewReader(patch)
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, f := range files {
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != f[1] {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, f[1])
		}
	}
}

func TestLineMap(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []int // of lines 0, 1, 2 and so on
	}{
		{"a\nb\nc\n", "x\ny\na\nb\nc\n", []int{3, 3, 4, 5, 5}},
		{"a\nb\nc\nd\ne\n", "a\nx\ny\ne\n", []int{1, 1, 2, 3, 3, 4}},
		{"a\nb\nc\nd", "a\nd\n", []int{1, 1, 2, 2, 2}},
		{"a\nb\n", "a\n", []int{1, 1, 1}},
		{"a\nb\n", "", []int{1, 1, 1}},
	} {
		to := LineMap(c.before, c.after)
		for line, want := range c.want {
			if got := to(line); got != want {
				t.Errorf("%q to %q: line %d maps to %d, want %d", c.before, c.after, line, got, want)
			}
		}
	}
}
