package findings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"goal-lsp/internal/lazyregexp"
)

// maxLine bounds a line, and so the work spent on it and the length of a message.
const maxLine = 1000

// A transcript is a command's output as plain lines, each with the place that it names.
type transcript struct {
	lines    []line
	resolve  func(string) (string, bool)
	resolved map[string]string
}

type line struct {
	text string
	// place is the first place in the project that text names; before and after are the text around it.
	place         place
	before, after string
}

func newTranscript(output string, resolve func(string) (string, bool)) *transcript {
	t := &transcript{resolve: resolve, resolved: map[string]string{}}
	for text := range strings.Lines(strings.TrimPrefix(output, "\ufeff")) {
		t.lines = append(t.lines, t.locate(strings.TrimRight(clip(ansi.Strip(text)), " \t\r\n")))
	}
	return t
}

func clip(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxLine)], "")
}

func (t *transcript) has(pattern *lazyregexp.Regexp) bool {
	return index(t.lines, pattern) >= 0
}

// remark is what the line says about its place.
func (l line) remark() string {
	message, _ := strings.CutPrefix(l.after, ": ")
	if message == l.after {
		message = l.text
	}
	return strings.TrimSpace(message)
}

func index(lines []line, pattern *lazyregexp.Regexp) int {
	return slices.IndexFunc(lines, func(l line) bool { return pattern.MatchString(l.text) })
}

// until gives the lines before the first that matches, or all of them.
func until(lines []line, pattern *lazyregexp.Regexp) []line {
	if i := index(lines, pattern); i >= 0 {
		return lines[:i]
	}
	return lines
}

// after gives the lines after the first that matches, or none.
func after(lines []line, pattern *lazyregexp.Regexp) []line {
	if i := index(lines, pattern); i >= 0 {
		return lines[i+1:]
	}
	return nil
}

// capture gives the pattern's first group in the first line that matches.
func capture(lines []line, pattern *lazyregexp.Regexp) string {
	if i := index(lines, pattern); i >= 0 {
		return pattern.FindStringSubmatch(lines[i].text)[1]
	}
	return ""
}

// A section is a heading and the lines up to the next one.
type section struct {
	heading line
	groups  []string
	body    []line
}

func sections(lines []line, heading *lazyregexp.Regexp) []section {
	var all []section
	start := 0
	for i, l := range lines {
		if groups := heading.FindStringSubmatch(l.text); groups != nil {
			all = append(all, section{heading: l, groups: groups})
			start = i + 1
		} else if len(all) > 0 {
			all[len(all)-1].body = lines[start : i+1]
		}
	}
	return all
}

// summary joins the first few lines that say something.
func summary(lines []line) string {
	const maxParts = 3
	var parts []string
	for _, l := range lines {
		if text := strings.TrimSpace(l.text); text != "" && len(parts) < maxParts {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " ")
}

var address = lazyregexp.New(`\b0x[0-9a-fA-F]{6,}\b`)

// failedTest describes a test whose name is unique within scope, a file or a package.
func failedTest(scope, name, detail string, places []place) failure {
	return failure{
		key:     strings.TrimSpace(scope + " " + address.ReplaceAllString(name, "0x")),
		message: name + ": " + cmp.Or(detail, "failed"),
		places:  places,
	}
}

// distinct keeps the first failure of each key.
func distinct(failures []failure) []failure {
	seen := map[string]bool{}
	return slices.DeleteFunc(failures, func(f failure) bool {
		repeated := seen[f.key]
		seen[f.key] = true
		return repeated
	})
}
