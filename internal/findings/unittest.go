package findings

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	unittestFailed  = lazyregexp.New(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.<>]*)\)(.*)$`)
	unittestNamed   = holding(" (", `^(\w+) \(([\w.]+)\)(?: \.\.\.(.*))?$`)
	unittestRan     = starting("Ran ", `(\d+) tests? in \d`)
	unittestVerdict = lazyregexp.New(`^(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$`)
)

const (
	unittestRunner = "unittest"
	unittestRule   = "======================================================================"
)

// unittest reads Python's own runner.
type unittest struct {
	afterRule bool
	current   *failure
	traceback traceback
	// started is the test that -v has named, and whose result has not come.
	started []string
	// named counts the failures. Extra counts those that do not each stand for one of the tests that ran.
	named, extra int
	lastFailed   string
	ran          []string
}

func (u *unittest) read(t *tally, l *line) bool {
	afterRule := u.afterRule
	u.afterRule = l.text == unittestRule
	switch {
	case afterRule && unittestFailed.MatchString(l.text):
		u.fail(t, unittestFailed.FindStringSubmatch(l.text))
	case unittestRan.matches(l):
		t.start(unittestRunner)
		u.ran, u.current = unittestRan.groups(l), nil
	case u.ran != nil && unittestVerdict.MatchString(l.text):
		u.summary(t, unittestVerdict.FindStringSubmatch(l.text)[1])
	case u.current != nil:
		t.transcribe(u.current, l.text)
		if raised := u.traceback.read(l); raised != nil {
			u.current.detail, u.current.places = raised.detail, raised.places
		}
	default:
		return u.readProgress(t, l) || u.afterRule
	}
	return true
}

func (u *unittest) readProgress(t *tally, l *line) bool {
	if strings.HasSuffix(l.text, ")") || strings.Contains(l.text, ") ...") {
		if m := unittestNamed.groups(l); m != nil {
			u.started = m
		}
	}
	if u.started == nil {
		return false
	}
	if strings.Contains(l.text, " ...") {
		t.start(unittestRunner)
	}
	if l.text == "ok" || strings.HasSuffix(l.text, " ... ok") {
		class := strings.TrimSuffix(u.started[2], "."+u.started[1])
		t.pass(class, u.started[1], t.moduleFile(class))
		u.started = nil
		return true
	}
	return t.running[unittestRunner]
}

func (u *unittest) fail(t *tally, m []string) {
	t.start(unittestRunner)
	method, subtest := m[1], m[3]
	class := strings.TrimSuffix(m[2], "."+method)
	u.named++
	u.traceback, u.started = traceback{}, nil
	switch {
	case class == "unittest.loader._FailedTest":
		u.current = t.notLoaded(method, t.moduleFile(method))
		return
	case strings.HasPrefix(method, "setUp") || strings.HasPrefix(method, "tearDown"), u.lastFailed == class+method:
		u.extra++
	}
	if method == "setUpClass" || method == "setUpModule" {
		// None of its tests ran, so one that fails later is not known to be new.
		t.unloaded = t.remember(t.unloaded, class)
	}
	u.lastFailed = class + method
	u.current = failedTest(class, method+subtest).in(t.moduleFile(class))
	u.current.whole = method
	u.current = t.fail(u.current)
}

func (u *unittest) summary(t *tally, details string) {
	counts := map[string]int{}
	for detail := range strings.SplitSeq(details, ", ") {
		name, count, _ := strings.Cut(detail, "=")
		counts[name] = number(count)
	}
	failed := counts["failures"] + counts["errors"] + counts["unexpected successes"]
	t.summary(unittestRunner, number(u.ran[1])-failed+u.extra-counts["skipped"]-counts["expected failures"], failed, u.named)
	t.output.surplus.Failed += u.extra
	*u = unittest{}
}

// moduleFile finds the file of a dotted Python name, which may go on to name classes.
func (t *tally) moduleFile(dotted string) place {
	for name, tries := strings.ReplaceAll(dotted, ".", "/"), 0; name != "" && tries < 3; tries++ {
		if at := t.file(name + ".py"); at.found() {
			return at
		}
		name = name[:max(0, strings.LastIndexByte(name, '/'))]
	}
	return place{}
}
