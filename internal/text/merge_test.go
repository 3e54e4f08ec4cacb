package text

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMerge(t *testing.T) {
	const conflict = "conflict"
	for _, c := range []struct{ name, base, ours, theirs, want string }{
		{"far apart", "a b c ", "A b c ", "a b C ", "A b C "},
		{"neighbours", "a b c ", "A b c ", "a B c ", "A B c "},
		{"typed above the fix", "a b ", "a B ", "a x b ", "a x B "},
		{"typed below the fix", "a b ", "A b ", "a x b ", "A x b "},
		{"appended with no final newline", "a b", "a B", "a b c", "a B c"},
		{"final newline added", "a b", "A b", "a b ", "A b "},
		{"one change in common", "a b c ", "A b c ", "A b C ", "A b C "},
		{"one insertion in common", "a b } } c ", "a b } } } c ", "A b } } } c z ", "A b } } } c z "},
		{"same line", "10 ", "110 ", "100 ", conflict},
		{"two insertions", "a b ", "a x b ", "a y b ", conflict},
		{"typed in a deleted block", "a b c d ", "a d ", "a b x c d ", conflict},
		{"edited a deleted line", "a b c ", "a c ", "a B c ", conflict},
		{"would repeat a line", "a b ", "a x b ", "a x B ", conflict},
		{"both wrote the file", "", "a ", "b ", conflict},
	} {
		lines := strings.NewReplacer(" ", "\n").Replace
		for _, sides := range [][2]string{{c.ours, c.theirs}, {c.theirs, c.ours}} {
			got, ok := Merge(lines(c.base), lines(sides[0]), lines(sides[1]))
			if !ok {
				got = conflict
			}
			if got != lines(c.want) {
				t.Errorf("%s: got %q, want %q", c.name, got, lines(c.want))
			}
		}
	}
}

// edited makes a few changes to base; each line it writes starts with author.
func edited(t *rapid.T, base []string, author string) []string {
	lines := slices.Clone(base)
	for i := range rapid.IntRange(0, 3).Draw(t, "edits") {
		start := rapid.IntRange(0, len(lines)).Draw(t, "start")
		end := rapid.IntRange(start, min(start+2, len(lines))).Draw(t, "end")
		var written []string
		if rapid.Bool().Draw(t, "writes") {
			written = append(written, fmt.Sprintln(author, i))
		}
		lines = slices.Replace(lines, start, end, written...)
	}
	return lines
}

func TestMergeLosesNoWrittenLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := terminated(cleanTexts.Draw(t, "base"))
		sides := map[string][]string{"ours": edited(t, Lines(base), "ours"), "theirs": edited(t, Lines(base), "theirs")}
		ours, theirs := strings.Join(sides["ours"], ""), strings.Join(sides["theirs"], "")
		merged, ok := Merge(base, ours, theirs)
		if swapped, swappedOK := Merge(base, theirs, ours); swapped != merged || swappedOK != ok {
			t.Fatalf("%q one way round, %q the other", merged, swapped)
		}
		for author, lines := range sides {
			byOthers := func(line string) bool { return !strings.HasPrefix(line, author) }
			if ok && !slices.Equal(slices.DeleteFunc(Lines(merged), byOthers), slices.DeleteFunc(lines, byOthers)) {
				t.Fatalf("%q lacks or repeats a line of %s", merged, author)
			}
		}
	})
}

func TestMergeJoinsEditsToSeparateHalves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		half := func(name string) string { return numbered(6, func(i int) string { return fmt.Sprintln(name, i) }) }
		top, bottom := half("top"), half("bottom")
		newTop := strings.Join(edited(t, Lines(top), "ours"), "")
		newBottom := strings.Join(edited(t, Lines(bottom), "theirs"), "")
		got, ok := Merge(top+"-\n"+bottom, newTop+"-\n"+bottom, top+"-\n"+newBottom)
		if want := newTop + "-\n" + newBottom; !ok || got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
