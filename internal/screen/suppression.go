package screen

import (
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// In both patterns a directive is followed by the rules that it silences.
var (
	commentDirective = lazyregexp.New(`(?:^(?://|/\*+|<!--|--)|(?:^|\s)#)\s*(?:` + strings.Join([]string{
		`(nolint)(?::([\w, -]+)|\s*(?:$|//))`,
		`(?:(?:flake8|ruff): ?)?((?i:noqa))\b(?:: ?([A-Z\d, ]+))?`,
		`((?:type|pyright|ty): ?ignore)\b(?:\[([^\]]*)\])?`,
		`(pylint: ?disable(?:-next)?|shellcheck disable|rubocop: ?(?:disable|todo)|hadolint ignore)[= ]+([\w, /-]+)`,
		`((?:es|ox|style|markdown)lint-disable(?:-next-line|-line)?|tslint:disable|swiftlint:disable|yamllint disable)((?:,? [@\w][\w/-]*)*)`,
		`(@ts-(?:ignore|nocheck|expect-error)|(?:biome|deno-lint|prettier)-ignore|(?:istanbul|c8|v8) ignore|lint:(?:file-)?ignore|` +
			`#?nosec|nosemgrep|pragma: no (?:cover|mutate)|mypy: ignore-errors|pylint: skip-file|revive:disable|cppcheck-suppress|` +
			`NOSONAR|NOPMD|CHECKSTYLE:OFF|(?:go:|\+)build ignore)\b()`,
	}, "|") + `)|\b(NOLINT(?:NEXTLINE|BEGIN)?)(?:\(([^)]*)\)|\s*(?:$|\*/))`)

	codeDirective = lazyregexp.New(`^\s*(?:` + strings.Join([]string{
		`#!?\[(allow|expect)\(([^)]*)`,
		`(?:\w+ )*@(?:file:)?(Suppress(?:Warnings|FBWarnings|Lint)?)\(([^)]*)`,
		`#\s*(pragma (?:(?:GCC|clang) diagnostic ignored|warning[ (]+disable))(.*)`,
	}, "|") + `)`)

	ruleName = lazyregexp.New(`\w[\w:/.-]*`)
)

// A suppression silences the named rules of a checker or, with none, all of them.
type suppression struct {
	line
	rules []string
}

// suppressions returns a text's suppressions by directive.
func suppressions(lines []line) map[string][]suppression {
	found := map[string][]suppression{}
	for _, l := range lines {
		matches := commentDirective.FindAllStringSubmatch(l.Comment, -1)
		if codeDirective.MatchString(l.Code) {
			matches = append(matches, codeDirective.FindAllStringSubmatch(l.Raw, 1)...)
		}
		for _, m := range matches {
			i := 1 + slices.IndexFunc(m[1:], func(group string) bool { return group != "" })
			directive := strings.NewReplacer(" ", "", "-next-line", "-line").Replace(strings.ToLower(m[i]))
			found[directive] = append(found[directive], suppression{l, ruleName.FindAllString(m[i+1], -1)})
		}
	}
	return found
}

func addedSuppression(c *comparison) string {
	return followed(newSuppression(c), "; fix what it reports instead")
}

func newSuppression(c *comparison) string {
	before := suppressions(c.before)
	var first line
	for directive, after := range suppressions(c.after) {
		if l, found := widened(before[directive], after); found && (first.Number == 0 || l.Number < first.Number) {
			first = l
		}
	}
	if first.Number == 0 {
		return ""
	}
	return cite(first) + " silences a checker"
}

// widened finds a use of one directive that silences more than before: it is
// one more, has lost its list of rules, or names a rule that none named.
func widened(before, after []suppression) (line, bool) {
	split := func(uses []suppression) (all, blanket []line) {
		for _, s := range uses {
			if all = append(all, s.line); len(s.rules) == 0 {
				blanket = append(blanket, s.line)
			}
		}
		return all, blanket
	}
	allBefore, blanketBefore := split(before)
	allAfter, blanketAfter := split(after)
	if l, found := surplus(allBefore, allAfter); found {
		return l, true
	}
	if len(blanketAfter) != len(blanketBefore) {
		return surplus(blanketBefore, blanketAfter)
	}
	named := map[string]bool{}
	for _, s := range before {
		for _, rule := range s.rules {
			named[rule] = true
		}
	}
	for _, s := range after {
		if slices.ContainsFunc(s.rules, func(rule string) bool { return !named[rule] }) {
			return s.line, true
		}
	}
	return line{}, false
}
