// Package text compares, merges and shortens texts.
//
// A raw text is a file as it was saved. A clean text has no byte order mark
// and ends its lines with LF. Clean turns the first into the second, and SavedLike
// turns an edited clean text back.
package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxBytes is the size of the largest file that can be evaluated or edited.
const MaxBytes = 1 << 20

const bom = "\uFEFF"

// Validate refuses what is too large or is not UTF-8 text. Its errors read
// well after the file's name and a colon.
func Validate(raw string) error {
	switch {
	case len(raw) > MaxBytes:
		return fmt.Errorf("larger than the %d MiB limit; split or exclude it", MaxBytes>>20)
	case strings.HasPrefix(raw, "\xFF\xFE\x00\x00"), strings.HasPrefix(raw, "\x00\x00\xFE\xFF"):
		return errors.New("encoded as UTF-32, not UTF-8; save it as UTF-8")
	case strings.HasPrefix(raw, "\xFF\xFE"), strings.HasPrefix(raw, "\xFE\xFF"):
		return errors.New("encoded as UTF-16, not UTF-8; save it as UTF-8")
	case strings.Contains(raw, "\x00"):
		return errors.New("binary (it holds a NUL byte); only UTF-8 text is supported")
	case !utf8.ValidString(raw):
		return errors.New("not UTF-8; save it as UTF-8")
	case strings.Contains(raw, "\r") && !strings.Contains(raw, "\n"):
		return errors.New("saved with bare CR line endings; save it with LF or CRLF")
	}
	return nil
}

// Lines splits s after each LF. Joining the lines gives s back.
func Lines(s string) []string {
	return slices.Collect(strings.Lines(s))
}

// Clean drops the byte order mark and ends every ended line with a bare LF.
func Clean(raw string) string {
	raw = strings.TrimLeft(raw, bom)
	if !strings.Contains(raw, "\r\n") {
		return raw
	}
	var b strings.Builder
	b.Grow(len(raw))
	for line := range strings.Lines(raw) {
		body, ending := cutEnding(line)
		b.WriteString(body)
		if ending != "" {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// SavedLike dresses clean as raw was saved: with its byte order mark, the ending of
// each untouched line, its commonest ending on new lines, and a final newline
// only if raw has one. A blank raw has no say in the final newline.
func SavedLike(raw, clean string) string {
	body := strings.TrimLeft(raw, bom)
	mark := raw[:len(raw)-len(body)]
	if strings.TrimSpace(body) != "" {
		if strings.HasSuffix(body, "\n") {
			clean = terminated(clean)
		} else {
			clean = strings.TrimRight(clean, "\n")
		}
	}
	if !strings.Contains(body, "\r\n") {
		return mark + clean
	}

	usual := commonestEnding(body)
	hunks := Diff(terminated(Clean(body)), terminated(clean))
	for _, h := range hunks {
		for i, line := range h.New {
			h.New[i] = strings.TrimSuffix(line, "\n") + usual
		}
	}
	if !strings.HasSuffix(body, "\n") {
		body += usual
	}
	dressed := apply(Lines(body), hunks)
	if !strings.HasSuffix(clean, "\n") {
		// The last line of clean is given back as it is, even if it ends in a CR.
		dressed, _ = cutEnding(dressed)
		dressed += clean[len(strings.TrimRight(clean, "\r")):]
	}
	return mark + dressed
}

// cutEnding counts every CR ahead of the LF as ending, so that a file that was
// converted twice still comes out clean.
func cutEnding(line string) (body, ending string) {
	body, ended := strings.CutSuffix(line, "\n")
	if ended {
		body = strings.TrimRight(body, "\r")
	}
	return body, line[len(body):]
}

func commonestEnding(raw string) string {
	if 2*strings.Count(raw, "\r\n") > strings.Count(raw, "\n") {
		return "\r\n"
	}
	return "\n"
}

func lacksFinalNewline(s string) bool {
	return s != "" && !strings.HasSuffix(s, "\n")
}

func terminated(s string) string {
	if lacksFinalNewline(s) {
		return s + "\n"
	}
	return s
}
