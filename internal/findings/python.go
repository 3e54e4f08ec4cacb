package findings

import (
	"cmp"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	pytestSummary = lazyregexp.New(`^=+ short test summary info =+$`)
	pytestFailed  = lazyregexp.New(`^(?:FAILED|ERROR|SUBFAILED([(\[].*?[)\]])) (.+?)(?:::([^ \[]+(?:\[.*?\])?))?(?: - (.*))?$`)
	pytestTitle   = lazyregexp.New(`^_+ (?:ERROR (?:collecting|at \w+ of) )?(_*[^_ ].*) _+$`)
	pytestBodyEnd = lazyregexp.New(`^(-+ Captured |=+ .* =+$)`)
	pytestReason  = lazyregexp.New(`^E\s+(.+)$`)
	pytestRaised  = lazyregexp.New(`^E\s+([\w.]+(?:Error|Exception)\b.*)$`)

	unittestFailed = lazyregexp.New(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\w+) \(([\w.]+)\)(.*)$`)

	pythonFrame     = lazyregexp.New(`^ {2}File ".*", line \d+(, in .*)?$`)
	pythonException = lazyregexp.New(`^([A-Za-z_][\w.<>]*)(:.*)?$`)
	pythonChain     = lazyregexp.New(`^(During handling of the above exception|The above exception was the direct cause)`)
	pythonImport    = lazyregexp.New(`^(Import|ModuleNotFound)Error$`)
)

// pytest takes names from the closing summary, and places from the reports above it.
func pytest(t *transcript) []failure {
	reports := map[string][][]line{}
	for _, s := range sections(t.lines, pytestTitle) {
		reports[s.groups[1]] = append(reports[s.groups[1]], until(s.body, pytestBodyEnd))
	}

	var failures []failure
	for _, s := range sections(after(t.lines, pytestSummary), pytestFailed) {
		subtest, path, test, reason := s.groups[1], s.groups[2], s.groups[3], s.groups[4]
		name := strings.TrimSpace(cmp.Or(test, path) + " " + subtest)
		title := strings.ReplaceAll(name, "::", ".")
		var report []line
		if queue := reports[title]; len(queue) > 0 {
			report, reports[title] = queue[0], queue[1:]
		}
		// The summary's reason is cut to the terminal's width.
		reason = cmp.Or(capture(report, pytestReason), reason)
		places := placesIn(report)
		slices.Reverse(places)

		f := failedTest(path, name, reason, orFile(places, t.file(path)))
		if test == "" {
			f.key, f.unbuilt = path, true
			f.message = path + ": " + cmp.Or(capture(report, pytestRaised), reason, "not collected")
		}
		failures = append(failures, f)
	}
	return distinct(failures)
}

func unittest(t *transcript) []failure {
	var failures []failure
	for _, s := range sections(t.lines, unittestFailed) {
		method, subtest := s.groups[1], s.groups[3]
		class := strings.TrimSuffix(s.groups[2], "."+method)
		var raised traceback
		if all := tracebacks(s.body); len(all) > 0 {
			raised = all[0]
		}
		f := failedTest(class, method+subtest, raised.message, raised.places)
		f.unbuilt = class == "unittest.loader._FailedTest"
		failures = append(failures, f)
	}
	return failures
}

// pythonCrashes reads tracebacks that no test runner claims. A script's statement stands in for a test's name.
func pythonCrashes(t *transcript) []failure {
	var failures []failure
	for _, tb := range tracebacks(t.lines) {
		if len(tb.places) == 0 {
			continue
		}
		failures = append(failures, failure{
			key:     tb.places[len(tb.places)-1].file + ": " + tb.statement + ": " + tb.exception,
			message: tb.message,
			places:  tb.places,
			unbuilt: tb.unparsed || pythonImport.MatchString(tb.exception),
		})
	}
	return failures
}

type traceback struct {
	exception, message string
	// statement is the source line of the outermost project frame.
	statement string
	// places runs from the innermost project frame outwards.
	places []place
	// unparsed marks a syntax error in a project file.
	unparsed bool
}

// tracebacks gives the last exception of each chain.
func tracebacks(lines []line) []traceback {
	var all []traceback
	var open traceback
	for _, frame := range sections(lines, pythonFrame) {
		at := frame.heading.place
		if at.file != "" {
			if len(open.places) == 0 && len(frame.body) > 0 {
				open.statement = strings.TrimSpace(frame.body[0].text)
			}
			open.places = append(open.places, at)
		}
		i := index(frame.body, pythonException)
		if i < 0 {
			continue
		}
		if index(frame.body[i:], pythonChain) < 0 {
			open.message = frame.body[i].text
			open.exception, _, _ = strings.Cut(open.message, ":")
			open.unparsed = at.file != "" && frame.groups[1] == ""
			slices.Reverse(open.places)
			all = append(all, open)
		}
		open = traceback{}
	}
	return all
}
