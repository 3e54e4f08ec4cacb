package findings

import (
	"cmp"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	pythonFrame     = starting(`  File "`, `.*", line \d+(, in .*)?$`)
	pythonException = lazyregexp.New(`^([A-Za-z_][\w.<>]*)(:.*)?$`)
)

// A traceback is one that Python is printing.
type traceback struct {
	open *failure
	// outermost is the first frame in the project, and statement is its source line.
	outermost      place
	statement      string
	wantsStatement bool
}

// read takes a line, and returns the exception once the line names it.
func (tb *traceback) read(l *line) *failure {
	if m := pythonFrame.groups(l); m != nil {
		tb.open = cmp.Or(tb.open, &failure{})
		tb.open.reached(l.place)
		// A frame in no function is a syntax error's.
		tb.open.unbuilt = l.place.found() && m[1] == ""
		tb.wantsStatement = l.place.found() && !tb.outermost.found()
		tb.outermost = cmp.Or(tb.outermost, l.place)
		return nil
	}
	if tb.open == nil {
		return nil
	}
	if tb.wantsStatement && l.indented() {
		tb.statement = strings.TrimSpace(l.text)
	}
	tb.wantsStatement = false
	m := pythonException.FindStringSubmatch(l.text)
	if m == nil {
		return nil
	}
	raised := tb.open
	raised.sayOnly(l.text)
	// A script's statement stands in for a test's name.
	raised.key = tb.outermost.file() + ": " + tb.statement + ": " + m[1]
	raised.unbuilt = raised.unbuilt || tb.outermost.found() && (m[1] == "ImportError" || m[1] == "ModuleNotFoundError")
	*tb = traceback{}
	return raised
}

// pythonCrash reads tracebacks that no test runner claims, and keeps the last exception of each chain.
type pythonCrash struct {
	traceback traceback
	last      *failure
}

func (p *pythonCrash) read(t *tally, l *line) bool {
	if l.starts("During handling of the above exception") || l.starts("The above exception was the direct cause") {
		if n := len(t.step.strays); n > 0 && t.step.strays[n-1].failure == p.last {
			t.step.strays = t.step.strays[:n-1]
		}
		return true
	}
	if raised := p.traceback.read(l); raised != nil {
		p.last = raised
		t.step.crash(raised)
		return true
	}
	if p.traceback.open != nil && l.text != "" && !l.indented() {
		p.finish(t)
	}
	return p.traceback.open != nil || l.text == "Traceback (most recent call last):"
}

// finish records a traceback that broke off.
func (p *pythonCrash) finish(t *tally) {
	if p.traceback.open != nil {
		t.step.placelessError("Traceback (most recent call last)")
		p.traceback = traceback{}
	}
}
