package source

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	decorator  = lazyregexp.New(`^\s*(?:@\w|#\[|template\b|\[[A-Z].*\]\s*$)`)
	returnType = lazyregexp.New(`^\w[\w\s*&:<>,]*[\w*&>]\s*$`)
	firstWord  = lazyregexp.New(`^\s*(` + identifier + `)`)
	goGroup    = lazyregexp.New(`^\s*(?:const|var|type)\s*\(\s*$`)
)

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
