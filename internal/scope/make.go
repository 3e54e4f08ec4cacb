package scope

import (
	"maps"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// maxExpansions bounds how deep a Makefile's variables may refer to each other.
const maxExpansions = 10

var (
	makeAssignment = lazyregexp.New(`^\s*(?:(?:export|override)\s+)*([\w.-]+)\s*([:?+!]*)=\s*(.*)`)
	makeRule       = lazyregexp.New(`^([^:=#]+)::?([^=;#]*)(?:;(.*)|#.*)?$`)
	makeInclude    = lazyregexp.New(`^\s*[-s]?include\s+(.*)`)
	// makeVariable matches an innermost reference, so that nested ones are expanded from the inside.
	makeVariable = lazyregexp.New(`\$(?:\([^$()]*\)|\{[^${}]*\}|[@<^*])`)
)

// dollar stands for $$ while a Makefile's own variables are expanded.
const dollar = "\x03"

// A makefile is the variables and rules of a Makefile. Both branches of a condition count.
type makefile struct {
	variables map[string]string
	rules     []*makeTarget
}

type makeTarget struct{ names, needs, recipe []string }

// makeTargets follows the recipes of the targets that a call of make asks for, and of those that they need.
func (f *follower) makeTargets(args []string, sh *shell) {
	names := []string{"GNUmakefile", "makefile", "Makefile"}
	var goals []string
	given := map[string]string{}
	args = splitFlags(args)
	for i, arg := range args {
		variable, value, isAssignment := strings.Cut(arg, "=")
		switch flag := wordBefore(args, i); {
		case flag == "-C", flag == "--directory":
			sh.dir = f.place(sh.dir, arg)
		case flag == "-f", flag == "--file", flag == "--makefile":
			names = []string{arg}
		case isAssignment:
			given[variable] = value
		case strings.IndexAny(arg, "-0123456789") != 0:
			goals = append(goals, arg)
		}
	}
	m := &makefile{variables: map[string]string{"MAKE": "make", "CC": "cc", "CXX": "c++", "CURDIR": rootMark + "/" + sh.dir}}
	for _, name := range names {
		f.readMakefile(m, name, sh.dir, 0)
	}
	maps.Copy(m.variables, given)
	if len(goals) == 0 {
		goals = m.defaultGoals()
	}
	for _, goal := range goals {
		f.makeGoal(m, goal, sh)
	}
}

func (f *follower) readMakefile(m *makefile, name, dir string, depth int) {
	for _, file := range f.files(dir, name) {
		if f.calls++; depth > maxExpansions || f.calls > maxCalls {
			return
		}
		f.Config = append(f.Config, file)
		rule := &makeTarget{}
		for line := range strings.SplitSeq(strings.ReplaceAll(f.project.Text(file), "\\\n", " "), "\n") {
			if strings.HasPrefix(line, "\t") {
				rule.recipe = append(rule.recipe, line)
			} else if found := makeAssignment.FindStringSubmatch(line); found != nil {
				m.set(found[1], found[2], found[3])
			} else if found := makeInclude.FindStringSubmatch(line); found != nil {
				for included := range strings.FieldsSeq(m.expand(found[1])) {
					f.readMakefile(m, included, dir, depth+1)
				}
			} else if found := makeRule.FindStringSubmatch(m.expand(line)); found != nil {
				rule = &makeTarget{names: strings.Fields(found[1]), needs: strings.Fields(found[2]), recipe: []string{found[3]}}
				m.rules = append(m.rules, rule)
			}
		}
	}
}

func (m *makefile) set(name, operator, value string) {
	value, _, _ = strings.Cut(value, "#")
	switch value = strings.TrimSpace(value); operator {
	case "+":
		value = m.variables[name] + " " + value
	case ":", "::":
		value = m.expand(value)
	}
	m.variables[name] = value
}

func (m *makefile) defaultGoals() []string {
	if goal, ok := m.variables[".DEFAULT_GOAL"]; ok {
		return strings.Fields(m.expand(goal))
	}
	for _, rule := range m.rules {
		if len(rule.names) > 0 && !strings.HasPrefix(rule.names[0], ".") && !strings.Contains(rule.names[0], "%") {
			return rule.names[:1]
		}
	}
	return nil
}

// expand leaves $$ as the mark dollar. What it cannot work out becomes unknown.
func (m *makefile) expand(text string) string {
	for range maxExpansions {
		if len(text) > maxWordBytes {
			return unknown
		}
		text = makeVariable.ReplaceAllStringFunc(strings.ReplaceAll(text, "$$", dollar), func(reference string) string {
			name := strings.Trim(reference[1:], "(){}")
			if value, ok := m.variables[name]; ok {
				return value
			}
			if glob, ok := strings.CutPrefix(name, "wildcard "); ok {
				return glob
			}
			return unknown
		})
	}
	return text
}

func (f *follower) makeGoal(m *makefile, goal string, sh *shell) {
	if f.calls++; f.calls > maxCalls || !f.isFirstTime("make", sh.dir, goal) {
		return
	}
	for _, rule := range m.rules {
		matched, ok := rule.match(goal)
		if !ok {
			continue
		}
		needs := strings.Fields(strings.ReplaceAll(strings.Join(rule.needs, " "), "%", matched))
		for _, need := range needs {
			// A rule such as `%: %.c` would otherwise need ever longer names.
			if matched == "" || !strings.Contains(need, goal) {
				f.makeGoal(m, need, sh)
			}
		}
		maps.Copy(m.variables, map[string]string{"@": goal, "*": matched, "^": strings.Join(needs, " "), "<": strings.Join(needs[:min(1, len(needs))], "")})
		for _, line := range rule.recipe {
			f.shell(strings.ReplaceAll(strings.TrimLeft(m.expand(line), "\t @+-"), dollar, "$"), sh.child())
		}
	}
}

// match reports whether the rule makes the goal, and what its % stands for.
func (t *makeTarget) match(goal string) (matched string, ok bool) {
	for _, name := range t.names {
		before, after, isPattern := strings.Cut(name, "%")
		rest, starts := strings.CutPrefix(goal, before)
		if matched, ends := strings.CutSuffix(rest, after); isPattern && starts && ends {
			return matched, true
		}
	}
	return "", slices.Contains(t.names, goal) || slices.Contains(t.names, path.Clean(goal))
}
