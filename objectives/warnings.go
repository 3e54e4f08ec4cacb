package objectives

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"goal-lsp/internal/lazyregexp"
)

// Warnings lists what [Parse] accepts in an objective although it can hardly mean what was typed, such as a pattern
// whose \b YAML has turned into a backspace. The objective still holds as it is written.
func Warnings(path string, data []byte) Mistakes {
	_, p := parse(path, data)
	return p.warnings
}

func (p *parser) warn(at *yaml.Node, format string, args ...any) {
	p.warnings = append(p.warnings, Mistake{p.path, max(at.Line, 1), max(at.Column, 1), fmt.Sprintf(format, args...)})
}

// shortEscapes gives the escape by which double quotes make each character that a pattern seldom means.
var shortEscapes = map[rune]string{
	'\a': `\a`, '\b': `\b`, '\v': `\v`, '\f': `\f`, '\x1b': `\e`, '\u0085': `\N`, '\u00a0': `\_`, '\u2028': `\L`, '\u2029': `\P`,
}

var (
	curlyQuoted  = lazyregexp.New(`^[“”„‘’«].*[\pL\pN*].*[“”‘’»]$`)
	rawString    = lazyregexp.New(`^r(".+"|'.+')$`)
	slashedFlags = lazyregexp.New(`^/.+/(i|g|gi|ig)$`)
)

func (p *parser) doubtPattern(f field) {
	source, style := f.value.Value, f.value.Style
	switch stray := strings.IndexFunc(source, p.isStray); {
	case stray >= 0:
		p.warnOfStray(f, []rune(source[stray:])[0])
	case style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && strings.HasSuffix(source, "\n"):
		p.warn(f.value, "this %q pattern ends in the block's final newline, so it matches only at the end of a line; start the block with |- or >-", f.name)
	case style == 0 && rawString.MatchString(source):
		p.warn(f.value, "this %q pattern looks for the r and the quotes too; drop the r", f.name)
	case slashedFlags.MatchString(source):
		p.warn(f.value, "this %q pattern looks for the slashes and the flag too; drop them, and start with (?i) to ignore case", f.name)
	case style != yaml.DoubleQuotedStyle && strings.HasPrefix(source, `\\b`) && strings.HasSuffix(source, `\\b`):
		p.warn(f.value, `this %q pattern looks for a backslash and a b; outside double quotes, write \b with one backslash`, f.name)
	default:
		p.doubtQuotes(f)
	}
}

// isStray reports a character that cannot be seen, unless the file asks for it by its number.
func (p *parser) isStray(r rune) bool {
	escape := shortEscapes[r]
	suspect := unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' || escape != "" && bytes.Contains(p.source, []byte(escape))
	if !suspect {
		return false
	}
	lower := bytes.ToLower(p.source)
	return !bytes.Contains(lower, fmt.Appendf(nil, `\x%02x`, r)) && !bytes.Contains(lower, fmt.Appendf(nil, `\u%04x`, r))
}

func (p *parser) warnOfStray(f field, r rune) {
	escape, name := shortEscapes[r], fmt.Sprintf("the invisible character %U", r)
	if r == '\b' {
		name = "a backspace"
	}
	if escape == "" || f.value.Style != yaml.DoubleQuotedStyle {
		p.warn(f.value, `this %q pattern holds %s; remove it, or write \x{%x} if you mean it`, f.name, name, r)
		return
	}
	p.warn(f.value, `in double quotes %s is %s, and this %q pattern looks for one; use single quotes, or write \%[1]s`, escape, name, f.name)
}

// doubtQuotes notices the quotes of a word processor, which YAML takes for a part of the value.
func (p *parser) doubtQuotes(f field) {
	if f.value.Style == 0 && curlyQuoted.MatchString(f.value.Value) {
		p.warn(f.value, "the curly quotes around this %q are read as a part of it; use straight single quotes", f.name)
	}
}
