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

// importsFrom returns the text that gives the program the imports of another, and how many of its lines come before that.
// Limit is the most that may.
func (p program) importsFrom(other program, limit int) (at int, added string) {
	own, last := p.imports()
	wanted, _ := other.imports()
	added = strings.Join(slices.DeleteFunc(wanted, func(statement string) bool { return slices.Contains(own, statement) }), "")
	if added == "" || last > 0 {
		return min(last, limit), added
	}
	return min(p.above(p.declarations[0]), limit), added + p.gap()
}
