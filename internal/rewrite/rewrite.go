// Package rewrite has one function written afresh from its description. A weak model that is shown a faulty body tends to
// copy it, so this hides the body, and then takes from the answer only a new one and what that needs.
package rewrite

import (
	"slices"
	"strings"

	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
)

// A body of more than maxLines, or with a description of fewer than minWords, does more than the description could tell.
// A description of more than maxWords leaves no room in a short prompt.
const maxLines, minWords, maxWords = 40, 8, 400

// A Function can be written afresh.
type Function struct {
	File string
	source.Declaration
	body source.Body
	in   program
}

// A program is a text with its shape.
type program struct {
	text         string
	lang         source.Language
	lines        []source.Line
	declarations []source.Declaration
}

func read(clean string, lang source.Language) program {
	lines := source.Scan(clean, lang)
	return program{clean, lang, lines, source.Outline(lines, lang)}
}

// At returns the function whose name is on a line of a file's clean text, if it is short and says what it does.
func At(file, clean string, header int) (Function, bool) {
	p := read(clean, source.LanguageOf(file, clean))
	for _, d := range p.declarations {
		if d.Header != header {
			continue
		}
		if body, has := source.BodyOf(d, p.lines, p.lang); has {
			words := len(strings.Fields(body.Description))
			return Function{file, d, body, p}, body.Last-body.First < maxLines && minWords <= words && words <= maxWords
		}
	}
	return Function{}, false
}

// Hidden returns the file with a comment in place of the body.
func (f Function) Hidden() string {
	lines := text.Lines(f.in.text)
	note := f.in.indentOf(f.body) + f.in.lang.CommentMarker() + " TODO: write the body\n"
	return strings.Join(slices.Replace(lines, f.body.First-1, f.body.Last, note), "")
}

// HiddenLines lists the lines that the function takes in [Function.Hidden], with its description.
func (f Function) HiddenLines() (lines []int) {
	for n := f.First; n <= f.body.First; n++ {
		lines = append(lines, n)
	}
	return lines
}

// Fill returns the file with the body that a piece of code gives the function, and with the imports and the helpers
// of that code which the new body needs. It is false unless the code is text and holds the function, once and with a body.
func (f Function) Fill(code string) (string, bool) {
	answer := read(code, f.in.lang)
	d, isOne := answer.find(f.Declaration)
	body, has := source.BodyOf(d, answer.lines, answer.lang)
	if !isOne || !has || !slices.ContainsFunc(answer.lines[body.First-1:body.Last], source.Line.HasCode) || text.Validate(code) != nil {
		return "", false
	}
	written, helpers, top := answer.indented(body, f.in.indentOf(f.body)), answer.helpers(d, f.in), f.in.above(f.in.topAround(f.Header))
	at, imports := f.in.importsFor(written+helpers, answer)
	// Later lines change first, so that the earlier ones keep their numbers.
	lines := slices.Replace(text.Lines(f.in.text), f.body.First-1, f.body.Last, written)
	lines = slices.Insert(slices.Insert(lines, top, helpers), min(at, top), imports)
	return text.SavedLike(f.in.text, strings.Join(lines, "")), true
}

// find returns the one declaration with the wanted one's path or, if none has that, the one that has its name and lies in no other.
func (p program) find(wanted source.Declaration) (source.Declaration, bool) {
	for _, path := range []string{wanted.Path, wanted.Name} {
		found := slices.DeleteFunc(slices.Clone(p.declarations), func(d source.Declaration) bool { return d.Path != path })
		if len(found) > 0 {
			return found[0], len(found) == 1
		}
	}
	return source.Declaration{}, false
}

func (p program) indentOf(body source.Body) string {
	lines := p.lines[body.First-1 : body.Last]
	return lines[max(0, slices.IndexFunc(lines, source.Line.IsStatement))].Indent()
}

// indented returns a body with another indent. What lies inside a literal stays as it is.
func (p program) indented(body source.Body, indent string) string {
	var out strings.Builder
	old := p.indentOf(body)
	for _, l := range p.lines[body.First-1 : body.Last] {
		if rest, has := strings.CutPrefix(l.Raw, old); has && l.HasText() && !l.Continued {
			l.Raw = indent + rest
		}
		out.WriteString(l.Raw + "\n")
	}
	return out.String()
}

// topAround returns the outermost declaration around a line that lies in one.
func (p program) topAround(line int) source.Declaration {
	return p.declarations[slices.IndexFunc(p.declarations, func(d source.Declaration) bool { return d.First <= line && line <= d.Last })]
}

// above counts the lines that stay above whatever is put before a declaration.
func (p program) above(d source.Declaration) int {
	if d.First == 1 && strings.HasPrefix(p.text, "#!") {
		return 1
	}
	return d.First - 1
}

func (p program) textOf(d source.Declaration) string {
	return strings.TrimSuffix(strings.Join(text.Lines(p.text)[d.First-1:d.Last], ""), "\n") + "\n"
}

// helpers returns the declarations that a function names, directly or through one another, and that the file lacks.
// That leaves out the examples and tests which models like to add.
func (p program) helpers(of source.Declaration, file program) string {
	used := []source.Declaration{of}
	for i := 0; i < len(used); i++ {
		for _, d := range p.declarations {
			isNamesake := func(other source.Declaration) bool { return other.Name == d.Name }
			if p.lines[d.Header-1].Indent() == "" && !slices.ContainsFunc(used, isNamesake) && !slices.ContainsFunc(file.declarations, isNamesake) && p.names(used[i], d.Name) {
				used = append(used, d)
			}
		}
	}
	var out strings.Builder
	for _, d := range p.declarations {
		if slices.Contains(used[1:], d) {
			out.WriteString(p.textOf(d) + p.gap())
		}
	}
	return out.String()
}

func (p program) names(d source.Declaration, name string) bool {
	return slices.ContainsFunc(p.lines[d.Header-1:d.Last], func(l source.Line) bool { return slices.Contains(l.Words(), name) })
}

// gap is the blank lines between two declarations.
func (p program) gap() string {
	if p.lang == source.Python {
		return "\n\n"
	}
	return "\n"
}
