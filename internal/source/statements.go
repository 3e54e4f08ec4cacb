package source

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	closesBlock = lazyregexp.New(`^\s*(?:[)\]{}]|(?:end|rescue|ensure|where)\b)`)
	// A statement goes on from a line that ends like unfinished, or to a line that starts like resumed.
	unfinished = lazyregexp.New(`(?:[=+|&.\\]|=>|\bwhere)\s*$`)
	resumed    = lazyregexp.New(`^\s*(?:[{.?:|&+=]|->|(?:where|throws|extends|implements)\b)`)

	// mayBeUnfinished also takes in the endings that leave it in doubt.
	mayBeUnfinished = lazyregexp.New(`(?:[-*/,?(\[]|\belse)\s*$`)
)

// Brackets follows the brackets that are open, line by line. The zero value is the start of a text.
type Brackets struct {
	kinds []byte
	// overclosed means that one was closed that nothing had opened.
	overclosed bool
}

// Read takes in the code of one more line.
func (b *Brackets) Read(code string, lang Language) {
	for _, c := range []byte(code) {
		switch {
		case lang == Shell && c != '{' && c != '}': // The patterns of a case close what nothing opened.
		case c == '(' || c == '[' || c == '{':
			b.kinds = append(b.kinds, c)
		case c == ')' || c == ']' || c == '}':
			b.overclosed = b.overclosed || len(b.kinds) == 0
			b.kinds = b.kinds[:max(len(b.kinds)-1, 0)]
		}
	}
}

// InList reports whether the next line is among arguments or items, and not in a block of statements.
func (b *Brackets) InList(lang Language) bool {
	return len(b.kinds) > 0 && (b.kinds[len(b.kinds)-1] != '{' || lang == Python || lang == Ruby)
}

// IsWholeStatement reports whether line i of some lines of code surely neither goes on from the one above nor to the one below.
func IsWholeStatement(code []Line, i int) bool {
	endsAbove := func(next int) bool {
		if next < len(code) && (code[next].Continued || resumed.MatchString(code[next].Code)) {
			return false
		}
		if next == 0 {
			return true
		}
		above := strings.TrimSpace(code[next-1].Code)
		return strings.HasSuffix(above, "++") || strings.HasSuffix(above, "--") || !unfinished.MatchString(above) && !mayBeUnfinished.MatchString(above)
	}
	return Nesting(code[i].Code) == 0 && endsAbove(i) && endsAbove(i+1)
}

// A statement is a line of code that no literal or comment runs into.
type statement struct {
	Line
	level   int
	goesOn  bool // it belongs to the statement above it at its level
	wrapped bool // it is inside a list of arguments or items, where nothing is declared
}

// statements measures nesting by brackets where the language and the text allow, since reformatting keeps those.
func statements(lines []Line, lang Language) []statement {
	var found []statement
	var open Brackets
	previous := ""
	for _, l := range lines {
		if l.IsStatement() {
			s := statement{Line: l, level: len(open.kinds), goesOn: resumed.MatchString(l.Code) || unfinished.MatchString(previous)}
			s.wrapped = open.InList(lang)
			if n := len(found) - 1; n >= 0 && lang == Rust && found[n].goesOn && found[n].level == s.level && strings.HasSuffix(previous, ",") {
				s.goesOn = true // The bounds of a where clause take a line each.
			}
			found = append(found, s)
		}
		open.Read(l.Code, lang)
		if l.HasCode() {
			previous = l.Code
		}
	}
	balanced := !open.overclosed && len(open.kinds) == 0
	if balanced && lang != Python && lang != Ruby {
		return found
	}
	for i := range found {
		s := &found[i]
		s.level, s.goesOn, s.wrapped = len(s.Indent()), closesBlock.MatchString(s.Code), s.wrapped && balanced
		if s.wrapped && i > 0 {
			s.level, s.goesOn = max(s.level, found[i-1].level), true
		}
	}
	return found
}
