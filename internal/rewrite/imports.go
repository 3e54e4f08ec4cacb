package rewrite

import (
	"slices"
	"strings"

	"goal-lsp/internal/source"
)

// imports lists those that lie in no block, each as a statement of its own, and gives the last line that they take.
func (p program) imports() (all []string, last int) {
	lines, _ := source.SplitImports(p.lines, p.lang)
	isTop := false
	for _, l := range lines {
		if l.StartsImport() {
			isTop = l.Indent() == ""
		}
		switch {
		case !isTop:
			continue
		case p.lang == source.Go && strings.Contains(l.Code, `"`):
			spec := strings.TrimPrefix(l.Raw[:len(strings.TrimRight(l.Code, " "))], "import")
			all = append(all, "import "+strings.TrimSpace(spec)+"\n")
		case p.lang == source.Go:
		case l.StartsImport():
			all = append(all, l.Raw+"\n")
		default:
			all[len(all)-1] += l.Raw + "\n"
		}
		last = l.Number
	}
	return all, last
}

// importsFor returns the text that gives the program what some new code needs of an answer's imports, and how many of its lines come before that.
func (p program) importsFor(code string, answer program) (at int, added string) {
	own, last := p.imports()
	offered, _ := answer.imports()
	var words []string
	for _, l := range source.Scan(code, p.lang) {
		words = append(words, l.Words()...)
	}
	for _, statement := range offered {
		if !slices.Contains(own, statement) && p.serves(statement, words) {
			added += statement
		}
	}
	switch {
	case added == "" || last > 0:
		return last, added
	case p.lang == source.Go:
		return 1 + slices.IndexFunc(p.lines, func(l source.Line) bool { return strings.HasPrefix(l.Code, "package ") }), "\n" + added
	}
	return p.above(p.declarations[0]), added + p.gap()
}

// serves reports whether new code with those words may need an import. Only in some languages does an import name what it gives.
func (p program) serves(statement string, words []string) bool {
	if p.lang != source.Go && p.lang != source.Python && p.lang != source.JavaScript {
		return true
	}
	return slices.ContainsFunc(source.Line{Code: statement}.Words(), func(word string) bool {
		isOwn := slices.ContainsFunc(p.declarations, func(d source.Declaration) bool { return d.Name == word })
		isKeyword := slices.Contains([]string{"import", "from", "as", "const", "require"}, word)
		return !isOwn && !isKeyword && slices.Contains(words, word)
	})
}
