package source

import "goal-lsp/internal/lazyregexp"

var importLine = lazyregexp.New(`^\s*(?:import\b|from \S+ import\b|(?:pub )?use |extern crate |#\s*include\b|using [\w. =:]+;|` +
	`require(?:_relative)?[ (]"|(?:source|\.) +["$./\w]|(?:const|let|var) [^=]+= require\()`)

// StartsImport reports whether the line is an import, or the first of several that make one.
func (l Line) StartsImport() bool { return importLine.MatchString(l.Code) }

// SplitImports tells the lines of a program's imports from the rest.
func SplitImports(lines []Line, lang Language) (imports, rest []Line) {
	depth := 0
	for _, l := range lines {
		if depth > 0 || lang.IsProgram() && l.StartsImport() {
			imports, depth = append(imports, l), depth+Nesting(l.Code)
		} else {
			rest = append(rest, l)
		}
	}
	return imports, rest
}
