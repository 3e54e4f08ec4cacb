package source

import "strings"

// A Kind says what a declaration declares.
type Kind int

// The kinds of declaration.
const (
	Function Kind = iota + 1
	Type          // also a class, a module or a namespace
	Variable      // or a constant, outside any function
	Test          // a block named by a string or a macro, such as it("adds") or TEST(Cart, Adds)
	Section       // a heading, a key, or an indented block of unknown syntax
)

// A Declaration is a named span of lines. The span takes in the decorators and comments right above its header.
type Declaration struct {
	Name        string
	Path        string // Name after the names of the declarations around it, as in "Cart.total"
	Kind        Kind
	Depth       int // how many declarations are around it
	First, Last int // line numbers, inclusive
	Header      int // the line that holds the name
}

// Outline lists the declarations of a text in order, each ahead of those inside it. The lines are all that [Scan] gave.
func Outline(lines []Line, lang Language) []Declaration {
	var o outliner
	switch {
	case lang.IsProgram():
		o.readProgram(lines, lang)
	case lang == Markdown:
		o.readHeadings(lines)
	case lang == YAML:
		o.readYAML(lines)
	case lang == JSON:
		o.readJSON(lines)
	default:
		o.readIndented(lines)
	}
	o.closeFrom(0)
	return o.found
}

// Enclosing returns a function that names the declaration around a line of a clean text, counted from 1.
// The name includes those around it, as in "Cart.total", and is empty outside any declaration.
func Enclosing(file, clean string) func(line int) string {
	lang := LanguageOf(file, clean)
	lines := Scan(clean, lang)
	paths, header := make([]string, len(lines)+1), 0
	for _, d := range Outline(lines, lang) {
		// Of the declarations that start on one line, the first owns that line.
		if d.Header == header {
			d.First = header + 1
		}
		for n := d.First; n <= d.Last; n++ {
			paths[n] = d.Path
		}
		header = d.Header
	}
	return func(line int) string {
		if line < 1 || line >= len(paths) {
			return ""
		}
		return paths[line]
	}
}

// These limits keep time and memory in step with the size of the text.
const (
	maxDepth = 32
	maxName  = 200
)

// An outliner collects declarations. A level is any measure of nesting that grows inwards.
type outliner struct {
	found []Declaration
	open  []openDeclaration // outermost first
	last  int               // the last line that belongs to the open declarations
}

type openDeclaration struct{ index, level int }

func (o *outliner) begin(name string, kind Kind, level, first, header int) {
	if len(o.open) == maxDepth {
		return
	}
	name = strings.ToValidUTF8(name[:min(len(name), maxName)], "")
	d := Declaration{Name: name, Path: name, Kind: kind, Depth: len(o.open), First: first, Header: header}
	if around := o.innermost(); around != nil {
		d.Path = around.Path + "." + name
	}
	o.open = append(o.open, openDeclaration{len(o.found), level})
	o.found = append(o.found, d)
}

func (o *outliner) innermost() *Declaration {
	if len(o.open) == 0 {
		return nil
	}
	return &o.found[o.open[len(o.open)-1].index]
}

// closeFrom ends the open declarations at the level or deeper.
func (o *outliner) closeFrom(level int) {
	for len(o.open) > 0 && o.open[len(o.open)-1].level >= level {
		d := o.innermost()
		d.Last = max(o.last, d.Header)
		o.open = o.open[:len(o.open)-1]
	}
}
