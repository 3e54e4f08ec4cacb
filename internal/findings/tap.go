package findings

import (
	"cmp"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	tapPlan      = starting("1..", `(\d+)(?: *#.*)?$`)
	tapDirective = lazyregexp.New(`(?i)(^|\s)# *(todo|skip)`)
	tapTiming    = lazyregexp.New(` (# time=\S+|in \d+ms)$`)
)

const tapRunner = "the TAP stream"

// tap reads the Test Anything Protocol, which node --test, Bats and Perl print.
type tap struct {
	// planned is the plan's count, once hasPlan is set, and points counts the results outside any subtest.
	planned, points int
	hasPlan         bool
	passed, failed  int
	// early holds the results that came before anything showed the output to be TAP.
	early  []func()
	scopes []tapScope
	uses   nameUses

	// last is the result whose YAML block may follow, and field is the key that is being read there.
	last    *tapResult
	field   string
	inBlock bool
	crash   nodeCrash
}

// A tapScope is an open subtest. Its name includes those of the subtests around it.
type tapScope struct {
	indent int
	name   string
}

type tapResult struct {
	*failure
	passed bool
	// group marks a result that only sums up its subtests.
	group bool
}

func (p *tap) read(t *tally, l *line) bool {
	text := strings.TrimLeft(l.text, " ")
	if p.last != nil && (p.inBlock && (l.indented() || text == "") || text == "---") {
		p.readBlock(t, l, text)
		return true
	}
	if p.last != nil && !p.last.passed && strings.HasPrefix(text, "# ") && !strings.HasPrefix(text, "# Subtest") && l.place.found() {
		p.last.calledFrom(l.place)
		return true
	}
	p.record(t)
	indent := len(l.text) - len(text)
	switch {
	case l.starts("TAP version "):
		p.open(t)
	case tapPlan.matches(l):
		if p.hasPlan {
			p.close(t)
		}
		p.open(t)
		p.hasPlan, p.planned = true, number(tapPlan.groups(l)[1])
	case strings.HasPrefix(text, "ok") || strings.HasPrefix(text, "not ok"):
		return p.readResult(t, indent, text) && t.running[tapRunner]
	case !t.running[tapRunner]:
		return false
	case strings.HasPrefix(text, "Bail out!"):
		t.stop("the tests bailed out; mend that first")
	case strings.HasPrefix(text, "# Subtest: "):
		name := p.nameAt(t, indent, text[len("# Subtest: "):])
		p.scopes = append(p.scopes, tapScope{indent, name + " > "})
	case p.hasPlan && p.points >= p.planned:
		p.close(t)
		return false
	case l.starts("# "):
		p.crash.readLine(l)
	}
	return true
}

func (p *tap) open(t *tally) {
	if p.hasPlan {
		p.close(t)
	}
	t.start(tapRunner)
	for _, record := range p.early {
		record()
	}
	p.early = nil
}

func (p *tap) nameAt(t *tally, indent int, name string) string {
	for len(p.scopes) > 0 && p.scopes[len(p.scopes)-1].indent >= indent {
		p.scopes = p.scopes[:len(p.scopes)-1]
	}
	if name = t.testName(name); len(p.scopes) > 0 {
		name = p.scopes[len(p.scopes)-1].name + name
	}
	return clip(name, maxLine)
}

func (p *tap) readResult(t *tally, indent int, text string) bool {
	rest, failed := strings.CutPrefix(text, "not ")
	if rest = rest[len("ok"):]; rest != "" && rest[0] != ' ' {
		return false
	}
	rest = strings.TrimSpace(rest)
	description := strings.TrimLeft(rest, "0123456789")
	digits := rest[:len(rest)-len(description)]
	if digits == "" && !t.running[tapRunner] {
		return false
	}
	if indent == 0 {
		p.points++
	}
	description = strings.TrimPrefix(strings.TrimSpace(description), "- ")
	if strings.Contains(description, "#") && tapDirective.MatchString(description) {
		return true
	}
	if strings.HasSuffix(description, "s") {
		description = tapTiming.ReplaceAllString(description, "")
	}
	name := p.nameAt(t, indent, cmp.Or(description, "test "+digits))
	p.last = &tapResult{failure: failedTest("", t.numbered(&p.uses, name)), passed: !failed}
	return true
}

func (p *tap) readBlock(t *tally, l *line, text string) {
	p.inBlock = text != "..."
	key, value, _ := strings.Cut(text, ": ")
	switch key {
	case "error", "message":
		if p.field = key; p.last.detail == "" && !strings.HasPrefix(value, "|") && !strings.HasPrefix(value, ">") {
			p.last.sayOnly(strings.Trim(value, `'"`))
		}
	case "type", "failureType":
		p.last.group = p.last.passed && value == "'suite'" || value == "'subtestsFailed'"
		if value == "'cancelledByParent'" {
			t.stop("node cancelled some tests; mend what ends them early")
		}
	case "location":
		p.last.in(l.place)
	case "exitCode":
		t.fileDied(p.last.failure, p.crash.take())
	case "code", "name", "stack", "severity":
		p.field = key
	default:
		if p.field == "error" || p.field == "message" {
			p.last.say(text)
		}
		p.last.calledFrom(l.place)
	}
}

// record counts the last result, once all about it has been read.
func (p *tap) record(t *tally) {
	if p.last == nil {
		return
	}
	result := p.last
	p.last, p.field, p.inBlock = nil, "", false
	record := func() {
		switch {
		case result.group:
		case result.passed:
			// Node calls a file with no tests a test that passed.
			if !hasExtension(result.title) || !t.file(result.title).found() {
				p.passed++
				t.pass("", result.test.Name, place{})
			}
		default:
			p.failed++
			t.fail(result.failure)
		}
	}
	if t.running[tapRunner] {
		record()
	} else {
		p.early = append(p.early, record)
		t.bytes += passedBytes * 2
	}
}

func (p *tap) close(t *tally) {
	if p.points != p.planned {
		t.stop("the tests that ran are not as many as the TAP plan says; mend what ends them early")
	}
	t.summary(tapRunner, p.passed, p.failed, p.failed)
	// Perl's tests exit with the number of failures.
	t.statuses[min(p.failed, 254)] = true
	*p = tap{uses: p.uses}
}

func (p *tap) finish(t *tally) {
	if p.record(t); p.hasPlan {
		p.close(t)
	} else if len(p.early) > 0 {
		// Only a plan shows that every test ran, or else the exit status.
		if p.open(t); t.exit == 0 {
			p.planned = p.points
			p.close(t)
		}
	}
}
