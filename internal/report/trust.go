package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/fatih/color"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/runner"
)

// padding is enough blank space to push the rest of a command out of sight.
var padding = lazyregexp.New(`[ \t]{40,}|(?:[ \t]*\n){4,}`)

// Commands prints team commands for the user to read: whole, unwrapped, and with nothing in them that cannot be seen.
func (s *Screen) Commands(commands []runner.TeamCommand) {
	const indent = "              "
	var source string
	for _, c := range commands {
		if c.Source != source {
			source = c.Source
			s.write(s.paint(spelledOut(source), color.Bold) + s.faint(" · runs in "+spelledOut(c.Dir)) + "\n")
		}
		head := "  " + s.paint("unapproved", color.FgYellow, color.Bold) + "  $ "
		if c.Approved {
			head = "  " + s.paint("approved", color.FgGreen) + "    $ "
		}
		script, disguised := squeezed(strings.TrimRight(c.Text, "\n")), false
		for line := range strings.SplitSeq(script, "\n") {
			shown := spelledOut(line)
			disguised = disguised || shown != line
			s.write(head + shown + "\n")
			head = indent + "> "
		}
		if disguised {
			s.warnings(indent, "It holds invisible characters, which are shown as escapes.")
		}
	}
}

// squeezed puts a count in the place of each stretch of padding.
func squeezed(script string) string {
	return padding.ReplaceAllStringFunc(script, func(blank string) string {
		if breaks := strings.Count(blank, "\n"); breaks > 0 {
			return fmt.Sprintf("\n‹%d blank lines›\n", breaks-1)
		}
		return fmt.Sprintf(" ‹%d blanks› ", len(blank))
	})
}

// spelledOut is stricter than [visible]: it also escapes what has no width, or looks like a space and is none.
func spelledOut(line string) string {
	var b strings.Builder
	for _, r := range line {
		if r == '\t' || unicode.IsPrint(r) && !unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
