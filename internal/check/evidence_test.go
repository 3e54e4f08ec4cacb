package check

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"goal-lsp/objectives"
)

const finding = "echo a.py:1: E1 bad; exit 1"

func TestAFailureThatLeavesStepsOutIsIncomplete(t *testing.T) {
	k := project(t, "a.py", files{
		"a.py": "", "sub/a.py": "", "lint": finding,
		"strict.sh": "set -e\nsh lint\necho tests > /dev/null\ntrue\n", "plain.sh": "true\nsh lint\n",
		"tests.sh": "set -eu\ntrue\nsh test\n", "test": "echo 1..1; echo not ok 1 - a; exit 1",
	})
	for script, want := range map[string]bool{
		"sh lint":                                true,
		"true && sh lint":                        true,
		"cd sub && sh ../lint":                   true,
		"s=0; sh lint || s=1; true; exit $s":     true,
		"sh plain.sh":                            true,
		"sh tests.sh":                            true,
		"false && echo ok || echo bad; sh lint":  true,
		"false && echo $(sh lint); sh lint":      false,
		"sh lint && true":                        false,
		"true && sh lint && true":                false,
		"(sh lint && true)":                      false,
		"sh lint || exit 1; true":                false,
		"set -e; sh lint; true":                  false,
		"for i in 1 2; do sh lint || exit; done": false,
		"sh -c 'sh lint && true'":                false,
		"sh strict.sh":                           false,
	} {
		r := check(t, k, only(fmt.Sprintf("run: %q", script)), "x\n")
		if r.Verdict != objectives.Unmet || r.Evidence.Complete != want || (r.Evidence.Gap == "") != want {
			t.Errorf("%s: %s, complete %v (%s)", script, r.Reason, r.Evidence.Complete, r.Evidence.Gap)
		}
	}
}

func TestWhichFilesASharedCommandClears(t *testing.T) {
	tree := files{"a.py": "", "b.py": "", "sub/b.py": "", "pkg/b.py": "", "pkg/pyproject.toml": "", "x/c.py": "", "y/c.py": "", "notes.txt": ""}
	for _, c := range []struct{ script, unmet string }{
		{"echo a.py:1: E1 bad; exit 1", "a.py"},
		{"echo c.py:1: E1 bad; exit 1", "x/c.py y/c.py"},
		{"echo b.py:1: E1 bad; exit 1", "b.py pkg/b.py"},
		{"(cd sub; echo b.py:1: E1 bad; exit 1)", "b.py pkg/b.py sub/b.py"},
		{"echo notes.txt:1: E1 bad; exit 1", "all"},
		{"echo a.py:1: E1 bad; echo gone.py:1: E1 bad; exit 1", "all"},
		{"echo a.py:1: E1 bad; kill -SEGV $$", "all"},
		{"echo 1..1; echo not ok 1 - a; echo a.py:1: E1 bad; exit 1", "all"},
	} {
		spec := fmt.Sprintf("files: '*.py'\ncriteria: [{run: %q}]", c.script)
		tree[".goals/g.yaml"] = spec
		k, objs := project(t, "a.py", tree), parsed(".goals/g.yaml", spec)
		var unmet []string
		for _, k.File = range []string{"a.py", "b.py", "pkg/b.py", "sub/b.py", "x/c.py", "y/c.py"} {
			if check(t, k, objs, "x\n").Verdict != objectives.Met {
				unmet = append(unmet, k.File)
			}
		}
		if got := strings.Join(unmet, " "); got != c.unmet && (c.unmet != "all" || len(unmet) != 6) {
			t.Errorf("%s: unmet for %q, want %q", c.script, got, c.unmet)
		}
	}
	if r := check(t, project(t, "b.py", tree), only(fmt.Sprintf("run: %q", finding)), "x\n"); r.Verdict != objectives.Unmet {
		t.Errorf("a command that the user typed need not exit 0: %s", r.Reason)
	}
}

func TestReports(t *testing.T) {
	k := project(t, "a.py", files{
		"a.py": "", "out/old.xml": `<testsuite><testcase name="old"><failure/></testcase></testsuite>`,
		"red": `<testsuite name="s"><testcase name="a"><failure message="no"/></testcase></testsuite>`, "green": `<testsuite><testcase name="a"/></testsuite>`,
	})
	for script, want := range map[string]string{
		"cp red out/r.xml; false":               "unmet: exit 1: a: no",
		"cp red out/r.xml":                      "unmet: exit 0, but its report lists failures: a: no",
		"cp green out/r.xml; echo a.py:1: W1 x": "met: passed",
		"true":                                  "unknown: exit 0, but it wrote no report at out/*.xml",
	} {
		if got := summary(check(t, k, only(fmt.Sprintf("run: %q, report: out/*.xml", script)), "x\n")); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestAMissingProgramOrModuleFailsTheStart(t *testing.T) {
	k := project(t, "app.py", files{"calc.sh": "ecoh 1\n", "lib.sh": "", "Makefile": "test:\n\t@no-such-tool\n"})
	for script, want := range map[string]string{
		"python3 -m no_such_runner":      `the Python module "no_such_runner"`,
		"python3 -m no_such_runner.main": `the Python module "no_such_runner"`,
		"true && no-such-tool -v":        `"no-such-tool", which was not found`,
		"env A=1 no-such-tool":           `"no-such-tool", which was not found`,
		"make test":                      `"no-such-tool", which was not found`,
		"rm app.py; python3 -m app":      "",
		"python3 -c 'import to_write'":   "",
		"sh calc.sh":                     "",
		". ./lib.sh; to_write":           "",
	} {
		_, err := k.Check(t.Context(), k.File, only(fmt.Sprintf("run: %q", script)), k.as("x\n"), nil)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}

func TestASessionKeepsItsSnapshot(t *testing.T) {
	k := project(t, "a", files{"b": "first"})
	check(t, k, only("run: 'true'"), "x\n")
	must(0, os.WriteFile(filepath.Join(k.Root, "b"), []byte("second"), 0o644))
	if got := check(t, k, only("run: cat b"), "x\n").Output; got != "first" {
		t.Errorf("the command saw %q", got)
	}
}

func TestPatternsAreFoundInTheWholeOutput(t *testing.T) {
	k := project(t, "a", nil)
	const noisy = "run: 'yes noise | head -n 300000; echo 7 ms; yes noise | head -n 300000', "
	for keys, want := range map[string]string{"expect: ^7 ms$": "met: passed", `measure: '(\d+) ms', at_most: 9`: "met: measured 7, wanted at most 9"} {
		if got := summary(check(t, k, only(noisy+keys), "x\n")); got != want {
			t.Errorf("%s: got %q", keys, got)
		}
	}
}

func TestAMatchAcrossTwoWindowsCountsOnce(t *testing.T) {
	for _, before := range []int{windowBytes - overlapBytes - 2, windowBytes - overlapBytes + 2, windowBytes - 2} {
		m := &matcher{pattern: regexp.MustCompile(`(?m)^a\n(b)$`)}
		for line := range strings.Lines(strings.Repeat(".\n", before/2) + "a\nb\n" + strings.Repeat(".\n", overlapBytes)) {
			must(m.Write([]byte(line)))
		}
		if m.found() != 1 || m.first != "b" {
			t.Errorf("after %d bytes: found %d, the first %q", before, m.found(), m.first)
		}
	}
}
