package scope

import (
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
)

var (
	// hook matches code that a runner applies to the tests around it.
	hook = lazyregexp.New(`(?i)\b(?:TestMain|init|_*set_?up\w*|_*tear_?down\w*|(?:before|after)_?(?:each|all|class)?|load_tests|pytest_\w+|autouse|run_?test|` +
		`def (?:run|fail|assert\w*|__\w+__)|fit|fdescribe)\s*[(=]|\.only\b|@(?:before|after)`)
	// directive matches a comment that tools obey.
	directive = lazyregexp.New(`^//(?:go:| ?\+build)|@(?:jest|vitest)-`)
	// checkLine matches one line that asserts, or is a row of a table.
	checkLine  = lazyregexp.New(`^\s*(?:(?:assert|expect|self\.assert|require\.|t\.Error)[^;]*;?|[({\[].*[)}\]],)\s*$`)
	importLine = lazyregexp.New(`^\s*(?:from \S+ import ([^*;]*)|import ([^*;]*?)(?: from "+;?)?|use (?:\w+::)*([^*;]*);|(?:\w+ )?"+|[()])\s*$`)
	identifier = lazyregexp.New(`\w+`)
)

// onlyAddsTests reports whether a test file keeps all its lines, and gains only new declarations, assertions, rows and imports.
func onlyAddsTests(file, before, after string) bool {
	lang := source.LanguageOf(file, after)
	if !lang.IsProgram() {
		return false
	}
	lines := source.Scan(after, lang)
	isNew := make([]bool, len(lines)+1)
	oldLines := source.Scan(before, lang)
	for _, hunk := range text.Diff(strings.TrimSuffix(before, "\n")+"\n", strings.TrimSuffix(after, "\n")+"\n") {
		added := strings.Join(hunk.New, "")
		if slices.ContainsFunc(oldLines[hunk.Start:min(hunk.End, len(oldLines))], func(old source.Line) bool { return !survives(old, added) }) {
			return false
		}
		for i := range hunk.New {
			isNew[min(hunk.NewStart+i+1, len(lines))] = true
		}
	}
	oldNames := identifier.FindAllString(before, -1)
	slices.Sort(oldNames)
	inNew := newDeclarations(lines, lang, isNew, oldNames)
	oldCode := map[string]bool{}
	for _, old := range oldLines {
		oldCode[old.Raw+"\n"+old.Code] = true
	}
	return !slices.ContainsFunc(lines, func(l source.Line) bool {
		switch {
		case !isNew[l.Number]: // New lines may have turned it into a comment or a literal.
			return !oldCode[l.Raw+"\n"+l.Code]
		case !l.HasCode():
			return directive.MatchString(l.Comment)
		}
		return hook.MatchString(l.Code) || !inNew[l.Number] && !checkLine.MatchString(l.Code) && !importsNewNames(l, oldLines, oldNames)
	})
}

// survives reports whether a replaced line is blank, or is an import whose words are all in what replaces it.
func survives(old source.Line, added string) bool {
	words := identifier.FindAllString(added, -1)
	return !old.HasText() || importLine.MatchString(old.Code) &&
		!slices.ContainsFunc(identifier.FindAllString(old.Raw, -1), func(word string) bool { return !slices.Contains(words, word) })
}

// newDeclarations marks the lines of the functions, types and tests that are wholly new and redefine nothing.
func newDeclarations(lines []source.Line, lang source.Language, isNew []bool, oldNames []string) []bool {
	inNew := make([]bool, len(isNew))
	for _, d := range source.Outline(lines, lang) {
		_, isTaken := slices.BinarySearch(oldNames, d.Name)
		if d.Kind == source.Variable || d.Kind == source.Section || isTaken && d.Kind != source.Test || slices.Contains(isNew[d.Header:d.Last], false) || !isNew[d.Header] {
			continue
		}
		for line := d.First; line <= d.Last; line++ {
			inNew[line] = true
		}
	}
	return inNew
}

// importsNewNames reports whether a line is an import that gives no old name a new meaning.
func importsNewNames(l source.Line, oldLines []source.Line, oldNames []string) bool {
	found := importLine.FindStringSubmatch(l.Code)
	if found == nil {
		return false
	}
	widens := slices.ContainsFunc(oldLines, func(old source.Line) bool { return old.HasText() && survives(old, l.Raw) })
	return widens || !slices.ContainsFunc(identifier.FindAllString(strings.Join(found[1:], " "), -1), func(name string) bool {
		_, isTaken := slices.BinarySearch(oldNames, name)
		return isTaken && name != "as"
	})
}
