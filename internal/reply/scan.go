package reply

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
)

// A part is one fenced text or one search/replace block.
type part struct {
	// block is set for a fenced text.
	block
	edit bool
	// lines includes the fences or the markers.
	lines []string
	// file is the path that labels the part, or "". LabelLine is the label's index in lines, or 0 if it is outside.
	file      string
	labelLine int
}

func (p part) lineSet() map[string]bool { return lineSet(p.content()) }

// isCommandFor reports whether the part is a shell's input, which cannot be the text of a program in another language.
func (p part) isCommandFor(file string) bool {
	language := source.LanguageOf(file, "")
	return slices.Contains(shellLanguages, p.language) && language.IsProgram() && language != source.Shell
}

func (p part) opening() string { return text.OneLine(firstOf(skipBlank(p.lines[1:])), 60) }

// A layout is what a reply holds apart from prose.
type layout struct {
	parts  []part
	orders []order
	// fault is the first reason why the parts cannot be trusted.
	fault error
}

func (l layout) requests() []order {
	return slices.DeleteFunc(slices.Clone(l.orders), func(o order) bool { return o.verb == verbDelete })
}

// A scanner finds a reply's layout.
type scanner struct {
	layout
	project *project
	reply   []string
	// label is the path for the next part, and editing the one that a further edit with no label goes on with.
	label, editing string
	// sticky says that the label is a heading, which holds across the prose below it.
	sticky bool
	// amongEdits is true inside a fence around search/replace blocks.
	amongEdits bool
	// nest is the last part, if the fence that seemed to close it may have been one of its file's own.
	nest *nest
}

type nest struct{ start, orders int }

func scan(reply []string, p *project) layout {
	s := &scanner{project: p, reply: reply}
	for at := 0; at < len(reply); {
		f, isFence := parseFence(reply[at])
		switch {
		case strings.TrimSpace(reply[at]) == searchMarker:
			at = s.edit(at)
		case isFence && s.amongEdits && f.language == "":
			s.amongEdits = false
			at++
		case isFence:
			at = s.fenced(at, f)
		default:
			s.prose(reply[at])
			at++
		}
	}
	return s.layout
}

func (s *scanner) prose(line string) {
	if isBlank(line) {
		return
	}
	if s.nest != nil && s.project.lines(s.lastFile())[strings.TrimSpace(line)] {
		return
	}
	if orders := ordersIn(line); orders != nil {
		s.orders, s.label = append(s.orders, orders...), ""
		return
	}
	name := line
	if comment := commentedLine.FindStringSubmatch(line); comment != nil && s.amongEdits {
		name = comment[1]
	}
	if file, ok := s.project.pathIn(name); ok {
		s.label, s.sticky = file, strings.HasPrefix(line, "#")
		return
	}
	if markerLike.MatchString(line) && s.fault == nil {
		s.fault = refuse(screenMarkers, "the reply has %q where %q is due; write each marker once, exactly as shown", text.OneLine(line, 40), searchMarker)
	}
	if !s.sticky || strings.HasPrefix(line, "#") || s.mentionsOtherThan(s.label, line) {
		s.label = ""
	}
	if s.mentionsOtherThan(s.editing, line) {
		s.editing = ""
	}
}

func (s *scanner) mentionsOtherThan(file, line string) bool {
	return file != "" && slices.ContainsFunc(s.project.Shown, func(other string) bool {
		return other != file && strings.Contains(strings.ReplaceAll(line, file, ""), path.Base(other))
	})
}

func (s *scanner) lastFile() string { return cmp.Or(s.parts[len(s.parts)-1].file, s.project.File) }

// edit reads the search/replace block that starts at a line, and returns the line after it.
func (s *scanner) edit(start int) int {
	end := len(s.reply)
	if i := slices.IndexFunc(s.reply[start:], func(line string) bool { return strings.TrimSpace(line) == replaceMarker }); i >= 0 {
		end = start + i + 1
	}
	s.editing, s.label, s.nest = cmp.Or(s.label, s.editing), "", nil
	s.parts = append(s.parts, part{edit: true, lines: s.reply[start:end], file: s.editing})
	return end
}

// fenced reads the block that opens at a line, and returns the next line to read.
func (s *scanner) fenced(start int, f fence) int {
	if file, ok := s.project.pathInInfo(s.reply[start]); ok && (s.label == "" || s.project.exists(file)) {
		s.label = file
	}
	if s.nest == nil || f.language != "" || s.label != "" {
		if startsEdits(s.reply[start+1:]) && !s.project.hasSearchMarker(cmp.Or(s.label, s.project.File)) {
			s.amongEdits, s.sticky = true, true
			return start + 1
		}
	}
	bodyEnd := closingFence(s.reply, start, f)
	end := min(bodyEnd+1, len(s.reply))
	next := part{block: block{fence: f, body: s.reply[start+1 : bodyEnd]}, lines: s.reply[start:end], file: s.label}
	s.label, s.editing, s.amongEdits = "", "", false
	if orders := onlyOrders(next.body); orders != nil && next.file == "" {
		s.orders = append(s.orders, orders...)
		return end
	}
	if next.isCommandFor(next.file) && !s.project.fits(next, next.file) {
		next.file = ""
	}
	if next.file == "" {
		next.file, next.labelLine = s.project.pathInFirstLine(next)
	}
	if s.continuesNest(next) {
		last := &s.parts[len(s.parts)-1]
		last.lines, last.body, s.orders = s.reply[s.nest.start:end], s.reply[s.nest.start+1:bodyEnd], s.orders[:s.nest.orders]
		return end
	}
	if bodyEnd == len(s.reply) && s.fault == nil && !s.project.hasFences(next) {
		s.fault = refuse(screenTruncation, "a code fence is never closed; send the whole file and close its fence")
	}
	s.parts, s.nest = append(s.parts, next), nil
	if s.project.hasFences(next) {
		s.nest = &nest{start, len(s.orders)}
	}
	return end
}

// continuesNest reports whether next is the rest of the last part, after a bare block that is nested in that.
func (s *scanner) continuesNest(next part) bool {
	if s.nest == nil {
		return false
	}
	last := s.parts[len(s.parts)-1]
	switch {
	case next.language != "" || next.run != last.run:
		return false
	case next.file == "":
		owners := s.project.owners(next)
		return len(owners) != 1 || owners[0] == s.lastFile() || s.lastFile() == ""
	case s.project.fits(next, next.file):
		return false
	case last.file != "" && s.fault == nil:
		s.fault = refuse(screenFormat, "it is unclear whether %s is a new block or a line of %s; fence that file with %s",
			next.file, last.file, text.Fence(last.run))
	}
	return last.file == ""
}

// hasFences reports whether a fenced text's file can hold fences like those around it.
func (p *project) hasFences(fenced part) bool {
	file := cmp.Or(fenced.file, p.File)
	if file == "" {
		file = firstOf(p.owners(fenced))
	}
	return fenced.mayNest(text.Lines(p.text(file)))
}

// startsEdits reports whether a search marker comes first in a block's lines, or after one line for the file's name.
func startsEdits(lines []string) bool {
	for range 2 {
		lines = skipBlank(lines)
		if _, isFence := parseFence(firstOf(lines)); isFence || len(lines) == 0 {
			return false
		}
		if strings.TrimSpace(lines[0]) == searchMarker {
			return true
		}
		lines = lines[1:]
	}
	return false
}

func skipBlank(lines []string) []string {
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	return lines
}

func firstOf(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return lines[0]
}
