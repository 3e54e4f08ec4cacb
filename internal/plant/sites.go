package plant

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

// A site is a line in which faults may be planted.
type site struct {
	source.Line
	lang source.Language
	// within names the declaration around the line.
	within string
	// standsAlone means that the line is one whole statement in a function.
	standsAlone bool
}

// These patterns are matched against code, where each literal is a run of quotes.
var (
	// No test need notice a fault in logging, an assertion, an import or a type.
	idleStatement = lazyregexp.New(`^\s*(?:[#@]|(?:import|from|use|using|package|extern|require|assert|impl|where|declare)\b|(?:export |pub )?type \w|` +
		`(?:debug_)?assert\w*!?\(|(?:trace|debug|info|warn|error)!|(?:\w+\.)?_?(?i:log|logger|logging|slog|console|warnings|tracing)(?:\.|::)\w|` +
		`(?:pub(?:\(\w+\))? |async |unsafe |const )*fn )|\bLiteral\[|\b__version__\b`)
	// The whole block under one of these lines is left alone.
	idleBlock = lazyregexp.New(`^\s*(?:if (?:\w+\.)?TYPE_CHECKING\b|if __name__ ==|if \(import\.meta\.vitest\)|(?:export )?interface \w|` +
		`#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*test\b)|(?:async )?def test_|@(?:\w+\.)?overload\b)`)
	excused = lazyregexp.New(`pragma: no (?:cover|mutate)|(?:istanbul|[cv]8) ignore next`)
)

// Knows reports whether faults can be planted in the file's language. Shell scripts are left out: one that skips a line
// can do real harm.
func Knows(file, clean string) bool {
	lang := source.LanguageOf(file, clean)
	return lang.IsProgram() && lang != source.Shell || path.Ext(file) == ".php" || path.Ext(file) == ".lua"
}

// MayNotBuild reports whether a compiler or a type checker stands between the file and its tests.
func MayNotBuild(file string) bool {
	return !slices.Contains([]string{"", ".py", ".pyw", ".js", ".jsx", ".mjs", ".cjs", ".rb", ".rake", ".php", ".lua"}, path.Ext(file))
}

// Harmless returns the text with a comment added, which makes it build again and changes nothing else.
func Harmless(file, clean, comment string) string {
	marker := source.LanguageOf(file, clean).CommentMarker()
	if ext := path.Ext(file); ext == ".vue" || ext == ".svelte" || ext == ".php" && strings.Contains(clean, "?>") {
		return clean + "\n" // The end of such a file is not code.
	}
	// Formatters want a blank line above the comment, and in Python two.
	gap := "\n\n"
	if marker == "#" {
		gap += "\n"
	}
	return strings.TrimRight(clean, "\n") + gap + marker + " " + comment + "\n"
}

func sites(file, clean string) []site {
	if !Knows(file, clean) || source.IsTestFile(file) || strings.HasSuffix(file, ".d.ts") || path.Ext(file) == ".pyi" {
		return nil
	}
	lang := source.LanguageOf(file, clean)
	lines := source.Scan(clean, lang)
	around := make([]source.Declaration, len(lines)+1)
	for _, d := range source.Outline(lines, lang) {
		for n := d.Header; n <= d.Last; n++ {
			if around[n].Kind != source.Test {
				around[n] = d
			}
		}
	}
	var code []source.Line
	for _, l := range lines {
		if l.HasCode() {
			code = append(code, l)
		}
	}
	var all []site
	var open source.Brackets
	for i, next := 0, 0; i < len(code); i++ {
		l, d := code[i], around[code[i].Number]
		if i >= next {
			if next = i + idleLines(code[i:]); next == i && d.Kind != source.Test {
				standsAlone := d.Kind == source.Function && d.Header < l.Number && !open.InList(lang) && source.IsWholeStatement(code, i)
				all = append(all, site{l, lang, d.Path, standsAlone})
			}
		}
		open.Read(l.Code, lang)
	}
	return all
}

// idleLines counts the lines, from the first, that are to be left alone.
func idleLines(code []source.Line) int {
	first := code[0]
	opensBlock := idleBlock.MatchString(first.Code) || excused.MatchString(first.Comment)
	if !opensBlock && !idleStatement.MatchString(first.Code) {
		return 0
	}
	n := 1
	if opensBlock {
		// An attribute or a decorator belongs to the block below it.
		for n < len(code) && strings.ContainsAny(strings.TrimSpace(code[n-1].Code)[:1], "#@") {
			n++
		}
		for n < len(code) && (code[n].Continued || len(code[n].Indent()) > len(first.Indent()) || strings.HasPrefix(strings.TrimSpace(code[n].Code), ")")) {
			n++
		}
		return n
	}
	// The statement ends where its parentheses close. A brace may open a body, which is not idle.
	depth := func(l source.Line) int { return strings.Count(l.Code, "(") - strings.Count(l.Code, ")") }
	for open := depth(first); open > 0 && n < len(code); n++ {
		open += depth(code[n])
	}
	return n
}
