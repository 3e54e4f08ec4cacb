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

	decorator  = lazyregexp.New(`^\s*(?:@\w|#\[|template\b|\[[A-Z].*\]\s*$)`)
	returnType = lazyregexp.New(`^\w[\w\s*&:<>,]*[\w*&>]\s*$`)
	firstWord  = lazyregexp.New(`^\s*(` + identifier + `)`)
	goGroup    = lazyregexp.New(`^\s*(?:const|var|type)\s*\(\s*$`)
)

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
	var open []byte
	balanced, previous := true, ""
	for _, l := range lines {
		if l.IsStatement() {
			s := statement{Line: l, level: len(open), goesOn: resumed.MatchString(l.Code) || unfinished.MatchString(previous)}
			s.wrapped = len(open) > 0 && (open[len(open)-1] != '{' || lang == Python)
			if n := len(found) - 1; n >= 0 && lang == Rust && found[n].goesOn && found[n].level == s.level && strings.HasSuffix(previous, ",") {
				s.goesOn = true // The bounds of a where clause take a line each.
			}
			found = append(found, s)
		}
		for _, b := range []byte(l.Code) {
			switch {
			case lang == Shell && b != '{' && b != '}': // The patterns of a case close what nothing opened.
			case b == '(' || b == '[' || b == '{':
				open = append(open, b)
			case b == ')' || b == ']' || b == '}':
				balanced = balanced && len(open) > 0
				open = open[:max(len(open)-1, 0)]
			}
		}
		if l.HasCode() {
			previous = l.Code
		}
	}
	if balanced = balanced && len(open) == 0; balanced && lang != Python && lang != Ruby {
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

func (o *outliner) readProgram(lines []Line, lang Language) {
	all := statements(lines, lang)
	var decorated, group *statement // the first decorator that awaits its declaration, and Go's open "const ("
	for i := range all {
		s := &all[i]
		if s.goesOn {
			o.closeFrom(s.level + 1)
		} else {
			o.closeFrom(s.level)
		}
		if group != nil && s.level <= group.level {
			group = nil
		}
		around := o.innermost()
		outside := around == nil && (s.level == 0 || lang == C) || around != nil && around.Kind == Type
		var name string
		var kind Kind
		switch {
		case lang == Go && outside && goGroup.MatchString(s.Code):
			group = s
		case group != nil && around == nil:
			name, kind = nameIn(firstWord, s.Code), Variable
		case !s.wrapped:
			name, kind = declared(all[i:], lang, outside)
		}
		switch {
		case name != "":
			first := s.Number
			if decorated != nil {
				first = decorated.Number
			}
			for first > 1 && !lines[first-2].HasCode() && lines[first-2].Comment != "" {
				first--
			}
			o.closeFrom(s.level)
			o.begin(name, kind, s.level, first, s.Number)
			decorated = nil
		case decorated != nil && (s.level > decorated.level || s.wrapped):
		case !decorator.MatchString(s.Code) && (lang != C || !returnType.MatchString(s.Code)):
			decorated = nil
		case decorated == nil:
			decorated = s
		}
		for o.last = s.Number; o.last < len(lines) && lines[o.last].Continued; {
			o.last++
		}
	}
}

// header joins the code of the first statements, as far as the signature of a function could reach.
func header(from []statement) string {
	const reach = 2000
	var joined strings.Builder
	for _, s := range from {
		code := strings.TrimSpace(s.Code)
		joined.WriteString(code[:min(len(code), reach)] + " ")
		if joined.Len() > reach || s.level <= from[0].level && strings.ContainsAny(code, ";") || strings.HasSuffix(code, "{") && !s.wrapped && s.Number > from[0].Number {
			break
		}
	}
	return joined.String()
}
