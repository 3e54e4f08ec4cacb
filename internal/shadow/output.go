package shadow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

const (
	keptBytes = 128 << 10 // at each end of the output, by default
	longLine  = 4 << 10   // a cut moves at most this far to fall between lines
)

// An excerpt is a writer that keeps the two ends of a stream, in bounded memory.
type excerpt struct {
	head, tail []byte
	total      int64
	limit      int // on both ends together; 0 means the default
}

func (e *excerpt) perEnd() int { return cmp.Or(e.limit/2, keptBytes) }

func (e *excerpt) leftOut() int64 { return max(0, e.total-2*int64(e.perEnd())) }

func (e *excerpt) Write(p []byte) (int, error) {
	e.total += int64(len(p))
	n := min(len(p), e.perEnd()-len(e.head))
	e.head = append(e.head, p[:n]...)
	e.tail = append(e.tail, p[n:]...)
	if len(e.tail) > 2*e.perEnd() {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-e.perEnd():]...)
	}
	return len(p), nil
}

// text returns what was kept as plain text, with paths rewritten and secrets redacted.
func (e *excerpt) text(paths *strings.Replacer, secrets []string) string {
	// Longest first, in case one secret contains another.
	secrets = slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	clean := func(raw []byte) string {
		text := plain(string(raw))
		for _, secret := range secrets {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
		return paths.Replace(text)
	}
	if e.leftOut() == 0 {
		return clean(slices.Concat(e.head, e.tail))
	}
	head, tail := clean(e.head), clean(e.tail[len(e.tail)-e.perEnd():])
	if len(secrets) > 0 { // the cut may have split one
		head, tail = head[:max(0, len(head)-len(secrets[0]))], tail[min(len(tail), len(secrets[0])):]
	}
	if i := strings.LastIndexByte(head, '\n'); i >= 0 && len(head)-i < longLine {
		head = head[:i]
	}
	if i := strings.IndexByte(tail, '\n'); i < longLine {
		tail = tail[i+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[... about %d bytes of output left out ...]\n%s", head, e.leftOut(), tail), "")
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// plain turns terminal output into valid UTF-8 with LF line endings and no other control character than tab.
func plain(raw string) string {
	var out strings.Builder
	// Line by line, so that an escape sequence left open cannot swallow what follows.
	for line := range strings.Lines(lineEndings.Replace(strings.ToValidUTF8(raw, "\uFFFD"))) {
		line, ended := strings.CutSuffix(line, "\n")
		for _, r := range ansi.Strip(line) {
			if r == '\t' || !unicode.IsControl(r) {
				out.WriteRune(r)
			}
		}
		if ended {
			out.WriteByte('\n')
		}
	}
	return out.String()
}
