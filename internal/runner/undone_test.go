package runner

import (
	"strings"
	"testing"
)

func TestAFixIsUndoneWhateverIsTypedAroundIt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, original, fixed, now string
		undone                     bool
	}{
		{"undone", "bad x y", "good x y", "bad x y", true},
		{"undone, and the next line edited", "bad x y", "good x y", "bad mine y", true},
		{"one of two changes undone", "a x y b", "A x y B", "A x y b", true},
		{"an added line taken out, and the next edited", "x y z", "x new y z", "x mine z", true},
		{"a removed line put back", "x bad y", "x y", "x bad y mine", true},
		{"kept, and the next line edited", "bad x y", "good x y", "good mine y", false},
		{"reworded", "bad x y", "good x y", "better x y", false},
		{"an added line reworded", "x y", "x new y", "x newer y", false},
		{"kept among equal lines", "x x y", "x x x y", "mine x x x y", false},
		{"a fix that changed nothing", "x", "x", "y", false},
	} {
		lines := func(words string) string { return strings.ReplaceAll(words, " ", "\n") + "\n" }
		if got := isUndone(lines(c.original), lines(c.fixed), lines(c.now)); got != c.undone {
			t.Errorf("%s: undone is %v", c.name, got)
		}
	}
}
