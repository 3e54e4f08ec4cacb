package locate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"goal-lsp/internal/source"
)

const (
	// A file of up to smallFile bytes is shown whole or not at all, and a test file of up to smallTest.
	smallFile, smallTest = 2000, 700
	// A block is too weak to show if it scores less than this share of the best one.
	weakShare = 0.05
	// gapBytes is the most that the line which stands for a gap takes, before its outline.
	gapBytes = len("[lines 1000000-1000000 are not shown]\n")
	// headLines is how far into a file its imports are looked for.
	headLines = 40
)

// A selection is the lines chosen for a prompt. It never outgrows its budget.
type selection struct {
	// left is the bytes that code may still take, and outlineLeft those kept for outlines.
	left, outlineLeft int
	// shown is indexed by line number, and has an unused entry at each end.
	shown map[*file][]bool
	// outlined holds the declarations that are named in a gap.
	outlined map[*source.Declaration]bool
}

func newSelection(maxBytes int) *selection {
	return &selection{
		left: maxBytes - maxBytes/16, outlineLeft: maxBytes / 16,
		shown: map[*file][]bool{}, outlined: map[*source.Declaration]bool{},
	}
}

// fill chooses from every file but the one that the user named.
func (s *selection) fill(t *trail, ranked []*block) {
	files := slices.DeleteFunc(t.bestFiles(ranked), func(f *file) bool { return f.path == t.clues.File })
	var changed []*file
	for _, f := range files {
		if slices.Contains(t.clues.Changed, f.path) {
			changed = append(changed, f)
		}
	}
	s.addRequired(t, changed)
	s.addRequired(t, files)

	var tests, code []*block
	for _, b := range ranked {
		if b.file.isTest() {
			tests = append(tests, b)
		} else {
			code = append(code, b)
		}
	}
	// The failing tests come first, but many of them must not crowd out the code.
	failing := slices.DeleteFunc(slices.Clone(tests), func(b *block) bool { return b.start == 0 })
	s.addBlocks(failing, s.left/6)
	if len(failing) > 0 {
		s.addBlock(failing[0], s.left/2)
	}
	s.addBlocks(code, s.left*15/16)
	s.addBlocks(tests, min(s.left, 3000))
	for _, f := range files {
		if s.shown[f] != nil && len(f.text) <= smallFile && !f.isTest() {
			s.add(f, f.all(), s.left)
		}
	}
	s.addOutlines(ranked)
}

// addRequired takes the files' required lines by turns, so that each file is shown even when not all of them fit.
func (s *selection) addRequired(t *trail, files []*file) {
	for turn, more := 0, true; more; turn++ {
		more = false
		for _, f := range files {
			if turn >= len(t.required[f]) {
				continue
			}
			more = true
			lines, share := t.required[f][turn], s.left/len(files)
			if len(f.text) > smallFile || !s.add(f, f.all(), share) {
				_ = s.add(f, lines, max(share, s.left/4)) || s.add(f, span{lines.first, min(lines.last, lines.first+2*margin)}, s.left)
			}
		}
	}
}

// addBlocks takes the blocks that give the most for their size, in up to maxBytes.
func (s *selection) addBlocks(ranked []*block, maxBytes int) {
	worth := map[*block]float64{}
	var strong []*block
	for _, b := range ranked {
		if b.score >= weakShare*ranked[0].score {
			strong, worth[b] = append(strong, b), b.score/math.Pow(float64(b.size()+300), 0.3)
		}
	}
	slices.SortStableFunc(strong, func(a, b *block) int { return cmp.Compare(worth[b], worth[a]) })
	floor := s.left - maxBytes
	for _, b := range strong {
		s.addBlock(b, s.left-floor)
	}
}

// addBlock takes a block with the first lines of the declarations around it, if it fits in maxBytes.
func (s *selection) addBlock(b *block, maxBytes int) {
	f, floor := b.file, s.left-maxBytes
	isFirst := s.shown[f] == nil
	if (len(f.text) <= smallTest || len(f.text) <= smallFile && !f.isTest()) && s.add(f, f.all(), maxBytes) || !s.add(f, b.span, maxBytes) {
		return
	}
	for _, d := range f.declarations {
		if d.Header < b.first && b.first <= d.Last {
			s.add(f, span{d.Header, d.Header}, s.left-floor)
		}
	}
	// A fix often needs one more import, and can only add it next to lines that it can quote.
	if isFirst {
		s.add(f, f.importLines(), min(s.left-floor, 500))
	}
}

