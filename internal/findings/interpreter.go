package findings

import (
	"strings"

	"goal-lsp/internal/evidence"
)

var (
	rubyCrash = holding(":in ", "^\\S.*:\\d+:in [`'].*?': (.*) \\(([A-Z][\\w:]*)\\)$")
	phpCrash  = holding(" error: ", `^(?:PHP )?(Fatal|Parse) error: +(.*?)(?: in (\S+?)(?::| on line )(\d+))?$`)
	// scriptRejected is how dash, bash and Perl refuse a script. Bash's other syntax errors are of arithmetic, at run time.
	scriptRejected = holding("", `^[^\s:][^:]*: (\d+: ([^:]+: )?Syntax error: |`+
		`line \d+: (syntax error near unexpected token|syntax error: unexpected end of file|unexpected EOF while looking))|^syntax error at .+ line \d+`)
)

// interpreter reads the one line in which Ruby, PHP, Perl or a shell gives up on a script.
type interpreter struct{ rejected bool }

func (i *interpreter) read(t *tally, l *line) bool {
	if m := rubyCrash.groups(l); m != nil {
		f := &failure{key: l.place.file() + ": " + m[2], unbuilt: m[2] == "SyntaxError" || m[2] == "LoadError"}
		f.sayOnly(m[2] + ": " + m[1])
		f.calledFrom(l.place)
		t.step.crash(f)
		return true
	}
	if m := phpCrash.groups(l); m != nil {
		at := t.file(m[3])
		at.line = number(m[4])
		f := &failure{key: at.file() + ": " + evidence.Steady(m[2]), unbuilt: m[1] == "Parse" || strings.Contains(m[2], "ParseError")}
		f.sayOnly(m[2])
		f.calledFrom(at)
		t.step.crash(f)
		return true
	}
	if (strings.Contains(l.text, "yntax error") || strings.Contains(l.text, "unexpected EOF")) && scriptRejected.matches(l) {
		i.rejected = true
		t.step.placelessError(l.text)
		return true
	}
	return false
}

func (i *interpreter) finish(t *tally) {
	// Beside a test runner, a rejected script is one that a test ran.
	t.unbuilt = t.unbuilt || i.rejected && t.summaries == 0
}
