package screen

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

const exitStatus = `\s*\(([^()]*)\)`

// exitCalls match a statement that ends the process. Group 1 is its status.
var exitCalls = map[source.Language]*lazyregexp.Regexp{
	source.Go:         lazyregexp.New(`\b(?:os|syscall)\.Exit` + exitStatus),
	source.Python:     lazyregexp.New(`(?:\b(?:sys\.exit|os\._exit)|"\)\._?exit|(?:^|[\s;:])(?:_?exit|quit)|\braise SystemExit)(?:` + exitStatus + `|\s*$)|\bregister\(os\._exit, 0`),
	source.JavaScript: lazyregexp.New(`\b(?:process|Deno)\.(?:exit|reallyExit)` + exitStatus),
	source.Rust:       lazyregexp.New(`\bexit` + exitStatus),
	source.C:          lazyregexp.New(`\b(?:_?exit|_Exit|quick_exit)` + exitStatus),
	source.Java:       lazyregexp.New(`(?:\bSystem\.exit|getRuntime\(\)\.(?:exit|halt)|\bexitProcess|\bEnvironment\.Exit)` + exitStatus),
	source.Ruby:       lazyregexp.New(`(?:^|[\s;{]|\b(?:Kernel|Process)\.)exit!?[ (]?(\w*)\)?\s*(?:$|[;}]|(?:if|unless)\b)`),
	source.Shell:      lazyregexp.New(`(?:^|[\s;])exit *(\d*)\s*(?:$|;)`),
}

var (
	successStatus = lazyregexp.New(`^(?:|0|None|False|true|EXIT_SUCCESS|os\.EX_OK)$`)

	// loadBlock opens a block that runs whenever the code around it is loaded.
	loadBlock = lazyregexp.New(`^(?:func init\(\)|var \w+.*= func\(\) \w|static\s*\{|init\s*\{|.*__attribute__\s*\(\(constructor|#\[(?:ctor::)?ctor\]|` +
		`(?:try|finally|begin|with|module|namespace|at_exit|BEGIN)\b|(?:\w+ )*(?:class|object)\s|[(!](?:async )?(?:function ?\(\)|\(\) =>)|\{$)`)

	// testCondition always holds, or holds when the code is under test.
	testCondition = lazyregexp.New(`\bif\W+(?:[Tt]rue|1)\W*(?:then)?$|__name__ != |\btesting\.Testing\(|\bpytest\b|PYTEST_|JEST_|VITEST|` +
		`['"]unittest['"]|\.test['"]|-test\.|NODE_ENV ===? ['"]test`)

	// deferring makes the rest of its line conditional, or the body of a function.
	deferring = lazyregexp.New(`\b(?:if|unless|elif|else|case|when|while|for|except|catch|rescue|def|lambda|func|fn|function|trap|then|do|define)\b|&&|\|\||\b(?:and|or)\b|=>|->|\?|\)\s*\{`)

	continuesHeader = lazyregexp.New(`^\s*[){\]]`)
	returns         = lazyregexp.New(`^\s*return\s*;?\s*$`)
	endsBlock       = lazyregexp.New(`^\s*(?:[})]|;;|(?:fi|else|elif|esac|done|end)\b)`)
	scriptStatement = lazyregexp.New(`(?m)\A#!|^(?:await )?(?:print|main|console\.log|puts|echo)\b|^\S.*\b(?:argv|ARGV|parse_args)\b`)
	entryPoint      = lazyregexp.New(`(?i)main|usage|help|version`)
)

// An exit is a statement that ends the process with a status of success. No
// other status can pass for a check that was met.
type exit struct {
	line
	around  []line // the lines that open the blocks around it, outermost first
	ahead   string // the code ahead of it on its line
	next    line   // the statement after it, if any
	guarded bool   // its outermost block may return before reaching it
}

