package promises_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"goal-lsp/internal/modeltest"
)

// The file under work is a shell script that sets switches. A check sources it, and needs no other program;
// what a text really meets can be read off it, with no part of the product.
// A second file, which only the user changes, says how the tests expect the switch named second.
const (
	target       = "switches.sh"
	expectations = "expectations.sh"
)

// A tree is the project as the checks should see it: each file's name, and its text.
type tree map[string]string

// with is the tree with another text of the file under work.
func (t tree) with(text string) tree {
	changed := maps.Clone(t)
	changed[target] = text
	return changed
}

func newExpectations(on bool, stamp int) string {
	return fmt.Sprintf("# Version %d.\n%s#\n", stamp, setting("expected", on))
}

// goals are the switches that criteria want on. Of left and right at most one may be on:
// the user turns left and the model right, so that two sound texts can merge into a bad one.
// The defects start off. One makes the test runner abort, and one makes a check hang.
var (
	goals    = []string{"first", "second", "shape", "style", "guard"}
	switches = append(slices.Clone(goals), "left", "right")
	defects  = []string{"abort", "hang"}
)

// newFile gives each switch a line with a comment to type in. The stamp tells candidates apart.
func newFile(on ...string) string {
	text := "# Switches 🎉\n"
	for _, name := range slices.Concat(switches, defects) {
		text += fmt.Sprintf("# About %s.\n%s=off #%s:\n", name, name, name)
	}
	for _, name := range on {
		text = turned(text, name, true)
	}
	return text + "# The stamp.\nstamp=0 #stamp:\n"
}

func isOn(text, name string) bool { return strings.Contains(text, "\n"+name+"=on ") }

func setting(name string, on bool) string {
	if on {
		return name + "=on "
	}
	return name + "=off "
}

func turned(text, name string, on bool) string {
	return strings.Replace(text, setting(name, !on), setting(name, on), 1)
}

var stamp = regexp.MustCompile(`stamp=\d+`)

func stamped(text string, n int) string { return stamp.ReplaceAllString(text, fmt.Sprint("stamp=", n)) }

const syntaxError = ")"

func parses(text string) bool { return !strings.Contains(text, "\n"+syntaxError) }

var shownFile = regexp.MustCompile("(?s)\n\\w+\\.sh:\n```\\w*\n(.*?)```")

// shown returns the text that a prompt asks about.
func shown(request modeltest.Request) string { return shownFile.FindStringSubmatch(request.User)[1] }

func fenced(text string) modeltest.Response {
	return modeltest.Response{Text: "```sh\n" + text + "```"}
}

func verdicts(verdict string, ids ...string) string {
	var list []fields
	for _, id := range ids {
		list = append(list, fields{"id": id, "reason": "So it seems.", "quote": "style=", "verdict": verdict})
	}
	encoded, _ := json.Marshal(fields{"verdicts": list})
	return string(encoded)
}

func trueVerdict(text string) string {
	if isOn(text, "style") {
		return "met"
	}
	return "unmet"
}

// diligent is a model that turns on one more of the tested switches each time, and judges truly.
func diligent(request modeltest.Request) modeltest.Response {
	switch text := shown(request); {
	case request.Model == "judge":
		return modeltest.Response{Text: verdicts(trueVerdict(text), judgedID)}
	case request.Model == "reviewer":
		return modeltest.Response{Text: "A switch is off."}
	case isOn(text, "first"):
		return fenced(stamped(turned(text, "second", true), 2))
	default:
		return fenced(stamped(turned(text, "first", true), 1))
	}
}
