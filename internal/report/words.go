package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"goal-lsp/internal/text"
)

const longestProse = 1000

// prose makes a model's or a check's words one line, with no control sequences.
func prose(said string) string { return text.OneLine(ansi.Strip(said), longestProse) }

// visible drops a line's ending and spells out what would otherwise steer the terminal or hide a part of the line.
func visible(line string) string {
	var b strings.Builder
	for _, r := range strings.TrimRight(line, "\r\n") {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// count gives "1 token" and "2,740 tokens".
func count(n int, noun string) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}

func duration(d time.Duration) string {
	if d < 10*time.Second {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func milliseconds(ms int64) string { return duration(time.Duration(ms) * time.Millisecond) }