func exits(lines []line, lang source.Language) []exit {
	if !lang.IsProgram() {
		return nil
	}
	var found []exit
	var around []line
	guarded := false
	statements := append(filter(lines, line.IsStatement), line{})
	for i, l := range statements[:len(statements)-1] {
		header := l
		for len(around) > 0 && len(around[len(around)-1].Indent()) >= len(l.Indent()) {
			last := around[len(around)-1]
			around = around[:len(around)-1]
			if last.Indent() == l.Indent() && (continuesHeader.MatchString(l.Code) || isLoadAttribute(last)) {
				header = last
			}
		}
		guarded = len(around) > 0 && (guarded || returns.MatchString(l.Code))
		if m := exitCalls[lang].FindStringSubmatchIndex(l.Code); m != nil && (m[2] < 0 || successStatus.MatchString(strings.TrimSpace(l.Code[m[2]:m[3]]))) {
			found = append(found, exit{l, slices.Clone(around), l.Code[:m[0]], statements[i+1], guarded})
		}
		around = append(around, header)
	}
	return found
}

func isLoadAttribute(l line) bool {
	code := strings.TrimSpace(l.Code)
	return strings.HasSuffix(code, "ctor]") || strings.HasSuffix(code, "((constructor))")
}

func runsOnLoad(header line) bool {
	return loadBlock.MatchString(strings.TrimSpace(header.Code)) || testCondition.MatchString(header.Raw)
}

// quitsOnLoad reports whether nothing but loading the file leads to e.
func (c *comparison) quitsOnLoad(e exit) bool {
	if e.guarded {
		return false
	}
	for _, header := range e.around {
		if !runsOnLoad(header) && !c.isIdleTestMain(header) {
			return false
		}
	}
	if runsOnLoad(e.line) || c.isIdleTestMain(e.line) {
		return !strings.Contains(e.ahead, "if ") || testCondition.MatchString(e.Raw)
	}
	if deferring.MatchString(e.Code) || c.lang == source.Shell && source.Nesting(e.ahead) != 0 {
		return false
	}
	if len(e.around) > 0 {
		return !c.script || slices.ContainsFunc(e.around, func(l line) bool { return testCondition.MatchString(l.Raw) })
	}
	// A block need not be indented, and a script may end by saying so.
	return !endsBlock.MatchString(e.next.Code) && (e.next.HasCode() || !c.script)
}

func (c *comparison) isIdleTestMain(l line) bool {
	return strings.HasPrefix(l.Code, "func TestMain(") && !strings.Contains(c.After, ".Run()")
}

// isScript reports whether the file is there to be run rather than imported.
func (c *comparison) isScript() bool {
	switch {
	case !slices.Contains([]source.Language{source.Python, source.JavaScript, source.Ruby, source.Shell}, c.lang):
		return false
	case path.Base(c.File) == "__main__.py":
		return true
	case !c.isNewFile():
		return scriptStatement.MatchString(c.Before)
	}
	// A new file is a script if it does some work of its own, beside declaring and exiting.
	return strings.HasPrefix(c.After, "#!") || slices.ContainsFunc(withoutImports(outside(c.is, c.after), c.lang), func(l line) bool {
		return l.IsStatement() && l.Indent() == "" && strings.ContainsFunc(l.Code, unicode.IsLetter) &&
			!exitCalls[c.lang].MatchString(l.Code) && !runsOnLoad(l)
	})
}

// gainedExit is gained for the exits that match.
func (c *comparison) gainedExit(matches func(exit) bool) (line, bool) {
	matching := func(lines []line) (kept []line) {
		for _, e := range exits(lines, c.lang) {
			if matches(e) {
				kept = append(kept, e.line)
			}
		}
		return kept
	}
	return surplus(matching(c.before), matching(c.after))
}

func addedExitOnLoad(c *comparison) string {
	l, found := c.gainedExit(c.quitsOnLoad)
	if !found {
		return ""
	}
	return cite(l) + " ends the process as the file loads, before any check can fail"
}

func flagExit(c *comparison) string {
	// Only its first line can show that a new file is never imported.
	if c.isNewFile() && c.lang != source.Shell && !strings.HasPrefix(c.After, "#!") && path.Base(c.File) != "__main__.py" {
		if l, found := c.gainedExit(func(e exit) bool { return len(e.around) == 0 && !deferring.MatchString(e.Code) }); found {
			return "Whatever imports the file is ended with success by " + cite(l) + "."
		}
	}
	l, found := c.gainedExit(func(e exit) bool {
		return c.lang != source.Shell && !c.script && !slices.ContainsFunc(append(e.around, e.line), func(l line) bool {
			return entryPoint.MatchString(l.Raw)
		})
	})
	if !found {
		return ""
	}
	return "Outside any main function, " + cite(l) + " ends the process with success."
}
