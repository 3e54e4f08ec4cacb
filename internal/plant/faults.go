package plant

import (
	"strconv"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

// longestLine keeps faults out of minified code and tables of data.
const longestLine = 400

// swaps gives what may take the place of an operator or a word.
var swaps = map[string][]string{
	"<": {"<=", ">="}, "<=": {"<", ">"}, ">": {">=", "<="}, ">=": {">", "<"},
	"==": {"!="}, "!=": {"=="}, "===": {"!=="}, "!==": {"==="}, "~=": {"=="},
	"+": {"-"}, "-": {"+"}, "*": {"/"}, "/": {"*"}, "//": {"*"}, "%": {"*"},
	"+=": {"-="}, "-=": {"+="}, "*=": {"/="}, "/=": {"*="}, "++": {"--"}, "--": {"++"},
	"&&": {"||"}, "||": {"&&"}, "and": {"or"}, "or": {"and"}, "is": {"is not"}, "is not": {"is"}, "not in": {"in"},
	"true": {"false"}, "false": {"true"}, "True": {"False"}, "False": {"True"},
	"break": {"continue"}, "continue": {"break"},
	"!": {""}, "not": {""},
}

var (
	// token matches the longest operator, so that no part of one is taken for another.
	token = lazyregexp.New(`\bis not\b|\bnot in\b|[\w$]+|<<=?|>>>?=?|[=!]==|\*\*=?|//=?|&&=?|\|\|=?|\+\+|--|->|<-|=>|[-+*/%<>=!~]=?`)
	// droppable matches a call, a change to what already exists, and a throw. Dropping a declaration would only break the build.
	droppable = lazyregexp.New(`^\s*(?:(?:await |defer )?[\w$.:>\[\]-]+\(.*\)\??;?|[\w$*]+(?:(?:\.|->)\w+|\[.*\])+ = .*|[\w$*.\[\]]+ [-+*/|&]= .*|(?:raise|throw) .*)\s*$`)
	keyword   = lazyregexp.New(`^\s*(?:if|for|while|switch|return|func|super|yield)\(`)
	// The size of a buffer changes no result.
	reserves = lazyregexp.New(`\bmake\(|[cC]apacity\(|\.(?:Grow|reserve)\(`)
)

// faults lists the site's faults, with only their spans and replacements set.
func (s site) faults() (all []Fault) {
	if len(s.Code) > longestLine {
		return nil
	}
	for _, at := range token.FindAllStringSubmatchIndex(s.Code, -1) {
		before, word, after := s.Code[:at[0]], s.Code[at[0]:at[1]], s.Code[at[1]:]
		if word == "not" {
			at[1] += len(after) - len(strings.TrimLeft(after, " "))
		}
		for _, replacement := range s.replacements(before, word, after) {
			all = append(all, Fault{start: at[0], end: at[1], replacement: replacement})
		}
	}
	if s.standsAlone && droppable.MatchString(s.Code) && !keyword.MatchString(s.Code) && (s.lang != source.Rust || strings.HasSuffix(strings.TrimSpace(s.Code), ";")) {
		drop := Fault{start: len(s.Indent()), end: len(strings.TrimRight(s.Code, " \t")), isDrop: true}
		if s.lang == source.Python {
			drop.replacement = "pass"
		}
		all = append(all, drop)
	}
	return all
}

// replacements returns what may take the place of a token, given the code on each side of it.
func (s site) replacements(before, word, after string) []string {
	left, right := strings.TrimRight(before, " \t"), strings.TrimLeft(after, " \t")
	isSpaced := left != before && (right != after || right == "")
	hasOperand := endsOperand(left)
	hasWords := s.lang == source.Python || s.lang == source.Ruby || s.lang == source.SQL
	fits := true
	switch word {
	case "<", ">": // With no spaces, these are the brackets of a type or a tag.
		fits = isSpaced && hasOperand
	case "+", "-", "*", "/", "//", "%":
		isText := strings.HasSuffix(left, `"`) || strings.HasPrefix(right, `"`)
		// Only Go and Python are formatted with no spaces around some operators. `[]*T` is a type, and `1e-9` a number.
		isTight := left == before && right == after && (s.lang == source.Go || s.lang == source.Python) &&
			(word != "*" || !strings.HasSuffix(left, "]")) && !exponent.MatchString(left)
		fits = hasOperand && !isText && (isSpaced || isTight)
	case "+=":
		fits = !strings.Contains(right, `"`)
	case "&&", "||":
		fits = hasOperand || left == "" && s.lang != source.Rust
	case "!":
		fits = (!hasOperand || left != before) && right == after && !strings.HasSuffix(left, "!")
	case "and", "or", "not", "is", "is not", "not in":
		fits = hasWords && !strings.HasSuffix(left, ".")
	case "!=":
		fits = hasOperand || left == ""
	}
	if n, err := strconv.Atoi(word); err == nil && s.isConstant(before, word) {
		return []string{strconv.Itoa(n + 1)}
	}
	if !fits {
		return nil
	}
	return swaps[word]
}

var (
	exponent       = lazyregexp.New(`\b\d[\d.]*[eE]$`)
	beforeAnyValue = lazyregexp.New(`\b(?:return|case|yield|import|in|and|or|not|else|if|move|func|chan)$`)
)

// endsOperand reports whether an operator that follows the code has something on its left.
func endsOperand(code string) bool {
	if code == "" || beforeAnyValue.MatchString(code) {
		return false
	}
	last := code[len(code)-1]
	return strings.IndexByte(`)]}"_$`, last) >= 0 || last >= 0x80 || '0' <= last && last <= '9' || 'a' <= last|0x20 && last|0x20 <= 'z'
}

// isConstant leaves out a fraction, a tuple's field, an exponent, an octal number and a size.
func (s site) isConstant(before, digits string) bool {
	isField := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
	return !isField && !exponent.MatchString(strings.TrimRight(before, "+-")) && (digits == "0" || digits[0] != '0') && !reserves.MatchString(before)
}
