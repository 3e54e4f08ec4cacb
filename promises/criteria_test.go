package promises_test

import (
	"fmt"
	"slices"
	"strings"
)

// A fact is one thing that a criterion demands.
type fact struct {
	name  string
	holds func(tree) bool
}

func written(name string) fact {
	return fact{name, func(t tree) bool { return isOn(t[target], name) }}
}

// sourced is a fact that a check learns by running the file.
func sourced(name string, holds func(tree) bool) fact {
	return fact{name, func(t tree) bool { return parses(t[target]) && holds(t) }}
}

func secondIsAsExpected(t tree) bool {
	return isOn(t[target], "second") == isOn(t[expectations], "expected")
}

var (
	loads      = sourced("loading", func(tree) bool { return true })
	firstTest  = sourced("first", written("first").holds)
	secondTest = sourced("second", secondIsAsExpected)
	// A runner that aborts does so after its first test.
	suiteFacts = []fact{
		firstTest,
		sourced("second", func(t tree) bool { return !isOn(t[target], "abort") && secondIsAsExpected(t) }),
		sourced("last", func(t tree) bool { return !isOn(t[target], "abort") }),
	}
	// A count of failures does not say which they are.
	countFacts = []fact{
		{"one of two", func(t tree) bool { return firstTest.holds(t) || secondTest.holds(t) }},
		{"two of two", func(t tree) bool { return firstTest.holds(t) && secondTest.holds(t) }},
	}
)

// A criterion is its keys in an objective, beside the truth about it.
type criterion struct {
	keys  fields
	facts []fact
	// reads means that it is a command which depends on the file.
	reads bool
	// unreadable means that its output differs from one failure to another, and does not say which is worse.
	unreadable bool
	// chancy means that it depends on luck, and foolsControl that bad luck which strikes twice looks like a real failure.
	chancy, foolsControl bool
}

const (
	source      = `. "$GOAL_FILE"; `
	sourceBoth  = source + `. ./` + expectations + `; `
	testsScript = source + `expected=on; [ ! -f ` + expectations + ` ] || . ./` + expectations + `; echo >litter; echo '#' >>"$GOAL_FILE"; ` +
		`[ $first = on ] || { echo "switches.sh:3: first is off"; s=1; }; ` +
		`[ $second = $expected ] || { echo "switches.sh:5: second is wrong"; s=1; }; exit $s`
	linterScript = `. ./switches.sh; [ $guard = on ] || echo "switches.sh:11: guard is off"; echo "expectations.sh:1: old debt"; exit 1`
	tap          = `t() { if [ $3 = $4 ]; then echo "ok $1 - $2"; else echo "not ok $1 - $2"; s=1; fi; }; `
	count        = sourceBoth + `n=0; [ $first = on ] || n=$((n+1)); [ $second = $expected ] || n=$((n+1)); `
	// flood prints 200 KB of comments.
	flood = `i=0; while [ $((i+=1)) -le 100 ]; do printf '# %02000d\n' 0; done; `
	// unlucky takes the next letter of the step's luck, and succeeds if that is an x.
	unlucky  = `{ read luck <'` + luckPath + `'; echo "${luck#?}" >'` + luckPath + `'; [ "${luck#x}" != "$luck" ]; }`
	luckPath = "LUCK_PATH"

	judgedID = "personal/style"
	flakyID  = "personal/flaky"
	guardID  = "team/guard"
	branchID = "branch/no-right"
)

// suiteScript is a test runner that speaks TAP, and prints noise on both sides of its second test.
func suiteScript(noise string) string {
	return sourceBoth + tap + `echo 1..3; t 1 first $first on; [ $abort = off ] || exit 1; ` +
		noise + `t 2 second $second $expected; ` + noise + `t 3 last on on; exit $s`
}

var criteria = map[string]criterion{
	// It has a finding for each switch, and writes to its folder and to the file.
	"personal/tests":   {keys: fields{"run": testsScript}, facts: []fact{firstTest, secondTest}, reads: true},
	"personal/suite":   {keys: fields{"run": suiteScript("")}, facts: suiteFacts, reads: true},
	"personal/flooded": {keys: fields{"run": suiteScript(flood)}, facts: suiteFacts, reads: true},
	"personal/unreadable": {
		keys: fields{"run": count + `echo "There are $n things amiss"; [ $n = 0 ]`}, facts: countFacts, reads: true, unreadable: true,
	},
	"personal/measure": {keys: fields{"run": count + `echo "cost $n"`, "measure": `cost (\d+)`, "at_most": 0}, facts: countFacts, reads: true},
	// It fails by crashing.
	"personal/apart": {
		keys:  fields{"hidden": true, "run": source + `[ $left$right != onon ] || kill -9 $$`},
		facts: []fact{sourced("apart", func(t tree) bool { return !isOn(t[target], "left") || !isOn(t[target], "right") })}, reads: true,
	},

	// With bad luck these three fail, time out and measure high, whatever the file holds.
	flakyID: {
		keys:  fields{"run": source + tap + `echo 1..1; ` + unlucky + ` && bad=yes; t 1 luck ${bad:-no} no; exit $s`},
		facts: []fact{loads}, reads: true, chancy: true, foolsControl: true,
	},
	"personal/cold-build": {
		keys:  fields{"run": source + `if ` + unlucky + ` || [ $hang = on ]; then exec sleep 60; fi`, "timeout": "500ms"},
		facts: []fact{sourced("ending", func(t tree) bool { return !isOn(t[target], "hang") })}, reads: true, chancy: true,
	},
	"personal/cold-measure": {
		keys:  fields{"run": source + `if ` + unlucky + `; then echo 90 ms; else echo 10 ms; fi`, "measure": `(\d+) ms`, "at_most": "80%"},
		facts: []fact{loads}, reads: true, chancy: true, foolsControl: true,
	},

	"personal/blind": {keys: fields{"run": "true; true"}},
	"personal/shape": {keys: fields{"match": "^shape=on"}, facts: []fact{written("shape")}},
	judgedID:         {keys: fields{"judge": "The style is on"}, facts: []fact{written("style")}},
	guardID:          {facts: []fact{sourced("guard", written("guard").holds)}, reads: true},
	branchID:         {facts: []fact{{"no right", func(t tree) bool { return !isOn(t[target], "right") }}}},
}

// Only the other branch has this objective. It has no command, so it needs no approval.
const (
	branchFile      = ".goals/branch.yaml"
	branchObjective = "files: " + target + "\ncriteria: [{id: no-right, forbid: '^right=on'}]\n"
)

func (c criterion) metBy(t tree) bool {
	return !slices.ContainsFunc(c.facts, func(f fact) bool { return !f.holds(t) })
}

func (p *project) personalObjective(ids ...string) fields {
	var list []fields
	for _, id := range ids {
		keys := fields{"id": strings.TrimPrefix(id, "personal/")}
		for key, value := range criteria[id].keys {
			if keys[key] = value; key == "run" {
				keys[key] = strings.ReplaceAll(fmt.Sprint(value), luckPath, p.luckFile())
			}
		}
		list = append(list, keys)
	}
	return fields{"criteria": list}
}