func (f *file) importLines() (s span) {
	s.first = 1
	inGroup := false
	for _, l := range f.lines[:min(len(f.lines), headLines)] {
		if code := strings.TrimSpace(l.Code); inGroup || isImport(code) {
			if s.last == 0 {
				s.first = l.Number
			}
			s.last, inGroup = l.Number, code == "import (" || inGroup && code != ")"
		}
	}
	return s
}

// add shows the lines if what they add fits in maxBytes, and reports whether it does.
func (s *selection) add(f *file, lines span, maxBytes int) bool {
	if lines.first > lines.last && len(f.lines) > 0 {
		return false
	}
	shown, cost := s.shown[f], 0
	if shown == nil {
		shown, cost = make([]bool, len(f.lines)+2), gapBytes
	}
	isGap := func(n int) bool { return n >= 1 && n <= len(f.lines) && !shown[n] }
	for n := lines.first; n <= lines.last+1; n++ {
		// A gap is counted at its first line. Those that start in the span go, and one may start right after it.
		if isGap(n) && !isGap(n-1) {
			cost -= gapBytes
		}
		if n <= lines.last && isGap(n) {
			cost += len(f.lines[n-1].Raw) + 1
		}
	}
	if isGap(lines.last + 1) {
		cost += gapBytes
	}
	if cost > min(maxBytes, s.left) {
		return false
	}
	for n := lines.first; n <= lines.last; n++ {
		shown[n] = true
	}
	s.shown[f], s.left = shown, s.left-cost
	return true
}

// addOutlines names the declarations in the gaps of the files of code that are shown, the likeliest first.
func (s *selection) addOutlines(ranked []*block) {
	add := func(f *file, d *source.Declaration) {
		if d == nil || s.shown[f] == nil || s.shown[f][d.Header] || s.outlined[d] || f.isTest() {
			return
		}
		if cost := len(outlineEntry(d)) + len(", "); cost <= s.outlineLeft {
			s.outlined[d], s.outlineLeft = true, s.outlineLeft-cost
		}
	}
	var files []*file
	for _, b := range ranked {
		if add(b.file, b.owner); !slices.Contains(files, b.file) {
			files = append(files, b.file)
		}
	}
	for _, f := range files {
		for i := range f.declarations {
			add(f, &f.declarations[i])
		}
	}
}

func outlineEntry(d *source.Declaration) string { return fmt.Sprintf("%s at %d", d.Path, d.Header) }

// view writes the chosen lines of a file, and one line for each gap, which outlines it.
func (s *selection) view(f *file) View {
	shown := s.shown[f]
	if !slices.Contains(shown[1:len(f.lines)+1], false) {
		return View{Path: f.path, Text: f.text, Whole: true}
	}
	var out strings.Builder
	next := 0
	for n := 1; n <= len(f.lines); n++ {
		if shown[n] {
			out.WriteString(f.lines[n-1].Raw + "\n")
			continue
		}
		first, size := n, len(f.lines[n-1].Raw)+1
		for ; n < len(f.lines) && !shown[n+1]; n++ {
			size += len(f.lines[n].Raw) + 1
		}
		if size <= gapBytes {
			for _, l := range f.lines[first-1 : n] {
				out.WriteString(l.Raw + "\n")
			}
			continue
		}
		fmt.Fprintf(&out, "[lines %d-%d are not shown", first, n)
		for separator := ": "; next < len(f.declarations) && f.declarations[next].Header <= n; next++ {
			if d := &f.declarations[next]; s.outlined[d] && d.Header >= first {
				out.WriteString(separator + outlineEntry(d))
				separator = ", "
			}
		}
		out.WriteString("]\n")
	}
	return View{Path: f.path, Text: out.String(), Whole: strings.TrimSuffix(out.String(), "\n") == strings.TrimSuffix(f.text, "\n")}
}
