package findings

import (
	"cmp"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	tapLine      = lazyregexp.New(`^( *)(?:# Subtest: (.*)|(ok|not ok)\b ?(\d*) ?(?:- )?(.*))$`)
	tapDirective = lazyregexp.New(`(?i)(^|\s)# *(todo|skip)`)
	tapTiming    = lazyregexp.New(` (# time=\S+|in \d+ms)$`)
	tapPlan      = lazyregexp.New(`^(TAP version \d+|1\.\.\d+.*)$`)
	tapBodyEnd   = lazyregexp.New(`^ *(\.\.\.|1\.\.\d+)$`)
	tapParent    = lazyregexp.New(`^ *failureType: 'subtestsFailed'$`)
	tapReason    = lazyregexp.New(`^ *(?:error|message): (.*)$`)
	tapField     = lazyregexp.New(`^ *(code|name|stack|severity): `)
	tapStack     = lazyregexp.New(`^ *stack: `)
)

// A tapScope is an open subtest. Its name includes those of the subtests around it.
type tapScope struct {
	indent int
	name   string
}

func tap(t *transcript) []failure {
	if !t.has(tapPlan) {
		return nil
	}
	var failures []failure
	scopes := []tapScope{{indent: -1}}
	for _, s := range sections(t.lines, tapLine) {
		indent, subtest, status, number, description := len(s.groups[1]), s.groups[2], s.groups[3], s.groups[4], s.groups[5]
		for scopes[len(scopes)-1].indent >= indent {
			scopes = scopes[:len(scopes)-1]
		}
		name := clip(scopes[len(scopes)-1].name + t.testName(cmp.Or(subtest, tapTiming.ReplaceAllString(description, ""), "test "+number)))
		body := until(s.body, tapBodyEnd)
		switch {
		case status == "":
			scopes = append(scopes, tapScope{indent, name + " > "})
		case status == "not ok" && !tapDirective.MatchString(description) && index(body, tapParent) < 0:
			places := append(placesIn(after(body, tapStack)), placesIn(body)...)
			failures = append(failures, failedTest("", name, tapDetail(body), places))
		}
	}
	return failures
}

func tapDetail(body []line) string {
	reason := capture(body, tapReason)
	if strings.HasPrefix(reason, "|") || strings.HasPrefix(reason, ">") {
		return summary(until(after(body, tapReason), tapField))
	}
	return strings.Trim(reason, `'"`)
}
