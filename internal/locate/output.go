package locate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
)

const (
	// leastShare is the room below which a failure would say too little to be worth showing.
	leastShare = 200
	// leastClip is the least room in which a clipped text says more than that it was clipped.
	leastClip = 100
)

var (
	// ornamentLine matches rules and carets, which cost tokens and tell a model nothing.
	ornamentLine = lazyregexp.New(`^[ \t]*(?:(?:\| +)?[\^~]+|[=_-]{20,}|(?:_ ){10,}_?|⎯{5,}(?:\[\d+/\d+\]⎯*)?) *$`)
	// passingStart and passingWord match what test runners print about a test that is starting, passed or was skipped.
	passingStart = lazyregexp.New(`^\s*(?:[✓✔√↓○] |(?:--- )?(?:PASS|SKIP)\b|=== (?:RUN|PAUSE|CONT|NAME) |ok\s|\?\s+\S+\s+\[no test files|` +
		`\[ +(?:RUN|OK) +\]|(?:\S+ )?[.s]+ +\[ *\d+%\]$)`)
	passingWord = lazyregexp.New(`(?:^| )(?:PASSED|SKIPPED)(?: |$)| \.\.\. (?:ok|ignored|skipped.*)$`)
	// backgroundLine matches quoted source, which the prompt shows anyway, and the parts of a stack that name no project file.
	backgroundLine = lazyregexp.New(`^(?:\s*\d+ ?\||\s*(?:at|❯) .*(?:node_modules|node:internal|/rustc/)| +\d+: \S.*::|` +
		`note: .*RUST_BACKTRACE|stack backtrace:|Traceback \(most recent|self = <)`)
)

// isPassing spares most lines the pattern that has to be tried at every byte.
func isPassing(line string) bool {
	mayHaveWord := strings.Contains(line, "PASSED") || strings.Contains(line, "SKIPPED") || strings.Contains(line, " ... ")
	return passingStart.MatchString(line) || mayHaveWord && passingWord.MatchString(line)
}

// Digest fits a failed command's output into maxBytes of a prompt. Colour and ornaments are dropped, and control
// characters are escaped. An output that then fits is otherwise kept as it is. Of a longer one, the failures in seen
// come first and share the room, and passing lines are left out. Seen may be nil.
func Digest(output string, seen *evidence.Evidence, maxBytes int) string {
	output = readable(output)
	var failures []evidence.Finding
	if seen != nil {
		failures = seen.Findings
	}
	if len(output) <= maxBytes && !omitsDetail(output, failures) {
		return output
	}
	rest := linesWhere(output, func(line string) bool { return line != "" && !isPassing(line) })
	closing := closingLines(rest, maxBytes/8)
	told := tellFailures(failures, maxBytes-len(closing)-len(restHeading))
	if told == "" {
		return text.Clip(cmp.Or(rest, output), maxBytes)
	}
	said := map[string]bool{}
	for line := range strings.Lines(told) {
		said[strings.TrimSpace(line)] = true
	}
	rest = linesWhere(rest, func(line string) bool { return !said[strings.TrimSpace(line)] && !backgroundLine.MatchString(line) })
	if room := maxBytes - len(told) - len(restHeading); len(rest) <= room {
		closing = rest
	} else if room >= 2*len(closing)+leastClip {
		closing = text.Clip(rest, room)
	}
	if closing == "" {
		return told
	}
	return told + restHeading + closing
}

const restHeading = "\n\n[from the rest of the output]\n"

// omitsDetail reports whether a failure's report is not in the output, as when only a JUnit file holds it.
func omitsDetail(output string, failures []evidence.Finding) bool {
	return slices.ContainsFunc(failures, func(f evidence.Finding) bool {
		first, _, _ := strings.Cut(f.Detail, "\n")
		return !strings.Contains(output, strings.TrimSpace(strings.TrimSuffix(readable(first), "…")))
	})
}

