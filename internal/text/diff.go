package text

import (
	"sort"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A Hunk replaces the old lines from Start up to End, counted from 0, with New.
type Hunk struct {
	Start, End int
	New        []string
	// NewStart is where New begins among the later text's lines, counted from 0.
	NewStart int
}

// Diff returns the hunks that turn before into after, in order and with at
// least one untouched line between any two. A hunk that could sit in several
// places joins its neighbour if it can, and otherwise takes the last place.
func Diff(before, after string) []Hunk {
	if before == after {
		return nil
	}
	a, b := Lines(before), Lines(after)
	var hunks []Hunk
	for _, g := range settle(a, b, gaps(align(a, b), len(a), len(b))) {
		hunks = append(hunks, Hunk{g.Start, g.End, b[g.ReplStart:g.ReplEnd:g.ReplEnd], g.ReplStart})
	}
	return hunks
}

func apply(lines []string, hunks []Hunk) string {
	var out []string
	next := 0
	for _, h := range hunks {
		out = append(append(out, lines[next:h.Start]...), h.New...)
		next = h.End
	}
	return strings.Join(append(out, lines[next:]...), "")
}

// Unified returns a patch for the named file that git apply accepts, or "" if
// the texts are equal.
func Unified(name, before, after string) string {
	offsets := []int{0}
	for line := range strings.Lines(before) {
		offsets = append(offsets, offsets[len(offsets)-1]+len(line))
	}
	var edits []udiff.Edit
	for _, h := range Diff(before, after) {
		edits = append(edits, udiff.Edit{Start: offsets[h.Start], End: offsets[h.End], New: strings.Join(h.New, "")})
	}
	// The only error is for edits that overlap or leave the text; hunks do neither.
	patch, _ := udiff.ToUnified(patchLabel("a/"+name), patchLabel("b/"+name), before, edits, udiff.DefaultContextLines)
	return patch
}

// WholeFilePatch returns a patch that git apply accepts, and that adds or deletes the named file with that content.
func WholeFilePatch(name, content string, deletes bool) string {
	older, newer := patchLabel("a/"+name), patchLabel("b/"+name)
	// Only git's own header can stand for an empty file, which has no lines to show.
	header := GitHeader(name)
	if deletes {
		return header + "deleted file mode 100644\n" + strings.Replace(Unified(name, content, ""), "+++ "+newer, "+++ /dev/null", 1)
	}
	return header + "new file mode 100644\n" + strings.Replace(Unified(name, "", content), "--- "+older, "--- /dev/null", 1)
}

// GitHeader returns the line with which git starts the patch of the named file.
func GitHeader(name string) string {
	return "diff --git " + strings.TrimSuffix(patchLabel("a/"+name), "\t") + " " + strings.TrimSuffix(patchLabel("b/"+name), "\t") + "\n"
}

// patchLabel writes a path as git does, so that patch(1) reads it too.
func patchLabel(path string) string {
	switch {
	case strings.ContainsAny(path, "\"\\\t\r\n"):
		return strconv.Quote(path)
	case strings.Contains(path, " "):
		return path + "\t"
	}
	return path
}

// LineMap returns a function from a line of before to its line in after, both
// counted from 1. A changed or deleted line maps to the nearest line of its
// hunk, and every result is a line of after (1 if it is empty).
func LineMap(before, after string) func(line int) int {
	hunks := Diff(terminated(before), terminated(after))
	shifts := make([]int, len(hunks)+1) // lines gained ahead of each hunk
	for i, h := range hunks {
		shifts[i+1] = shifts[i] + len(h.New) - (h.End - h.Start)
	}
	lastBefore, lastAfter := strings.Count(terminated(before), "\n"), strings.Count(terminated(after), "\n")
	return func(line int) int {
		at := max(min(line, lastBefore+1), 1) - 1
		i := sort.Search(len(hunks), func(i int) bool { return hunks[i].End > at })
		if i < len(hunks) {
			at = min(at, hunks[i].Start+max(len(hunks[i].New)-1, 0))
		}
		return max(min(at+shifts[i]+1, lastAfter), 1)
	}
}
