package objectives

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxClassSize is the largest character class that is worth looking for one character at a time.
const maxClassSize = 8

// requiredLiterals returns strings of which every match holds at least one, or nil if it knows none.
// A literal that ends in a newline may also stand for one that ends at $.
func requiredLiterals(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpLiteral:
		if longest := slices.MaxFunc(plainRuns(re), byLength); longest != "" {
			return []string{longest}
		}
	case syntax.OpCharClass:
		return classMembers(re)
	case syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if re.Op != syntax.OpRepeat || re.Min > 0 {
			return requiredLiterals(re.Sub[0])
		}
	case syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			literals := requiredLiterals(sub)
			if literals == nil {
				return nil
			}
			all = append(all, literals...)
		}
		return all
	case syntax.OpConcat:
		var best []string
		for i, sub := range re.Sub {
			best = rarer(best, requiredLiterals(sub))
			if i > 0 && sub.Op == syntax.OpEndLine {
				best = rarer(best, lineEndings(re.Sub[i-1]))
			}
		}
		return best
	default:
	}
	return nil
}

// lineEndings returns the ways in which a line can end in a match of re, which makes trailing space quick to find.
func lineEndings(re *syntax.Regexp) []string {
	var endings []string
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return lineEndings(re.Sub[0])
	case syntax.OpCharClass:
		endings = classMembers(re)
	case syntax.OpLiteral:
		if runs := plainRuns(re); runs[len(runs)-1] != "" {
			endings = runs[len(runs)-1:]
		}
	default:
	}
	for i := range endings {
		endings[i] += "\n"
	}
	return endings
}

// plainRuns splits a literal at the characters that a search for bytes could miss: the replacement character,
// which also matches invalid UTF-8, and letters beyond ASCII when case is ignored.
func plainRuns(literal *syntax.Regexp) []string {
	text := strings.Map(func(r rune) rune {
		if literal.Flags&syntax.FoldCase != 0 && r >= utf8.RuneSelf {
			return utf8.RuneError
		}
		return r
	}, string(literal.Rune))
	return strings.Split(text, string(utf8.RuneError))
}

func classMembers(class *syntax.Regexp) []string {
	var members []string
	for bounds := range slices.Chunk(class.Rune, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			if r >= utf8.RuneSelf || len(members) == maxClassSize {
				return nil
			}
			members = append(members, string(r))
		}
	}
	return members
}

// rarer guesses which set of literals occurs less often: the one whose shortest member is longer.
func rarer(a, b []string) []string {
	if a == nil || b != nil && len(slices.MinFunc(b, byLength)) > len(slices.MinFunc(a, byLength)) {
		return b
	}
	return a
}

func byLength(a, b string) int { return len(a) - len(b) }

// minLength is a lower bound on the bytes in a match.
func minLength(re *syntax.Regexp) int {
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1
	case syntax.OpRepeat:
		return re.Min * minLength(re.Sub[0])
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		sum := 0
		for _, sub := range re.Sub {
			sum += minLength(sub)
		}
		return sum
	case syntax.OpAlternate:
		least := minLength(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			least = min(least, minLength(sub))
		}
		return least
	default:
		return 0
	}
}
