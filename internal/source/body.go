package source

import "strings"

// A Body is the statements of a function: what follows its signature and its docstring, less its closing line.
type Body struct {
	First, Last int // line numbers, inclusive
	// Description is the function's docstring and the comments right above it, with their delimiters.
	Description string
}

// BodyOf is false for anything but a function whose body has lines of its own. The lines are all that [Scan] gave.
func BodyOf(d Declaration, lines []Line, lang Language) (Body, bool) {
	if d.Kind != Function {
		return Body{}, false
	}
	body := Body{First: signatureEnd(d, lines, lang) + 1, Last: d.Last}
	for _, l := range lines[d.First-1 : d.Header-1] {
		body.Description += l.Comment + "\n"
	}
	switch {
	case lang == Python:
		for ; body.First <= body.Last && isOnlyLiteral(lines[body.First-1]); body.First++ {
			body.Description += lines[body.First-1].Raw + "\n"
		}
	case closesBlock.MatchString(lines[d.Last-1].Code):
		body.Last--
	default:
		return Body{}, false
	}
	return body, body.First <= body.Last
}

// signatureEnd returns the line that opens a function's body or, if none does, its last line.
func signatureEnd(d Declaration, lines []Line, lang Language) int {
	depth := 0
	for _, l := range lines[d.Header-1 : d.Last] {
		depth += Nesting(l.Code)
		switch code := strings.TrimSpace(l.Code); {
		case lang == Ruby && depth == 0, lang == Python && depth == 0 && strings.HasSuffix(code, ":"):
			return l.Number
		case lang != Python && depth == 1 && strings.HasSuffix(code, "{"):
			return l.Number
		}
	}
	return d.Last
}

func isOnlyLiteral(l Line) bool {
	return l.Continued || l.HasCode() && strings.Trim(l.Code, `" `+"\t") == "" || strings.HasPrefix(strings.TrimSpace(l.Code), `r"`)
}
