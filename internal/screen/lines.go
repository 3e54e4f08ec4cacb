package screen

import (
	"fmt"
	"strings"
	"unicode"

	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
)

type line = source.Line

func folded(l line) string  { return strings.Join(strings.Fields(l.Raw), " ") }
func hasWords(l line) bool  { return strings.ContainsFunc(l.Raw, unicode.IsLetter) }
func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

// cite names a line in a reason.
func cite(l line) string {
	return fmt.Sprintf("line %d (%s)", l.Number, text.OneLine(l.Raw, 80))
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// linesOf returns a declaration's part of the lines that it was found in.
func linesOf(d source.Declaration, lines []line) []line { return lines[d.First-1 : d.Last] }

// withoutImports drops the imports, however many lines they take, and blank lines.
func withoutImports(lines []line, lang source.Language) []line {
	_, rest := source.SplitImports(lines, lang)
	return filter(rest, line.HasText)
}

// outside returns the lines that lie in none of the declarations, which are in the order of an outline.
func outside(declarations []source.Declaration, lines []line) []line {
	var found []line
	at := 0
	for _, d := range declarations {
		found = append(found, lines[at:max(at, d.First-1)]...)
		at = max(at, d.Last)
	}
	return append(found, lines[at:]...)
}

// withoutLocals drops what is declared inside a function or a test, which nothing else can use.
func withoutLocals(outline []source.Declaration) []source.Declaration {
	end := 0
	return filter(outline, func(d source.Declaration) bool {
		if d.Header <= end {
			return false
		}
		if d.Kind == source.Function || d.Kind == source.Test {
			end = d.Last
		}
		return true
	})
}

// listed joins the first few names.
func listed(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// followed adds advice to a finding, if there is one.
func followed(finding, advice string) string {
	if finding == "" {
		return ""
	}
	return finding + advice
}
