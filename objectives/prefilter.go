package objectives

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A prefilter narrows a text to the runs of whole lines that can hold a match. Patterns are searched on every
// keystroke, and the regexp package reads all of a text unless the pattern starts with a literal.
// The nil prefilter narrows nothing.
type prefilter struct {
	// branches stand in for the rest, for a choice in which some alternative has no needles.
	branches []*prefilter

	// Every match holds one of the needles, and one of each set in others. All are in lower case when folds is set.
	needles []string
	others  [][]string
	folds   bool
	// A match is at least minLength bytes long.
	minLength int
	// A match leaves a line at most crossings times, each time by a run of bytes that are all in bridge.
	crossings int
	bridge    [256]bool
}

// A window is a run of whole lines, less the last one's newline, so that ^, $ and \b hold at its edges as in the text.
type window struct{ start, end int }

func newPrefilter(tree *syntax.Regexp) *prefilter {
	for tree.Op == syntax.OpCapture {
		tree = tree.Sub[0]
	}
	f := &prefilter{needles: requiredLiterals(tree), minLength: minLength(tree)}
	if tree.Op == syntax.OpAlternate && f.needles == nil {
		for _, sub := range tree.Sub {
			f.branches = append(f.branches, newPrefilter(sub))
		}
		if slices.Contains(f.branches, nil) {
			return nil
		}
		return f
	}
	if tree.Op == syntax.OpConcat {
		for _, sub := range tree.Sub {
			if set := requiredLiterals(sub); set != nil && !slices.Equal(set, f.needles) {
				f.others = append(f.others, set)
			}
		}
	}
	f.crossings = f.addCrossings(tree)
	anchored := contains(tree, func(re *syntax.Regexp) bool { return re.Op == syntax.OpBeginText || re.Op == syntax.OpEndText })
	if anchored || f.minLength == 0 || f.needles == nil && f.crossings > 0 {
		return nil
	}
	f.folds = contains(tree, func(re *syntax.Regexp) bool { return re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase != 0 })
	if f.needles == nil {
		f.needles, f.folds = []string{""}, false // Every line is a candidate, if it is long enough.
	}
	if f.folds {
		for _, set := range append(f.others, f.needles) {
			for i, needle := range set {
				set[i] = lowerASCII(needle)
			}
		}
	}
	return f
}

// windows returns disjoint windows, in order, that between them hold every match.
func (f *prefilter) windows(text string) []window {
	whole := []window{{0, len(text)}}
	if f == nil {
		return whole
	}
	var windows []window
	if f.branches != nil {
		for _, branch := range f.branches {
			windows = append(windows, branch.windows(text)...)
		}
		return merge(windows)
	}
	haystack := text
	if f.folds {
		// The Kelvin sign and the long s are the two letters beyond ASCII that fold into it.
		if strings.Contains(text, "\u212A") || strings.Contains(text, "\u017F") {
			return whole
		}
		haystack = lowerASCII(text)
	}
	if slices.ContainsFunc(f.needles, func(needle string) bool { return strings.HasSuffix(needle, "\n") }) {
		haystack += "\n" // A needle spells $ as a newline, and $ also matches at the end of the text.
	}
	if !f.holdsOthers(haystack) {
		return nil
	}
	covered := 0
	for _, needle := range f.needles {
		for from := 0; from <= len(text); {
			found := strings.Index(haystack[from:], needle)
			if found < 0 {
				break
			}
			w := f.around(text, from+found)
			if covered += w.end - w.start; covered > len(text) {
				return whole
			}
			if w.end-w.start >= f.minLength && f.holdsOthers(haystack[w.start:w.end]) {
				windows = append(windows, w)
			}
			from = lineEnd(text, from+found) + 1
		}
	}
	return merge(windows)
}

func (f *prefilter) holdsOthers(haystack string) bool {
	// A final newline may stand for $, and so be past the end.
	holds := func(needle string) bool { return strings.Contains(haystack, strings.TrimSuffix(needle, "\n")) }
	return !slices.ContainsFunc(f.others, func(set []string) bool { return !slices.ContainsFunc(set, holds) })
}

// around returns a window that holds every match that touches the offset.
func (f *prefilter) around(text string, offset int) window {
	w := window{lineStart(text, offset), lineEnd(text, offset)}
	for i := 0; i < f.crossings && (w.start > 0 || w.end < len(text)); i++ {
		for w.start > 0 && f.bridge[text[w.start-1]] {
			w.start--
		}
		for w.end < len(text) && f.bridge[text[w.end]] {
			w.end++
		}
		w = window{lineStart(text, w.start), lineEnd(text, w.end)}
	}
	return w
}

// addCrossings counts the parts of a pattern that can consume a newline, and adds what they consume to the bridge.
func (f *prefilter) addCrossings(re *syntax.Regexp) int {
	switch re.Op {
	case syntax.OpConcat, syntax.OpAlternate, syntax.OpCapture, syntax.OpQuest:
		crossings := 0
		for _, sub := range re.Sub {
			crossings += f.addCrossings(sub)
		}
		return crossings
	default:
		if !consumes(re, '\n') {
			return 0
		}
		for b := range f.bridge {
			f.bridge[b] = f.bridge[b] || b >= utf8.RuneSelf || consumes(re, rune(b))
		}
		return 1
	}
}

// consumes reports whether a match of the pattern might hold an ASCII character.
func consumes(tree *syntax.Regexp, r rune) bool {
	return contains(tree, func(re *syntax.Regexp) bool {
		switch re.Op {
		case syntax.OpLiteral:
			return slices.ContainsFunc(re.Rune, func(c rune) bool { return strings.EqualFold(string(c), string(r)) })
		case syntax.OpCharClass:
			// The class is a sorted list of inclusive ranges.
			i, isBound := slices.BinarySearch(re.Rune, r)
			return isBound || i%2 == 1
		default:
			return re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL && r != '\n'
		}
	})
}

func contains(re *syntax.Regexp, is func(*syntax.Regexp) bool) bool {
	return is(re) || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return contains(sub, is) })
}

func merge(windows []window) []window {
	slices.SortFunc(windows, func(a, b window) int { return a.start - b.start })
	merged := windows[:0]
	for _, w := range windows {
		if last := len(merged) - 1; last >= 0 && w.start <= merged[last].end {
			merged[last].end = max(merged[last].end, w.end)
		} else {
			merged = append(merged, w)
		}
	}
	return merged
}

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

func lineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i
	}
	return len(text)
}

var lowerCase = func() (table [256]byte) {
	for b := range table {
		table[b] = byte(b)
		if b < utf8.RuneSelf {
			table[b] = byte(unicode.ToLower(rune(b)))
		}
	}
	return table
}()

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		lower[i] = lowerCase[b]
	}
	return string(lower)
}
