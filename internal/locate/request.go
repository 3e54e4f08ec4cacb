package locate

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"goal-lsp/internal/text"
)

const (
	// noteRoom is kept free for the line that says what a search leaves out.
	noteRoom = 120
	// Search shows this much of a matching line, and this many of a file's matches before any file's further ones.
	matchBytes, matchesPerFile = 200, 5
	longestPattern             = 500
)

// Read answers a request for a file's lines from first to last, counted from 1, or for all of it if both are 0.
// A file that is too large gives its outline and its head. One that may not be shown is answered as a missing one is.
func Read(p Project, name string, first, last, maxBytes int) (View, error) {
	f, ok := &file{path: path.Clean(name)}, false
	if !path.IsAbs(f.path) && !strings.HasPrefix(f.path+"/", "../") {
		f.text, ok = p.Read(f.path)
	}
	if !ok {
		return View{}, fmt.Errorf("there is no file %q that can be shown; give a path from the project's root, or use FIND", text.OneLine(f.path, 200))
	}
	count, ranged := len(text.Lines(f.text)), first != 0 || last != 0
	if last == 0 {
		last = max(count, first)
	}
	switch {
	case ranged && (first < 1 || last < first):
		return View{}, fmt.Errorf("%d-%d is no range of lines; count from 1, and give the lower number first", first, last)
	case first > count:
		return View{}, fmt.Errorf("%s has no line %d; it ends at line %d", f.path, first, count)
	case len(f.text) <= maxBytes && first <= 1 && last >= count:
		return View{Path: f.path, Text: f.text, Whole: true}, nil
	}
	f.parse()
	s := newSelection(maxBytes)
	if !ranged {
		first, s.left, s.outlineLeft = 1, maxBytes/2, maxBytes/2
	}
	next := first
	for next <= min(last, len(f.lines)) && s.add(f, span{next, next}, s.left) {
		next++
	}
	if next == first {
		return View{}, fmt.Errorf("line %d of %s is too long to show; use FIND to see a part of it", first, f.path)
	}
	s.outlineOuterFirst(f)
	return s.view(f), nil
}

// outlineOuterFirst names the declarations in a file's gaps, so that a model can ask for their lines.
func (s *selection) outlineOuterFirst(f *file) {
	for depth := range 3 {
		for i := range f.declarations {
			d := &f.declarations[i]
			if cost := len(outlineEntry(d)) + len(", "); d.Depth == depth && !s.shown[f][d.Header] && cost <= s.outlineLeft {
				s.outlined[d], s.outlineLeft = true, s.outlineLeft-cost
			}
		}
	}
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
	for _, name := range p.Files() {
		clean, ok := p.Read(name)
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
				row := fmt.Sprintf("%s:%d: %s\n", escapeControls(name), number, aroundMatch(line, expression))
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
