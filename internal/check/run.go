package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// maxFindings bounds the findings that a run keeps with each iteration, and the places that any result lists. Evidence has every finding.
const maxFindings = 1000

// runKind is met when its command exits 0, each time.
var runKind = kind{
	read: func(c objectives.Criterion, next func() (execution, error)) (r objectives.Result, err error) {
		for range max(1, c.Repeat) {
			e, err := next()
			if err != nil {
				return r, err
			}
			if r = e.result(c); r.Verdict != objectives.Met {
				break
			}
			switch {
			case e.NoTests:
				r.Blind, r.Reason = true, "passed, but ran no tests, so it proves nothing"
			case !e.Ended:
				r.Blind, r.Reason = true, "passed, but its tests did not run to their end, so it proves nothing"
			}
		}
		return r, nil
	},
	explains: mentionedFiles,
}

func mentionedFiles(_ Question, r objectives.Result) []string {
	if r.Evidence == nil || r.Evidence.Divisible {
		return nil
	}
	return r.Evidence.Mentions
}

// result says whether one execution passes. Its evidence is the caller's to finish.
func (e execution) result(c objectives.Criterion) objectives.Result {
	seen := e.Evidence
	r := objectives.Result{
		ID: c.ID, Kind: c.Kind, Optional: c.Optional, Verdict: objectives.Unmet,
		Output: e.Output, TimedOut: e.TimedOut, Findings: []objectives.Finding{}, Evidence: &seen,
	}
	r.Tests = countTests(seen)
	switch {
	case r.TimedOut:
		r.Reason = fmt.Sprintf("timed out after %v", c.Timeout)
	case e.ExitCode != 0:
		r.Reason = fmt.Sprintf("exit %d", e.ExitCode)
	case len(e.reported.Findings) > 0:
		r.Reason, seen.Findings, seen.Unbuilt = "exit 0, but its report lists failures", e.reported.Findings, e.reported.Unbuilt
	case c.Expect != nil && e.matches[c.Expect.String()].found() == 0:
		r.Reason = fmt.Sprintf("exit 0, but the output does not match /%s/", c.Expect)
	case e.noReport:
		r.Verdict, r.Reason, seen.Findings = objectives.Unknown, fmt.Sprintf("exit 0, but it wrote no report at %s: correct `report`, or the command", c.Report), nil
		return r
	default:
		// What a passing command prints are warnings, or the output of its tests.
		r.Verdict, r.Reason, seen.Findings, seen.Unbuilt = objectives.Met, "passed", nil, false
		return r
	}
	r.Reason += cmp.Or(firstOf(seen.Findings), lastLine(e.Output))
	if e.Hint != "" {
		r.Reason += ". " + e.Hint
	}
	r.Unbuilt, r.TestsFailed, r.Findings = seen.Unbuilt, hasFailedTest(seen), Listed(seen.Findings)
	for _, place := range e.Places[:min(len(e.Places), maxFindings)] {
		r.Findings = append(r.Findings, objectives.Finding{File: place.File, Line: place.Line, Message: place.Message})
	}
	return r
}

// countTests gives nil where the numbers would mislead, since some tests did not get to run.
func countTests(seen evidence.Evidence) *objectives.Tests {
	var named objectives.Tests
	for _, f := range seen.Findings {
		if f.Kind == evidence.FailedTest {
			named.Failed++
		}
	}
	switch {
	case seen.Unbuilt:
		return nil
	case seen.Counts != nil && seen.Ended:
		return &objectives.Tests{Passed: seen.Counts.Passed, Failed: seen.Counts.Failed}
	case named.Failed > 0 && seen.Exit != 0:
		return &named
	}
	return nil
}

func hasFailedTest(seen evidence.Evidence) bool {
	return slices.ContainsFunc(seen.Findings, func(f evidence.Finding) bool { return f.Kind == evidence.FailedTest })
}

// Listed turns the findings of some evidence into a result's.
func Listed(all []evidence.Finding) []objectives.Finding {
	listed := []objectives.Finding{}
	for _, f := range all {
		listed = append(listed, objectives.Finding{File: f.File, Line: f.Line, Message: f.Message, Key: cmp.Or(f.Key, f.Test.ID())})
	}
	return listed
}

// firstOf continues a failure's reason with its first finding.
func firstOf(all []evidence.Finding) string {
	switch len(all) {
	case 0:
		return ""
	case 1:
		return ": " + text.OneLine(all[0].Message, 200)
	}
	return fmt.Sprintf(": %s (and %d more)", text.OneLine(all[0].Message, 200), len(all)-1)
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	if output == "" {
		return ""
	}
	return ": " + text.OneLine(output[strings.LastIndexByte(output, '\n')+1:], 200)
}
