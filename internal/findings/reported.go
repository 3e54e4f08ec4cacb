package findings

import (
	"strings"

	"goal-lsp/internal/evidence"
)

// reported is a line that a compiler or a linter objects to. The type is kept small, since there may be very many.
type reported struct {
	message string
	at      place
	unbuilt bool
	// aside marks what may be a test's log line or a compiler's warning. Beside a test runner, it is no finding.
	aside bool
}

func (r reported) finding() evidence.Finding {
	found := evidence.Finding{
		Key: withoutNumbers(r.message), Message: r.message, Unbuilt: r.unbuilt,
		File: r.at.file(), Line: r.at.line, Namesakes: r.at.namesakes(),
	}
	if !r.at.found() {
		found.Kind, found.Line = evidence.Crash, 0
	}
	return found
}

// withoutNumbers masks each number that stands alone: F401 and int32 are names.
func withoutNumbers(message string) string {
	var key strings.Builder
	copied := 0
	for i := 0; i < len(message); i++ {
		if isDigit(message[i]) && (i == 0 || !isWordByte(message[i-1])) {
			key.Grow(len(message) - copied)
			key.WriteString(message[copied:i])
			key.WriteByte('#')
			for i < len(message) && (isWordByte(message[i]) || message[i] == '.') {
				i++
			}
			copied = i
		}
	}
	if copied == 0 {
		return message
	}
	key.WriteString(message[copied:])
	return key.String()
}

// report records a line that a tool objects to. The result is valid until the next call.
func (t *tally) report(at place, message string) *reported {
	t.step.explained()
	t.reported = append(t.reported, t.newReported(at, message))
	return &t.reported[len(t.reported)-1]
}

func (t *tally) newReported(at place, message string) reported {
	if strings.Contains(message, "  ") || strings.ContainsAny(message, "\t\r\n") {
		message = strings.Join(strings.Fields(message), " ")
	}
	t.bytes += reportedBytes + len(message)
	return reported{message: strings.Clone(message), at: at}
}

// reportWarning records a compiler's warning. It fails nothing, so it explains no failure.
func (t *tally) reportWarning(at place, message string) *reported {
	t.reported = append(t.reported, t.newReported(at, message))
	r := &t.reported[len(t.reported)-1]
	r.aside = true
	return r
}
