package locate

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/source"
)

// A file is one text of the project. The fields from language on are set once it is parsed.
type file struct {
	path, text       string
	isData, isParsed bool
	test             *bool

	language     source.Language
	lines        []source.Line
	declarations []source.Declaration
	// defines holds the declarations of each name.
	defines map[string][]*source.Declaration
	// blocks cover the lines in order.
	blocks []*block
	// imports holds the names in the file's import lines, and the paths that its relative imports lead to, with no extension.
	imports map[string]bool
}

// A span is a range of lines, counted from 1, with both ends included.
type span struct{ first, last int }

// A block is the unit that is ranked and shown: a short declaration, a part of a long one, or the lines between two.
type block struct {
	span
	file *file
	// owner is the declaration that the block belongs to, or nil.
	owner *source.Declaration
	// start is how surely a clue points right at the block, up to 1.
	start float64
	// reach is how strongly the names in such blocks lead to this one.
	reach float64
	score float64
}

const (
	// A declaration of more lines than longBlock is cut into parts of about partLines.
	longBlock, partLines = 45, 25
	// A comment of longComment lines or more is a block of its own, so that the code can be shown without it.
	longComment = 8
)

func (f *file) parse() {
	f.isParsed, f.language = true, source.LanguageOf(f.path, f.text)
	f.lines = source.Scan(f.text, f.language)
	f.declarations = source.Outline(f.lines, f.language)
	f.defines = map[string][]*source.Declaration{}
	owners := make([]*source.Declaration, len(f.lines)+1)
	for i := range f.declarations {
		d := &f.declarations[i]
		if name := definedName(d); name != "" && !f.isData {
			f.defines[name] = append(f.defines[name], d)
		}
		if around := owners[d.Header]; around != nil && around.Kind == source.Function && around.Last-around.First < longBlock {
			continue
		}
		for n := d.First; n <= d.Last; n++ {
			owners[n] = d
		}
	}
	for first := 1; first <= len(f.lines); {
		last := first
		for last < len(f.lines) && (owners[last+1] == owners[first] || !f.lines[last].HasText()) {
			last++
		}
		f.cut(span{first, last}, owners[first])
		first = last + 1
	}
	f.readImports()
}

// definedName is the name by which code refers to a declaration.
func definedName(d *source.Declaration) (name string) {
	for _, word := range identifiers(d.Name) {
		switch {
		case d.Kind == source.Test:
			return ""
		// In a language of unknown syntax a block is named by its whole first line.
		case d.Kind == source.Section && strings.Contains(d.Name, word+"("):
			return word
		}
		name = word
	}
	return name
}

// cut adds the blocks of lines that have one owner.
func (f *file) cut(s span, owner *source.Declaration) {
	first := s.first
	end := func(last int) {
		if last >= first {
			f.blocks = append(f.blocks, &block{span: span{first, last}, file: f, owner: owner})
			first = last + 1
		}
	}
	for n := s.first; n <= s.last; n++ {
		prose := n
		for prose <= s.last && prose-n < longBlock && !f.isData && !hasNames(f.lines[prose-1]) {
			prose++
		}
		switch size := n - first + 1; {
		case prose-n >= longComment:
			end(n - 1)
			n = prose - 1
			end(n)
		case s.last-first >= longBlock && (size >= partLines && !f.lines[n-1].HasText() || size >= partLines+10):
			end(n)
		}
	}
	end(s.last)
}

// hasNames reports whether a line holds more than comments, literals and punctuation.
func hasNames(l source.Line) bool {
	for range identifiers(l.Code) {
		return true
	}
	return false
}

func (f *file) readImports() {
	f.imports = map[string]bool{}
	inGroup := false
	for _, l := range f.lines {
		code := strings.TrimSpace(l.Code)
		if !inGroup && !isImport(code) {
			continue
		}
		inGroup = code == "import (" || inGroup && code != ")"
		if _, relative, ok := strings.Cut(strings.ReplaceAll(l.Raw, "'", `"`), `".`); ok {
			relative, _, _ = strings.Cut(relative, `"`)
			target := path.Join(path.Dir(f.path), "."+relative)
			f.imports[target], f.imports[withoutExtension(target)] = true, true
			continue
		}
		for _, name := range identifiers(l.Raw) {
			f.imports[name] = true
		}
	}
}

func isImport(code string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(code), " ")
	return slices.Contains([]string{"import", "from", "use", "using", "#include", "require", "require_relative", "source"}, first) ||
		strings.Contains(code, ` from "`) || strings.Contains(code, `require("`)
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// blocksIn returns the blocks that overlap a span.
func (f *file) blocksIn(s span) []*block {
	from, _ := slices.BinarySearchFunc(f.blocks, s.first, func(b *block, line int) int { return b.last - line })
	to, _ := slices.BinarySearchFunc(f.blocks, s.last+1, func(b *block, line int) int { return b.first - line })
	return f.blocks[from:max(from, to)]
}

func (f *file) all() span { return span{1, len(f.lines)} }

func (b *block) lines() []source.Line { return b.file.lines[b.first-1 : b.last] }

func (b *block) size() (bytes int) {
	for _, l := range b.lines() {
		bytes += len(l.Raw) + 1
	}
	return bytes
}
