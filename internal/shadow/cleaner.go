package shadow

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	// maxLine is about the longest line that is passed on whole.
	maxLine = 256 << 10
	// maxSequence is the longest escape sequence that is sure to be recognised in a longer line.
	maxSequence = 4 << 10
	escape      = 0x1b
)

// A cleaner is a writer that passes terminal output on as lines of plain text, with paths rewritten and secrets redacted.
type cleaner struct {
	kept     *excerpt
	lines    io.Writer // may be nil
	secrets  []string
	sought   []string // the secrets and the paths that are rewritten
	paths    *strings.Replacer
	unwanted string // lines that hold this text are dropped

	raw  []byte // not yet plain
	text []byte // plain, but not yet a whole line
	err  error  // the first error of lines
}

// newCleaner takes paths as pairs of the old and the new.
func newCleaner(kept *excerpt, lines io.Writer, secrets, paths []string) *cleaner {
	c := &cleaner{kept: kept, lines: lines, paths: strings.NewReplacer(paths...)}
	for _, secret := range secrets { // a secret of several lines is redacted line by line
		for line := range strings.Lines(string(appendPlain(nil, []byte(secret)))) {
			if line = strings.TrimSuffix(line, "\n"); len(line) >= minSecretLength {
				c.secrets = append(c.secrets, line)
			}
		}
	}
	// Longest first, in case one secret contains another.
	slices.SortFunc(c.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	c.sought = slices.Clone(c.secrets)
	for pair := range slices.Chunk(paths, 2) {
		if pair[0] != pair[1] {
			c.sought = append(c.sought, pair[0])
		}
	}
	return c
}

// Write never fails, so that the command is not left blocked on its pipe. Flush reports errors.
func (c *cleaner) Write(p []byte) (int, error) {
	c.raw = append(c.raw, p...)
	var end int
	if i := bytes.LastIndexByte(p, '\n'); i >= 0 {
		end = len(c.raw) - len(p) + i + 1
	} else if len(c.raw) > maxLine {
		end = rawCut(c.raw)
	} else {
		return len(p), nil
	}
	c.text = appendPlain(c.text, c.raw[:end])
	c.raw = append(c.raw[:0], c.raw[end:]...)
	c.passLines()
	return len(p), nil
}

// flush passes on a last line that has no end.
func (c *cleaner) flush() error {
	c.text, c.raw = appendPlain(c.text, c.raw), nil
	c.passLines()
	c.pass(c.text, false)
	c.text = nil
	return c.err
}

func (c *cleaner) passLines() {
	rest := c.text
	for {
		end := bytes.LastIndexByte(rest[:min(len(rest), maxLine)], '\n') + 1
		cut := end == 0 && len(rest) > maxLine+c.longestSought()
		if cut {
			end = c.textCut(rest)
		} else if end == 0 {
			end = bytes.IndexByte(rest, '\n') + 1
		}
		if end == 0 {
			break
		}
		c.pass(rest[:end], cut)
		rest = rest[end:]
	}
	c.text = append(c.text[:0], rest...)
}

// pass hands text to both receivers. A piece that was cut from a long line gets an end of its own in lines.
func (c *cleaner) pass(text []byte, cut bool) {
	if slices.ContainsFunc(c.sought, func(s string) bool { return bytes.Contains(text, []byte(s)) }) {
		text = []byte(c.rewrite(string(text)))
	}
	c.kept.add(text)
	if cut && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(slices.Clip(text), '\n')
	}
	if c.lines != nil && c.err == nil && len(text) > 0 {
		_, c.err = c.lines.Write(text)
	}
}

func (c *cleaner) rewrite(text string) string {
	if c.unwanted != "" && strings.Contains(text, c.unwanted) {
		lines := slices.Collect(strings.Lines(text))
		text = strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, c.unwanted) }), "")
	}
	for _, secret := range c.secrets {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return c.paths.Replace(text)
}

func (c *cleaner) longestSought() (longest int) {
	for _, s := range c.sought {
		longest = max(longest, len(s))
	}
	return longest
}

// textCut returns a place near maxLine that is inside no character, secret or rewritten path.
func (c *cleaner) textCut(text []byte) int {
	for end := maxLine; end > 0; end-- {
		if utf8.RuneStart(text[end]) && !slices.ContainsFunc(c.sought, func(s string) bool {
			return bytes.Contains(text[max(0, end-len(s)+1):end+len(s)-1], []byte(s))
		}) {
			return end
		}
	}
	return maxLine // the line is nothing but a secret that overlaps itself
}

// rawCut returns a place near the end of raw that is inside no character, escape sequence or CRLF.
func rawCut(raw []byte) int {
	from := len(raw) - maxSequence
	// ESC \ ends a sequence, and a last ESC may be about to.
	for end := len(raw) - 2; end >= from; end-- {
		if raw[end] == escape && raw[end+1] != '\\' {
			return end
		}
	}
	end := len(raw) - 1
	for end > len(raw)-utf8.UTFMax && !utf8.RuneStart(raw[end]) {
		end--
	}
	return end
}

// appendPlain appends terminal output as valid UTF-8 with LF line endings. Escape sequences are
// dropped, and other control characters than tab are spelled out.
func appendPlain(text, raw []byte) []byte {
	for len(raw) > 0 {
		ordinary := 0
		for ordinary < len(raw) && (raw[ordinary]-' ' < 0x7f-' ' || raw[ordinary] == '\n' || raw[ordinary] == '\t') {
			ordinary++
		}
		text, raw = append(text, raw[:ordinary]...), raw[ordinary:]
		if len(raw) == 0 {
			break
		}
		r, size := utf8.DecodeRune(raw)
		switch {
		case r == escape:
			size = sequenceLength(raw)
		case r == '\r':
			if !bytes.HasPrefix(raw, []byte("\r\n")) {
				text = append(text, '\n')
			}
		case unicode.IsControl(r):
			const digits = "0123456789abcdef"
			text = append(text, '\\', 'x', digits[r>>4], digits[r&0xf])
		default:
			text = utf8.AppendRune(text, r)
		}
		raw = raw[size:]
	}
	return text
}

// sequenceLength measures the escape sequence that starts raw. One that is left open ends with its line.
func sequenceLength(raw []byte) int {
	_, _, size, _ := ansi.DecodeSequence(raw[:min(len(raw), maxSequence)], ansi.NormalState, nil)
	if end := bytes.IndexAny(raw[:size], "\r\n"); end >= 0 {
		return end
	}
	return max(size, 1)
}
