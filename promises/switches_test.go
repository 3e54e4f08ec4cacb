package promises_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"goal-lsp/internal/modeltest"
)

// The file under work is a shell script that sets switches. A check sources it, and needs no other program;
// what a text really meets can be read off it, with no part of the product.
const target = "switches.sh"

// goals are the switches that criteria want on. Of left and right at most one may be on:
// the user turns left and the model right, so that two sound texts can merge into a bad one.
var (
	goals    = []string{"first", "second", "shape", "style", "guard"}
	switches = append(slices.Clone(goals), "left", "right")
)

// newFile gives each switch a line with a comment to type in. The stamp tells candidates apart.
func newFile(on ...string) string {
	text := "# Switches 🎉\n"
	for _, name := range switches {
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

// A fact is one thing that a criterion demands.
type fact struct {
	name  string
	holds func(text string) bool
}

func written(name string) fact { return fact{name, func(text string) bool { return isOn(text, name) }} }

func sourced(name string) fact {
	return fact{name, func(text string) bool { return parses(text) && isOn(text, name) }}
}

// A criterion is its keys in an objective, beside the truth about it.
type criterion struct {
	keys  fields
	facts []fact
	// proves means that it is a command which depends on the file.
	proves bool
}

const (
	source      = `. "$GOAL_FILE"; `
	testsScript = source + `echo >litter; echo '#' >>"$GOAL_FILE"; ` +
		`[ $first = on ] || { echo "switches.sh:3: first is off"; s=1; }; [ $second = on ] || { echo "switches.sh:5: second is off"; s=1; }; exit $s`

	judgedID = "personal/style"
	guardID  = "team/guard"
)

var criteria = map[string]criterion{
	// It has a finding for each switch, and writes to its folder and to the file.
	"personal/tests": {fields{"id": "tests", "run": testsScript}, []fact{sourced("first"), sourced("second")}, true},
	// It fails by crashing.
	"personal/apart": {
		fields{"id": "apart", "hidden": true, "run": source + `[ $left$right != onon ] || kill -9 $$`},
		[]fact{{"apart", func(text string) bool { return parses(text) && (!isOn(text, "left") || !isOn(text, "right")) }}}, true,
	},
	"personal/blind": {keys: fields{"id": "blind", "run": "true; true"}},
	"personal/shape": {keys: fields{"id": "shape", "match": "^shape=on"}, facts: []fact{written("shape")}},
	judgedID:         {keys: fields{"id": "style", "judge": "The style is on"}, facts: []fact{written("style")}},
	guardID:          {facts: []fact{sourced("guard")}, proves: true},
}

func (c criterion) metBy(text string) bool {
	return !slices.ContainsFunc(c.facts, func(f fact) bool { return !f.holds(text) })
}

func personalObjective(ids ...string) fields {
	var list []fields
	for _, id := range ids {
		list = append(list, criteria[id].keys)
	}
	return fields{"criteria": list}
}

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
	if criteria[judgedID].metBy(text) {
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
