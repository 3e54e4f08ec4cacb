package locate

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
)

const (
	// noteRoom is kept free for the lines that say what an answer leaves out.
	noteRoom = 120
	// Search shows this much of a matching line, and this many of a file's matches before any file's further ones.
	matchBytes, matchesPerFile = 200, 5
	longestPattern             = 500
)

// Read answers a request for a file's lines from first to last, counted from 1, or for all of it if both are 0.
// A file that is too large gives its outline and its head. One that may not be shown is answered as a missing one is.
func Read(p Project, file string, first, last, maxBytes int) (View, error) {
	file = path.Clean(file)
	clean, ok := "", false
	if !path.IsAbs(file) && !strings.HasPrefix(file+"/", "../") {
		clean, ok = p.Read(file)
	}
	if !ok {
		return View{}, fmt.Errorf("there is no file %q that can be shown; give a path from the project's root, or use FIND", text.OneLine(file, 200))
	}
	lines, ranged := text.Lines(clean), first != 0 || last != 0
	if last == 0 {
		last = max(len(lines), first)
	}
	switch {
	case ranged && (first < 1 || last < first):
		return View{}, fmt.Errorf("%d-%d is no range of lines; count from 1, and give the lower number first", first, last)
	case first > len(lines):
		return View{}, fmt.Errorf("%s has no line %d; it ends at line %d", file, first, len(lines))
	case len(clean) <= maxBytes && first <= 1 && last >= len(lines):
		return View{Path: file, Text: clean, Whole: true}, nil
	}
	chosen, room := make([]bool, len(lines)), maxBytes-noteRoom
	if !ranged {
		first, room = 1, room-chooseHeaders(chosen, file, clean, room*2/3)
	}
	for at := first - 1; at < min(last, len(lines)); at++ {
		if room -= len(lines[at]); room < 0 {
			break
		}
		chosen[at] = true
	}
	if !chosen[first-1] {
		return View{}, fmt.Errorf("line %d of %s is too long to show; use FIND to see a part of it", first, file)
	}
	return View{Path: file, Text: withGaps(lines, chosen)}, nil
}

// chooseHeaders marks the first lines of a file's declarations, the outer ones first, and returns the bytes that they take.
func chooseHeaders(chosen []bool, file, clean string, maxBytes int) (used int) {
	language := source.LanguageOf(file, clean)
	lines := source.Scan(clean, language)
	outline, gapBytes := source.Outline(lines, language), len(gapLine(len(lines), len(lines)+1))
	for depth := range 3 {
		for _, d := range outline {
			if size := len(lines[d.Header-1].Raw) + 1 + gapBytes; d.Depth == depth && used+size <= maxBytes {
				chosen[d.Header-1], used = true, used+size
			}
		}
	}
	return used
}

func gapLine(first, last int) string {
	return fmt.Sprintf("[lines %d-%d are not shown]\n", first, last)
}

func withGaps(lines []string, chosen []bool) string {
	var out strings.Builder
	next := 0
	for at, line := range lines {
		if !chosen[at] {
			continue
		}
		if at > next {
			out.WriteString(gapLine(next+1, at))
		}
		out.WriteString(line)
		next = at + 1
	}
	if next < len(lines) {
		out.WriteString(gapLine(next+1, len(lines)))
	}
	return out.String()
}

// Search lists the lines that match a regular expression, as "path:line: text", and says how many it left out.
// One file's many matches do not crowd out those of the others.
func Search(p Project, pattern string, maxBytes int) (string, error) {
	if pattern == "" || len(pattern) > longestPattern {
		return "", fmt.Errorf("FIND needs a regular expression of 1 to %d characters", longestPattern)
	}
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return "", fmt.Errorf(`FIND cannot read its pattern (%s); write \ before a literal bracket`, text.OneLine(err.Error(), 160))
	}
	matches, total := findMatches(p, expression, maxBytes)
	if total == 0 {
		return "No line matches.\n", nil
	}
	room := maxBytes - noteRoom
	for _, early := range []bool{true, false} {
		for i, m := range matches {
			if m.early == early && len(m.row) <= room {
				matches[i].shown, room, total = true, room-len(m.row), total-1
			}
		}
	}
	var out strings.Builder
	for _, m := range matches {
		if m.shown {
			out.WriteString(m.row)
		}
	}
	if total > 0 {
		fmt.Fprintf(&out, "[matches left out: %d; narrow the pattern to see them]\n", total)
	}
	return out.String(), nil
}

// A searchMatch is one row of a search's answer. It is early if it is among the first few of its file.
type searchMatch struct {
	row          string
	early, shown bool
}

// findMatches counts all matches, but keeps only about maxBytes of the early ones and as much of the others.
func findMatches(p Project, expression *regexp.Regexp, maxBytes int) (matches []searchMatch, total int) {
	prefix, _ := expression.LiteralPrefix()
	kept := map[bool]int{}
	for _, file := range p.Files() {
		clean, ok := p.Read(file)
		if !ok || !strings.Contains(clean, prefix) {
			continue
		}
		number, inFile := 0, 0
		for line := range strings.Lines(clean) {
			number++
			if line = strings.TrimSuffix(line, "\n"); !expression.MatchString(line) {
				continue
			}
			total, inFile = total+1, inFile+1
			if early := inFile <= matchesPerFile; kept[early] < maxBytes {
				row := fmt.Sprintf("%s:%d: %s\n", escapeControls(file), number, aroundMatch(line, expression))
				matches, kept[early] = append(matches, searchMatch{row: row, early: early}), kept[early]+len(row)
			}
		}
	}
	return matches, total
}

// aroundMatch keeps a line's indent, so that a search block can quote it, and cuts a long one around its match.
func aroundMatch(line string, expression *regexp.Regexp) string {
	if len(line) > matchBytes {
		start := max(0, expression.FindStringIndex(line)[0]-matchBytes/4)
		line = "…" + strings.ToValidUTF8(line[start:min(len(line), start+matchBytes)], "") + "…"
	}
	return escapeControls(line)
}