// tellFailures gives each failure an equal share of the room. What a short one leaves goes to the longer ones.
func tellFailures(failures []evidence.Finding, maxBytes int) string {
	const moreBytes = 50
	var reports []failureReport
	room, needed := maxBytes-moreBytes, 0
	for _, f := range mostTellingFirst(failures) {
		report := newFailureReport(f)
		if needed += min(len(report.whole)+1, leastShare); needed > room && len(reports) > 0 || room < leastClip {
			break
		}
		reports = append(reports, report)
	}
	bySize := make([]*failureReport, len(reports))
	for i := range reports {
		bySize[i] = &reports[i]
	}
	slices.SortStableFunc(bySize, func(a, b *failureReport) int { return len(a.whole) - len(b.whole) })
	for i, report := range bySize {
		report.whole = report.within(room/(len(bySize)-i) - 1)
		room -= len(report.whole) + 1
	}
	var told []string
	for _, report := range reports {
		told = append(told, report.whole)
	}
	if more := len(failures) - len(reports); more > 0 && len(told) > 0 {
		told = append(told, fmt.Sprintf("[failures left out: %d]", more))
	}
	return strings.Join(told, "\n")
}

// mostTellingFirst puts what kept code from running before failed tests, and those before a linter's remarks.
func mostTellingFirst(failures []evidence.Finding) []evidence.Finding {
	const most = 500
	var ranks [3][]evidence.Finding
	for _, f := range failures {
		rank := 1
		if f.Unbuilt {
			rank = 0
		} else if f.Kind == evidence.Reported {
			rank = 2
		}
		if len(ranks[rank]) < most {
			ranks[rank] = append(ranks[rank], f)
		}
	}
	return slices.Concat(ranks[:]...)
}

// A failureReport is one failure in full, and in the parts from which a shorter telling is made.
type failureReport struct{ whole, heading, message, detail string }

func newFailureReport(f evidence.Finding) failureReport {
	place := escapeControls(f.File)
	if f.Line > 0 && place != "" {
		place += ":" + strconv.Itoa(f.Line)
	}
	if place != "" {
		place += ": "
	}
	if f.Kind == evidence.FailedTest {
		place = "FAIL " + place
	}
	r := failureReport{message: place + readable(f.Message), detail: readable(f.Detail)}
	r.whole, r.heading = r.message, r.message
	if r.detail != "" {
		said := strings.TrimPrefix(readable(f.Message), f.Test.Name+": ")
		if f.Kind == evidence.FailedTest && strings.Contains(strings.Join(strings.Fields(r.detail), " "), strings.Join(strings.Fields(said), " ")) {
			r.heading = place + readable(f.Test.Name)
		}
		r.whole = r.heading + "\n" + r.detail
	}
	return r
}

// within gives up quoted source first, then the middle of the detail, and the failure's message last.
func (r failureReport) within(maxBytes int) string {
	if len(r.whole) <= maxBytes {
		return r.whole
	}
	detail := linesWhere(r.detail, func(line string) bool { return !backgroundLine.MatchString(line) })
	if short := r.heading + "\n" + detail; detail != "" && len(short) <= maxBytes {
		return short
	}
	detail = linesWhere(detail, func(line string) bool { return !strings.Contains(r.message, strings.TrimSpace(line)) })
	if room := maxBytes - len(r.message) - 1; detail != "" && room >= min(leastClip, len(detail)) {
		return r.message + "\n" + text.Clip(detail, room)
	}
	return text.Clip(r.message, maxBytes)
}

// closingLines returns the last few lines that fit, where a runner puts its counts.
func closingLines(s string, maxBytes int) string {
	start := len(s)
	for range 4 {
		previous := strings.LastIndexByte(s[:max(0, start-1)], '\n') + 1
		if len(s)-previous > maxBytes {
			break
		}
		start = previous
	}
	return s[start:]
}

func linesWhere(s string, keep func(line string) bool) string {
	return strings.Join(slices.DeleteFunc(strings.Split(s, "\n"), func(line string) bool { return !keep(line) }), "\n")
}

// readable drops colour, ornaments and the blank lines at both ends, and escapes control characters.
func readable(output string) string {
	var kept []string
	for line := range strings.SplitSeq(text.Clean(output), "\n") {
		if strings.Contains(line, "\x1b") {
			line = ansi.Strip(line)
		}
		if !ornamentLine.MatchString(line) {
			kept = append(kept, escapeControls(line))
		}
	}
	return strings.Trim(strings.Join(kept, "\n"), "\n")
}

// escapeControls spells out, as \x00 or \u200b, each character but the tab that a reader could not see.
func escapeControls(line string) string {
	var out strings.Builder
	for len(line) > 0 {
		r, size := utf8.DecodeRuneInString(line)
		if r == utf8.RuneError && size == 1 || r != '\t' && (unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r)) {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(line[:size]), `"`))
		} else {
			out.WriteString(line[:size])
		}
		line = line[size:]
	}
	return out.String()
}
