package objectives

import (
	"errors"
	"math"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// Each reader in this file reports a value that does not fit and then returns the zero value.

// scalar returns a value as it was written, so that `run: true` is the command true.
func (p *parser) scalar(f field) string {
	switch node := f.value; {
	case node.Kind != yaml.ScalarNode:
		p.report(node, "%q takes a single value; put it in quotes if it holds a colon or starts with a bracket", f.name)
	case hasOwnTag(node):
		p.report(node, "YAML reads the ! that starts this %q as a tag; put the value in quotes", f.name)
	case isNull(node) || node.Value == "":
		p.report(f.key, "%q is empty; give it a value, in quotes if it starts with #", f.name)
	case strings.ContainsRune(node.Value, 0):
		p.report(node, "%q holds a NUL character; remove it", f.name)
	default:
		return node.Value
	}
	return ""
}

// hasOwnTag catches `run: ! grep x`, which YAML would otherwise read as the opposite command.
func hasOwnTag(node *yaml.Node) bool {
	return strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!")
}

func (p *parser) command(f field) string {
	command := p.scalar(f)
	if command != "" && strings.TrimSpace(command) == "" {
		p.report(f.value, "%q is blank; give it a command", f.name)
	}
	return strings.TrimRight(command, "\n")
}

// text reads a string that may be left blank.
func (p *parser) text(f field) string {
	if isBlank(f.value) {
		return ""
	}
	return p.words(f)
}

func isBlank(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && !hasOwnTag(node) && strings.TrimSpace(node.Value) == ""
}

// words reads a string that says something.
func (p *parser) words(f field) string {
	value := p.scalar(f)
	switch {
	case value == "":
	case isBlank(f.value):
		p.report(f.value, "%q is blank; give it a value", f.name)
	case f.value.ShortTag() != stringTag:
		p.report(f.value, "%q takes text, not %.60s; put it in quotes if that is the text", f.name, value)
	default:
		return strings.TrimSpace(value)
	}
	return ""
}

// items returns the entries of a list; any other value is a list of one.
func items(f field) []field {
	if f.value.Kind != yaml.SequenceNode {
		return []field{f}
	}
	entries := make([]field, len(f.value.Content))
	for i, node := range f.value.Content {
		entries[i] = field{name: f.name, key: node, value: node}
	}
	return entries
}

func list(f field, read func(field) string) []string {
	var values []string
	for _, item := range items(f) {
		values = append(values, read(item))
	}
	return slices.Clip(values)
}

func (p *parser) choice(f field, choices ...string) string {
	value := p.scalar(f)
	if value != "" && !slices.Contains(choices, value) {
		p.report(f.value, "%q cannot be %.60q; %s", f.name, value, suggest(value, choices))
		return ""
	}
	return value
}

func (p *parser) boolean(f field) bool {
	if f.value.ShortTag() != boolTag {
		p.report(f.value, "%q takes true or false", f.name)
		return false
	}
	return strings.EqualFold(f.value.Value, "true")
}

// count reads a whole number from 1 to most.
func (p *parser) count(f field, most int) int {
	number, err := strconv.ParseFloat(f.value.Value, 64)
	if err == nil && number == math.Trunc(number) && number >= 1 && number <= float64(most) {
		return int(number)
	}
	if most == math.MaxInt32 && number <= math.MaxInt32 {
		p.report(f.value, "%q takes a whole number, 1 or more", f.name)
	} else {
		p.report(f.value, "%q takes a whole number from 1 to %d", f.name, most)
	}
	return 0
}

func (p *parser) duration(f field) time.Duration {
	duration, err := time.ParseDuration(f.value.Value)
	if err != nil || duration <= 0 {
		p.report(f.value, "%q takes a duration above zero with its unit, such as 90s or 2m", f.name)
		return 0
	}
	return duration
}

func (p *parser) amount(f field) Amount {
	digits, percent := strings.CutSuffix(f.value.Value, "%")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	switch {
	case err != nil || math.IsNaN(number) || math.IsInf(number, 0):
		p.report(f.value, "%q takes a number or a percentage, such as 250 or 80%%", f.name)
	case number < 0 && (percent || f.name == "noise"):
		p.report(f.value, "%q cannot be negative here; drop the sign", f.name)
	default:
		return Amount{Number: number, Percent: percent}
	}
	return Amount{}
}

func (p *parser) pattern(f field) *Pattern {
	source := p.scalar(f)
	if source == "" {
		return nil
	}
	p.doubtPattern(f)
	pattern, err := compilePattern(source)
	if problem, ok := errors.AsType[*syntax.Error](err); ok {
		p.report(f.value, "%q is not a valid regular expression: %s in %#.60q; use RE2 syntax, with \\ before a literal bracket",
			f.name, problem.Code, problem.Expr)
	}
	return pattern
}

// lines reads "A-B", A, [A, B] or {start: A, end: B}.
func (p *parser) lines(f field) Lines {
	var first, last string
	switch node := f.value; {
	case node.Kind == yaml.MappingNode:
		for _, bound := range p.fields(node, []string{"start", "end"}) {
			if bound.name == "start" {
				first = bound.value.Value
			} else {
				last = bound.value.Value
			}
		}
	case len(node.Content) == 2:
		first, last = node.Content[0].Value, node.Content[1].Value
	case strings.Contains(node.Value, "-"):
		first, last, _ = strings.Cut(node.Value, "-")
	default:
		first, last = node.Value, node.Value
	}
	start, startErr := strconv.Atoi(strings.TrimSpace(first))
	end, endErr := strconv.Atoi(strings.TrimSpace(last))
	if startErr != nil || endErr != nil || start < 1 || end < start {
		p.report(f.value, `"lines" takes a first and a last line, counted from 1, such as 10-25`)
		return Lines{}
	}
	return Lines{Start: start, End: end}
}
