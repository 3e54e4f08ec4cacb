package findings

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	cargoBinary  = starting("   ", ` *(?:Running (?:unittests )?(.+?) \(.*?([\w-]+)-[0-9a-f]+(?:\.exe)?\)|Doc-tests (\S+))$`)
	cargoStart   = starting("running ", `\d+ tests?$`)
	cargoPassed  = starting("test ", `(.+?)(?: - should panic)? \.\.\. ok$`)
	cargoResult  = starting("test result: ", `(?:ok|FAILED)\. (.*)$`)
	cargoOutput  = starting("---- ", `(.+) stdout ----$`)
	cargoCrashed = starting("thread '", `(.+)'.* (has overflowed its stack)$`)
	cargoRerun   = starting("error: ", `(?:(?:doc)?test failed, to rerun pass .(.*).|\d+ targets? failed:)$`)
	deniedLint   = holding("= note: `", "^\\s*= note: `(-D |#\\[(deny|forbid))")
	doctestLine  = lazyregexp.New(` \(line \d+\)`)
)

const (
	cargoRunner = "cargo test"
	cargoStatus = 101
)

// cargo reads Cargo, and Rust's test harness, which ends each test binary with a list of what failed.
type cargo struct {
	// suite names the test binary by its crate and its source. With -q, Cargo names none.
	suite   string
	file    place
	outputs map[string]*failure
	current *failure
	// listed holds the names under the last "failures:" line.
	listed []string
	inList bool

	// Cargo words a denied lint as it does a compile error.
	rejected, denied bool
	stoppedAt        string
	keptGoing        bool
}

func (c *cargo) read(t *tally, l *line) bool {
	switch {
	case cargoStart.matches(l):
		t.restart(cargoRunner)
		c.outputs, c.listed, c.current = map[string]*failure{}, nil, nil
	case cargoRerun.matches(l):
		t.statuses[cargoStatus] = true
		c.stoppedAt = cargoRerun.groups(l)[1]
		c.keptGoing = c.keptGoing || c.stoppedAt == ""
	case l.starts("   ") && !c.inList && c.current == nil && (strings.Contains(l.text, " Running ") || strings.Contains(l.text, " Doc-tests ")) && cargoBinary.matches(l):
		m := cargoBinary.groups(l)
		c.suite, c.file = strings.TrimSpace(m[2]+" "+m[1]), t.file(m[1])
		if m[3] != "" {
			c.suite = m[3] + " doctests"
		}
	case t.running[cargoRunner]:
		c.readTests(t, l)
	case l.starts("error: could not compile "):
		t.statuses[cargoStatus], c.rejected = true, true
	default:
		c.denied = c.denied || l.indented() && deniedLint.matches(l)
		return false
	}
	return true
}

func (c *cargo) readTests(t *tally, l *line) {
	switch {
	case cargoResult.matches(l):
		c.summary(t, countsIn(cargoResult.groups(l)[1]))
	case l.text == "failures:":
		c.inList, c.listed, c.current = true, nil, nil
	case cargoOutput.matches(l):
		c.inList, c.current = false, &failure{}
		c.outputs[cargoOutput.groups(l)[1]] = c.current
		t.bytes += failureBytes + len(l.text)
	case c.inList && l.starts("    "):
		c.listed = append(c.listed, l.text[4:])
		t.bytes += reportedBytes + len(l.text)
	case cargoCrashed.matches(l):
		m := cargoCrashed.groups(l)
		t.fail(failedTest(c.suite, m[1])).sayOnly(m[2])
	case c.current == nil:
		if m := cargoPassed.groups(l); m != nil {
			t.pass(c.suite, cargoName(m[1]), c.testFile(m[1]))
		}
	case l.starts("thread '") && strings.Contains(l.text, " panicked at "):
		*c.current = failure{printed: c.current.printed}
		t.transcribe(c.current, l.text)
		c.current.calledFrom(l.place)
	case l.starts("note: ") || l.starts("stack backtrace:") || l.text == "" && c.current.detail != "":
		c.current.endDetail()
	default:
		t.transcribe(c.current, l.text)
		c.current.say(l.text)
		c.current.calledFrom(l.place)
	}
}

// cargoName leaves the line number out of a doctest's name.
func cargoName(printed string) string {
	if !strings.Contains(printed, " (line ") {
		return printed
	}
	return doctestLine.ReplaceAllString(printed, "")
}

// testFile gives the binary's source for a test that is in no module of its own file.
func (c *cargo) testFile(name string) place {
	if strings.Contains(strings.TrimPrefix(name, "tests::"), "::") {
		return place{}
	}
	return c.file
}

func (c *cargo) summary(t *tally, counts map[string]int) {
	for _, name := range c.listed {
		f := failedTest(c.suite, cargoName(name)).in(c.testFile(name))
		if output := c.outputs[name]; output != nil {
			f.detail, f.places, f.printed = output.detail, output.places, output.printed
		}
		t.fail(f)
	}
	t.summary(cargoRunner, counts["passed"], counts["failed"], len(c.listed))
	t.ranSome = t.ranSome || counts["measured"] > 0
	t.finishSuite(c.suite)
	t.statuses[cargoStatus] = true
	c.suite, c.file, c.outputs, c.listed, c.current, c.inList = "", place{}, nil, nil, nil, false
}

func (c *cargo) finish(t *tally) {
	if c.rejected && !c.denied {
		t.unbuilt = true
		t.leaveOut("the crate did not compile, so nothing that needs it was checked; mend that first")
	}
	if c.rejected && strings.Contains(t.command.Script, "--workspace") && !strings.Contains(t.command.Script, "--keep-going") {
		t.leaveOut("Cargo stopped at the first crate that failed; add `--keep-going`")
	}
	// A lone crate's doctests come last.
	if c.stoppedAt != "" && c.stoppedAt != "--doc" && !c.keptGoing && !strings.Contains(t.command.Script, "--no-fail-fast") && !namesOneTarget(t.command.Script, c.stoppedAt) {
		t.leaveOut("cargo test stopped at the first test binary that failed; add `--no-fail-fast`")
	}
}

var cargoTarget = lazyregexp.New(`--(?:lib|bins?|tests?|examples?|bench(?:es)?|all-targets|workspace|all)\b`)

func namesOneTarget(script, failed string) bool {
	return strings.Contains(script+" ", " "+failed+" ") && len(cargoTarget.FindAllString(script, -1)) == 1
}
