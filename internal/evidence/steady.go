package evidence

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	temporaryPath = lazyregexp.New(`(?:/private|/var)?(?:/tmp|/var/folders|\\Temp)[/\\][^\s:'"),]+|\btmp[._]?[a-zA-Z0-9_]{8,10}\b`)
	// moment matches an address, a date or a time of day.
	moment = lazyregexp.New(`^(?:0x[0-9a-fA-F]{6,}|\d{4}[-/]\d\d[-/]\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?)?|` +
		`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?|\.\d+)|\d+m\d+(?:\.\d+)?s)`)
	dayOfMonth = lazyregexp.New(`\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )(?:\w{3} +\d\d?|\d\d? \w{3})\b`)
)

// Steady masks what differs between two executions that failed alike: times, dates, seeds, addresses, process ids,
// temporary paths and line numbers. Every other number is kept, since it may say how much went wrong.
func Steady(output string) string {
	if strings.Contains(output, "tmp") || strings.Contains(output, `\Temp`) || strings.Contains(output, "/var/folders") {
		output = temporaryPath.ReplaceAllString(output, "TEMP")
	}
	var steady strings.Builder
	copied, timed := 0, false
	for i := 0; i < len(output); i++ {
		if !isDigit(output[i]) {
			continue
		}
		end := i
		for end < len(output) && (isDigit(output[end]) || output[end] == '.' && end+1 < len(output) && isDigit(output[end+1])) {
			end++
		}
		if i == 0 || !isLetter(output[i-1]) && output[i-1] != '_' {
			if length := unsteadyLength(output[:i], output[i:], end-i); length > 0 {
				steady.WriteString(output[copied:i])
				steady.WriteByte('#')
				timed = timed || length > end-i
				copied, end = i+length, i+length
			}
		}
		i = end - 1
	}
	if copied == 0 {
		return output
	}
	steady.WriteString(output[copied:])
	if timed && strings.Contains(steady.String(), " # ") {
		return dayOfMonth.ReplaceAllString(steady.String(), "#")
	}
	return steady.String()
}

// unsteadyLength says how much of rest to mask. Rest starts with a number of the given length.
func unsteadyLength(before, rest string, length int) int {
	after := rest[length:]
	if after != "" && strings.IndexByte("x-/:m", after[0]) >= 0 {
		if at := moment.FindStringIndex(rest); at != nil {
			return at[1]
		}
	}
	spaced := strings.TrimPrefix(after, " ")
	switch unit := spaced[:leadingLetters(spaced)]; unit {
	case "ns", "us", "µs", "ms", "s", "sec", "secs", "second", "seconds", "milliseconds", "min", "minutes":
		return len(rest) - len(spaced) + len(unit)
	case "runs", "assertions":
		if strings.HasPrefix(spaced[len(unit):], "/s") {
			return length
		}
	}
	if strings.HasPrefix(spaced, "|") && isMargin(before) || strings.HasPrefix(after, "==") && strings.HasSuffix(before, "==") || isLabel(before) {
		return length
	}
	if endsInFileName(before) {
		// A column follows its line.
		if len(after) > 1 && (after[0] == ':' || after[0] == ',') && isDigit(after[1]) {
			return len(rest) - len(strings.TrimLeft(after[1:], "0123456789"))
		}
		return length
	}
	return 0
}

// isMargin reports whether the text ends in the margin of a source excerpt, which is followed by a line number.
func isMargin(before string) bool {
	before = strings.TrimRight(before, " >")
	return before == "" || before[len(before)-1] == '\n'
}

// isLabel reports whether the text ends in a word that introduces an unsteady number.
func isLabel(before string) bool {
	if strings.HasSuffix(before, "' (") { // Rust numbers a thread after its name.
		return true
	}
	before = strings.TrimRight(before, " :=(\"")
	start := len(before)
	for start > 0 && isLetter(before[start-1]) {
		start--
	}
	for _, label := range [...]string{"line", "seed", "pid", "process", "goroutine", "duration", "elapsed", "ms"} {
		if len(before)-start == len(label) && strings.EqualFold(before[start:], label) {
			return true
		}
	}
	return false
}

// endsInFileName reports whether the text ends as `cart.go:` and `cart.ts(` do.
func endsInFileName(before string) bool {
	end := len(before) - 1
	if end < 0 || before[end] != ':' && before[end] != '(' {
		return false
	}
	start := end
	for start > 0 && isLetter(before[start-1]) {
		start--
	}
	if before[end] == '(' && end-start > 3 { // This is more likely a method's call.
		return false
	}
	return start < end && start > 0 && before[start-1] == '.' || strings.HasSuffix(before, "file:")
}

func leadingLetters(text string) int {
	n := 0
	for n < len(text) && isLetter(text[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80 }
