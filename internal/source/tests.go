package source

import (
	"slices"

	"goal-lsp/internal/lazyregexp"
)

var (
	testFolder = lazyregexp.New(`(?:^|/)(?:[Tt]ests?|specs?|__tests__|__mocks__|__snapshots__|testdata|e2e|cypress|\w+[-_.][Tt]ests?|[a-z]+Test|\w+Tests)/`)
	testName   = lazyregexp.New(`(?:^|/)(?:(?:test[-_][^/]*|tests?)\.\w+|conftest\.py|pytest\.ini|\.rspec|\.mocharc\.\w+|phpunit\.xml[.\w]*|` +
		`(?:jest|vitest|karma|playwright|cypress)\.(?:config|conf|setup|workspace)\.\w+|Test[A-Z]\w*\.\w+|(?:spec|test)_helper\.\w+)$|` +
		`[-_.](?:tests?|spec|unittest|cy|SUITE)\.\w+$|[a-z\d](?:Tests?|Spec|IT)\.\w+$|\.(?:bats|t|feature|snap)$`)

	// testCode is matched against code, where each literal is a run of quotes.
	testCode = lazyregexp.New(`\*testing\.[TBFM]\b|\btesting\.TB\b|\bimport\.meta\.vitest\b|^\s*(?:(?:async )?def test_|class \w+\(.*TestCase\)|` +
		`#\[(?:(?:\w+::)*(?:test|rstest)\b|cfg\(test\))|@(?:[Tt]est|ParameterizedTest)\b|\[(?:Fact|Theory|Test|TestMethod)\b|` +
		`(?:TYPED_)?TEST(?:_[FP]|_CASE)?\(|(?:it|test|describe|Deno\.test)(?:\.\w+)*(?:\(\s*"+\s*,| ["'].*(?:\bdo|\{)\s*$)|unittest\s*\{)`)
	prompt  = lazyregexp.New(`^\s*(?:>>>|iex(?:\(\d+\))?>|julia>|-- >>>) \S`)
	fence   = lazyregexp.New("^\\s*//[/!]\\s*```\\s*(.*)")
	notRust = lazyregexp.New(`\b(?:text|ignore|sh|bash|console|json|toml|yaml|txt|none)\b`)
)

// HoldsTests reports whether the file defines or configures tests, by its name or by its clean text.
func HoldsTests(file, clean string) bool {
	if IsTestFile(file) {
		return true
	}
	lang := LanguageOf(file, clean)
	lines := Scan(clean, lang)
	for _, l := range lines {
		if (lang.IsProgram() || lang == Unknown) && testCode.MatchString(l.Code) {
			return true
		}
	}
	return len(Doctests(lines, lang)) > 0
}

// IsTest reports whether a declaration's header or decorators make it a test, or a group of them. The lines are all that [Scan] gave.
func (d Declaration) IsTest(lines []Line) bool {
	return d.Kind == Test || slices.ContainsFunc(lines[d.First-1:d.Header], func(l Line) bool { return testCode.MatchString(l.Code) })
}

// IsTestFile reports whether the name or folder of a slash-separated path marks the whole file as part of the tests.
func IsTestFile(file string) bool { return testName.MatchString(file) || testFolder.MatchString(file) }

// Doctests returns the examples in documentation that a test runner runs: each is a prompt with its answer, or a block of Rust.
func Doctests(lines []Line, lang Language) [][]Line {
	var found [][]Line
	for i := 0; i < len(lines); i++ {
		start := i
		if m := fence.FindStringSubmatch(lines[i].Comment); m != nil && lang == Rust {
			for i++; i < len(lines) && lines[i].Comment != "" && !fence.MatchString(lines[i].Comment); {
				i++
			}
			if !notRust.MatchString(m[1]) {
				found = append(found, lines[start:i])
			}
		} else if prompt.MatchString(lines[i].Raw) && (!lang.IsProgram() || lang == Python && lines[i].Continued) {
			for i+1 < len(lines) && !endsAnswer.MatchString(lines[i+1].Raw) && !prompt.MatchString(lines[i+1].Raw) {
				i++
			}
			found = append(found, lines[start:i+1])
		}
	}
	return found
}

var endsAnswer = lazyregexp.New("^\\s*(?:$|\"\"\"|'''|```)")
