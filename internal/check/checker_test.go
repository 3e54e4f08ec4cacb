package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

type files = map[string]string

const modelKey = "a-model-key-for-tests"

// project makes a checker of the target in a new root. It is unconfined, so that a command can count its runs outside the mirror.
func project(t *testing.T, target string, content files) *Checker {
	t.Helper()
	root := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "my projé")
	must(0, os.MkdirAll(filepath.Dir(filepath.Join(root, target)), 0o755))
	for name, text := range content {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(0, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	secrets := []string{modelKey}
	engine := New(root, shadow.New(root, shadow.Options{Cache: t.TempDir(), Secrets: secrets}))
	engine.Secrets = secrets
	k := &Checker{Session: engine.Open(), File: target, Saved: content[target]}
	t.Cleanup(k.Close)
	return k
}

func (k *Checker) as(text string) tree.Change { return tree.Change{k.File: {Content: text}} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parsed(path, source string) []objectives.Objective {
	return []objectives.Objective{must(objectives.Parse(path, []byte(source)))}
}

// only makes an objective of one criterion, from the inside of a YAML flow mapping.
func only(criterion string) []objectives.Objective { return parsed("", "criteria: [{"+criterion+"}]") }

func check(t *testing.T, k *Checker, objs []objectives.Objective, text string) objectives.Result {
	return must(k.Check(t.Context(), k.File, objs, k.as(text), nil))[0]
}

// summary is "VERDICT: reason", then each mark and each finding's place.
func summary(r objectives.Result) string {
	parts := []string{string(r.Verdict) + ":", r.Reason}
	for i, set := range []bool{r.Blind, r.TimedOut, r.Unbuilt, r.TestsFailed} {
		if set {
			parts = append(parts, []string{"[blind]", "[timed out]", "[unbuilt]", "[tests failed]"}[i])
		}
	}
	for _, f := range r.Findings {
		parts = append(parts, fmt.Sprintf("@%s:%d", f.File, f.Line))
	}
	return strings.Join(parts, " ")
}

func TestCriteria(t *testing.T) {
	k := project(t, "src/a.go", files{"src/a.go": "saved\n", "src/a_test.go": "", "b.go": ""})
	for criterion, want := range map[string]string{
		`run: grep -q two src/a.go`:                   "met: passed",
		`run: echo first; echo last >&2; exit 3`:      "unmet: exit 3: last",
		`run: echo a; echo PASS, expect: ^PASS$`:      "met: passed",
		`run: echo skipped, expect: ^PASS`:            "unmet: exit 0, but the output does not match /^PASS/: skipped",
		`run: echo PASS; false, expect: ^PASS`:        "unmet: exit 1: PASS",
		`run: sleep 9999, timeout: 50ms`:              "unmet: timed out after 50ms [timed out]",
		`run: "echo 'ok  	a	0.1s [no tests to run]'"`: "met: passed, but ran no tests, so it proves nothing [blind]",

		`run: "echo $PWD/src/a.go:2: bad; echo b.go:5: worse; false"`:                             "unmet: exit 1: bad (and 1 more) @:2 @b.go:5",
		`run: "echo '--- FAIL: TestA (0.00s)'; echo '    a_test.go:7: got 1'; false"`:             "unmet: exit 1: TestA: got 1 [tests failed] @src/a_test.go:7",
		`run: "echo '# a'; echo src/a.go:1:2: undefined: x; echo 'FAIL	a [build failed]'; false"`: "unmet: exit 1: undefined: x [unbuilt] @:1",

		`match: ^two$`: "met: 1 match for `^two$`",
		`match: saved`: "unmet: no match for `saved`",
		`forbid: o`:    "unmet: 2 matches for `o` @:1 @:2",
		`forbid: x`:    "met: no match for `x`",
	} {
		if got := summary(check(t, k, only(criterion), "one\ntwo\n")); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", criterion, got, want)
		}
	}
	if saved := must(os.ReadFile(filepath.Join(k.Root, k.File))); string(saved) != "saved\n" || len(k.Escaped) > 0 {
		t.Errorf("the file is now %q, and %q changed", saved, k.Escaped)
	}
	if results := must(k.Check(t.Context(), k.File, parsed("", "criteria: [It is kind, {improve: Shorter}]"), k.as(""), nil)); len(results) > 0 {
		t.Errorf("a model's criteria were decided: %+v", results)
	}
}

// inTurn is a command that runs the next of the scripts each time, and a count of its runs.
func inTurn(t *testing.T, scripts ...string) (criterion string, runs func() int) {
	tally := filepath.Join(t.TempDir(), "tally")
	var cases strings.Builder
	for i, script := range scripts {
		fmt.Fprintf(&cases, "%d) %s;; ", i+1, script)
	}
	command := fmt.Sprintf("echo >> '%s'; case $(($(wc -l < '%[1]s'))) in %sesac", tally, &cases)
	return fmt.Sprintf("run: %q", command), func() int { return len(must(os.ReadFile(tally))) }
}

func TestRepeat(t *testing.T) {
	k := project(t, "a", nil)
	for _, c := range []struct {
		scripts    []string
		keys, want string
		runs       int
	}{
		{[]string{"true", "true", "true"}, "repeat: 3", "met: passed", 3},
		{[]string{"true", "false", "true"}, "repeat: 3", "unmet: exit 1", 2},
		{[]string{"echo 900", "echo 1", "echo 5"}, `repeat: 3, measure: '\d+', at_most: 5`, "met: measured 5, wanted at most 5", 3},
		{[]string{"echo 2", "echo 5"}, `repeat: 2, measure: '\d+', at_least: 4`, "unmet: measured 3.5, wanted at least 4", 2},
		{[]string{"echo 1", "true"}, `repeat: 2, measure: '\d+', at_most: 5`, `unknown: /\d+/ matches the output 0 times, and must match once`, 2},
	} {
		command, runs := inTurn(t, c.scripts...)
		if got := summary(check(t, k, only(command+", "+c.keys), "")); got != c.want || runs() != c.runs {
			t.Errorf("%q: got %q after %d runs, want %q after %d", c.scripts, got, runs(), c.want, c.runs)
		}
	}
}

func TestMeasures(t *testing.T) {
	k := project(t, "a", nil)
	measure := func(limit string) []objectives.Objective { return only(`run: cat a, measure: '(\S+) ms', ` + limit) }
	for _, c := range []struct{ limit, start, text, want string }{
		{"at_most: 80%", "50 ms", "40 ms", "met: measured 40, wanted at most 40"},
		{"at_most: 80%, noise: 5%", "50 ms", "40.1 ms", "unmet: measured 40.1, wanted at most 40"},
		{"at_least: 150%", "2 ms", "3e0 ms", "met: measured 3, wanted at least 3"},
		{"at_least: 100%", "0.07 ms", "0.07 ms", "met: measured 0.07, wanted at least 0.07"},
		{"at_most: 70%", "0.1 ms", "0.07 ms", "met: measured 0.07, wanted at most 0.07"},
		{"at_most: 1000000", "", "1000001 ms", "unmet: measured 1000001, wanted at most 1000000"},
		{"at_most: 80%", "crashed", "1 ms", "unknown: the starting text could not be measured, so there is nothing to take a share of"},
		{"at_most: 5", "", "1 ms 2 ms", `unknown: /(\S+) ms/ matches the output 2 times, and must match once`},
		{"at_most: 5", "", "NaN ms", `unknown: /(\S+) ms/ found "NaN", which is not a number`},
	} {
		start := must(k.Check(t.Context(), k.File, measure(c.limit), k.as(c.start), nil))
		if got := summary(must(k.Check(t.Context(), k.File, measure(c.limit), k.as(c.text), start))[0]); got != c.want {
			t.Errorf("%s from %q to %q: got %q, want %q", c.limit, c.start, c.text, got, c.want)
		}
	}
	if r := check(t, k, measure("at_most: 80%"), "50 ms"); r.Verdict != objectives.Unmet || *r.Value != 50 {
		t.Errorf("the start, as a share of itself: %+v", r)
	}
	if r := must(k.CheckAlone(t.Context(), measure("at_most: 80%"), "50 ms"))[0]; r.Verdict != objectives.Skipped {
		t.Errorf("a share outside a run: %+v", r)
	}
}

func TestACommandSeesTheFileAsTheUserSavesIt(t *testing.T) {
	for saved, want := range map[string]string{
		"a\nb\n":           "a\nc\n",
		"\uFEFFa\r\nb\r\n": "\uFEFFa\r\nc\r\n",
		"a\r\nb":           "a\r\nc",
	} {
		k := project(t, "é b.txt", files{"é b.txt": saved, "want": "stale"})
		k.Snapshot = func(context.Context) (tree.Snapshot, tree.Change, error) {
			return tree.Snapshot{}, tree.Change{"want": {Content: want}, "é b.txt": {Content: "typed since"}}, nil
		}
		if r := check(t, k, only(`run: cmp "$GOAL_FILE" want`), "a\nc\n"); r.Verdict != objectives.Met {
			t.Errorf("%q: %s", saved, r.Reason)
		}
	}
}

func TestACommandRunsBesideItsGoalsWithTheVariablesItNames(t *testing.T) {
	k := project(t, "sub/pkg/$(it's).go", nil)
	objs := parsed("sub/.goals/team.yaml", `criteria: [{run: 'echo "$GOAL_FILE" "$GOAL_DIR" "${PWD##*/}"; env | grep -c ^GOAL_[DFS]'}]`)
	if got, want := check(t, k, objs, "").Output, "./pkg/$(it's).go ./pkg sub\n2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyPathsThatStartAtTheRootLoseIt(t *testing.T) {
	const output = "/app/a.go:1 (/app/app/b.js) '/app/src/app/c.ts' src/app/d ./app/e /old/app/f file:///app/g é/app/h http://app/i"
	const want = "a.go:1 (app/b.js) 'src/app/c.ts' src/app/d ./app/e /old/app/f file://g é/app/h http://app/i"
	if got := relative(output, "/app"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := relative("file:///my%20app/a file:///my app/b", "/my app"); got != "file://a file://b" {
		t.Errorf("got %s", got)
	}
}

func TestBlind(t *testing.T) {
	k := project(t, "a.sh", files{"a.sh": "echo 1\n", "installed.sh": "echo 1\n"})
	for criterion, want := range map[string]bool{
		`run: sh a.sh`:                                        false,
		`run: sh a.sh || true`:                                true,
		`run: sh installed.sh`:                                true,
		`run: sh -n a.sh 2>&1 | wc -l, expect: ^ *0`:          false,
		`run: sh a.sh, measure: '\d+', at_most: 100%`:         false,
		`run: sh installed.sh, measure: '\d+', at_most: 100%`: true,
	} {
		o := only(criterion)[0]
		if got := must(k.Blind(t.Context(), o, o.Criteria[0], k.as("echo 1\n"), k.File)); got != want {
			t.Errorf("%s: blind is %v", criterion, got)
		}
	}
}

func TestAMissingProgramIsNamedBeforeAnythingRuns(t *testing.T) {
	k := project(t, "a", nil)
	for source, missing := range map[string]bool{
		"criteria: [{run: no-such-tool --all}]":         true,
		"fix: no-such-tool\ncriteria: [{match: a}]":     true,
		"criteria: [{run: no-such-tool || sh -c true}]": false,
	} {
		_, err := k.CheckAlone(t.Context(), parsed("", source), "")
		if (err != nil) != missing || missing && !strings.Contains(err.Error(), `"no-such-tool", which was not found`) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestFix(t *testing.T) {
	k := project(t, "a", files{"a": "\uFEFFold\r\n"})
	for fixers, want := range map[string]string{
		`[echo one >> a, echo two >> a]`: "text\none\ntwo\n",
		`echo most > a; exit 1`:          "most\n",
		`echo half > a; exit 2`:          "text\n",
		`': > a'`:                        "text\n",
		`rm a`:                           "text\n",
		`printf '\377' > a`:              "text\n",
	} {
		if got := must(k.Fix(t.Context(), k.File, parsed("", "criteria: [x]\nfix: "+fixers), k.as("text\n"))); got != want {
			t.Errorf("%s: got %q, want %q", fixers, got, want)
		}
	}
	k.Header = "# Why.\n"
	for text, want := range map[string]string{"a\n": "# Why.\na\n", "# Why.\na\n": "# Why.\na\n", "#!/bin/sh\na\n": "#!/bin/sh\n# Why.\na\n"} {
		if got := must(k.Fix(t.Context(), k.File, nil, k.as(text))); got != want {
			t.Errorf("the header on %q: got %q", text, got)
		}
	}
}

func TestNoKeyOrHiddenOutputLeadsToAModel(t *testing.T) {
	t.Setenv("OWN_KEY", modelKey)
	k := project(t, "a.py", files{"a.py": "", "helper.py": "shown", "held.py": "unseen", "local.py": "k = '" + modelKey + "'\n", "s.json": "false"})
	objs := parsed("", `criteria:
  - run: 'echo "[$OWN_KEY]"; echo helper.py:1: bad; echo local.py:1: bad; cat local.py; false'
  - {run: 'echo he""ld.py:1: bad; false', hidden: true}
  - schema: s.json`)
	results := must(k.Check(t.Context(), k.File, objs, k.as(""), nil))
	if all := fmt.Sprintf("%+v", results); strings.Contains(all, modelKey) || !strings.Contains(all, "[redacted]") {
		t.Errorf("the key was not redacted: %s", results[0].Reason)
	}
	if got, want := k.Context(objs, results), []agent.Source{{Path: "helper.py", Text: "shown"}, {Path: "s.json", Text: "false"}}; !slices.Equal(got, want) {
		t.Errorf("the context is %q, want %q", got, want)
	}
}
