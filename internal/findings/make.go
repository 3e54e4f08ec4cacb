package findings

import (
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	makeLine   = holding("make", `^g?make(\[\d+\])?: (.*)$`)
	makeFailed = lazyregexp.New(`^\*\*\* \[(?:(.+?):(\d+): )?(.+)\] (?:Error (\d+)|.*)$`)
	makeCall   = lazyregexp.New(`(?:^|[\s;&(])g?make\b([^;&|)]*)`)
	keepGoing  = lazyregexp.New(`^(-[a-zA-Z]*k[a-zA-Z]*|--keep-going)$`)
)

// makeTool reads what make says of the recipes that failed.
type makeTool struct {
	failures []failedRecipe
	// notRemade lists the goals that make, when told to keep going, gave up because of their prerequisites.
	notRemade []string
	// afterInner says that the last line was the failure of a make that this one ran.
	afterInner bool
}

type failedRecipe struct {
	makefile, target string
	line, status     int
	inner            bool
}

func (m *makeTool) read(t *tally, l *line) bool {
	said := makeLine.groups(l)
	if said == nil {
		m.afterInner = false
		return false
	}
	failed := makeFailed.FindStringSubmatch(said[2])
	switch {
	case len(m.failures)+len(m.notRemade) > maxRemembered:
		t.stop("too many of make's recipes failed")
	case failed != nil && failed[4] != "":
		if !m.afterInner {
			t.step.fail()
		}
		t.statuses[2], m.afterInner = true, said[1] != ""
		m.failures = append(m.failures, failedRecipe{failed[1], failed[3], number(failed[2]), number(failed[4]), said[1] != ""})
	case strings.HasPrefix(said[2], "*** ") && !strings.HasPrefix(said[2], "*** Waiting") && !strings.HasPrefix(said[2], "*** Deleting"):
		t.step.placelessError(l.text)
		t.step.fail()
	case strings.HasSuffix(said[2], "not remade because of errors."):
		m.notRemade = append(m.notRemade, strings.Trim(strings.Fields(said[2])[1], "'`"))
	}
	return true
}

func (m *makeTool) finish(t *tally) {
	keepsGoing, goals := makeArguments(t.command.Script)
	keepsGoing = keepsGoing || len(m.notRemade) > 0
	makefiles := map[string][]string{}
	for _, f := range m.failures {
		if _, read := makefiles[f.makefile]; !read {
			makefiles[f.makefile] = readLines(t.command.Folder, f.makefile)
		}
		lines := makefiles[f.makefile]
		switch {
		case !t.isPlainFailure(f.status):
			t.stop("make's recipe for " + f.target + " crashed")
		case !keepsGoing && (f.inner || !isLastGoal(f.target, goals, lines)):
			t.leaveOut("make stopped at " + f.target + "; run `make -k`")
		case lines != nil && !endsRecipe(lines, f.line) || lines == nil && !keepsGoing:
			t.leaveOut("make left out the rest of the recipe for " + f.target + "; give each step a target of its own, and run `make -k`")
		case keepsGoing && hasDependentRecipe(lines, f.target):
			t.leaveOut("make left out a recipe that depends on " + f.target + "; give each step a target of its own")
		}
	}
}

// makeArguments reads the script's call of make. The goals are nil if there is no such call.
func makeArguments(script string) (keepsGoing bool, goals []string) {
	call := makeCall.FindStringSubmatch(script)
	if call == nil {
		return false, nil
	}
	goals = []string{}
	words := strings.Fields(call[1])
	for i, word := range words {
		keepsGoing = keepsGoing || keepGoing.MatchString(word)
		if word[0] != '-' && !isDigit(word[0]) && !strings.ContainsAny(word, "=<>") && (i == 0 || words[i-1] != "-C" && words[i-1] != "-f") {
			goals = append(goals, word)
		}
	}
	return keepsGoing, goals
}

func isLastGoal(target string, goals, makefile []string) bool {
	if len(goals) > 0 || goals == nil {
		return len(goals) > 0 && goals[len(goals)-1] == target
	}
	for _, text := range makefile {
		if strings.Contains(text, ".DEFAULT_GOAL") {
			return strings.HasSuffix(text, " "+target) || strings.HasSuffix(text, "="+target)
		}
	}
	for _, text := range makefile {
		if targets, _ := rule(text); len(targets) > 0 && targets[0][0] != '.' {
			return targets[0] == target
		}
	}
	return false
}

// rule splits a makefile's line into targets and prerequisites, if it is a rule.
func rule(text string) (targets, prerequisites []string) {
	text, _, _ = strings.Cut(text, "#")
	before, after, ok := strings.Cut(text, ":")
	if !ok || strings.HasPrefix(text, "\t") || strings.Contains(text, "=") {
		return nil, nil
	}
	return strings.Fields(before), strings.Fields(after)
}

// endsRecipe reports whether nothing of a recipe is left when its line of that number, counted from 1, fails.
func endsRecipe(makefile []string, number int) bool {
	if number < 1 || number > len(makefile) {
		return false
	}
	for ; ; number++ {
		text := makefile[number-1]
		if strings.Contains(text, "&&") && !strings.HasPrefix(strings.TrimLeft(text, "\t@"), "cd ") || strings.Count(text, "&&") > 1 {
			return false
		}
		if !strings.HasSuffix(text, `\`) || number == len(makefile) {
			return !startsWithRecipe(makefile[number:])
		}
	}
}

func startsWithRecipe(lines []string) bool {
	for _, text := range lines {
		said := strings.TrimLeft(text, " \t@")
		switch {
		case said == "" || said[0] == '#' || strings.HasPrefix(said, "echo ") && !strings.ContainsAny(said, ";&|"):
		case strings.HasPrefix(text, "if") || strings.HasPrefix(text, "else") || strings.HasPrefix(text, "endif"):
		default:
			return text[0] == '\t'
		}
	}
	return false
}

// hasDependentRecipe reports whether a rule with a recipe needs the target, directly or through others.
func hasDependentRecipe(makefile []string, target string) bool {
	needed := []string{target}
	for next := 0; next < len(needed); next++ {
		for i, text := range makefile {
			targets, prerequisites := rule(text)
			if len(targets) == 0 || targets[0][0] == '.' || !slices.Contains(prerequisites, needed[next]) {
				continue
			}
			if startsWithRecipe(makefile[i+1:]) {
				return true
			}
			needed = distinct(append(needed, targets...))
		}
	}
	return false
}
