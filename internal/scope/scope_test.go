package scope

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

type project map[string]string

func (p project) Has(file string) bool    { _, ok := p[file]; return ok }
func (p project) All() []string           { return slices.Sorted(maps.Keys(p)) }
func (p project) Text(file string) string { return p[file] }

// with adds empty files to a copy of the project.
func (p project) with(names string) project {
	more := project{}
	for name := range strings.FieldsSeq(names) {
		more[name] = ""
	}
	maps.Copy(more, p)
	return more
}

func objective(t *testing.T, path, source string) []objectives.Objective {
	t.Helper()
	o, err := objectives.Parse(path, []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return []objectives.Objective{o}
}

func checking(t *testing.T, command string) []objectives.Objective {
	return objective(t, "", fmt.Sprintf("criteria: [{run: %q}]", command))
}

// outcome names an answer by its cure.
func outcome(a Answer) string {
	switch {
	case a.Outside:
		return "outside"
	case strings.Contains(a.Refused, "--allow tests"):
		return "tests"
	case strings.Contains(a.Refused, "--allow config"):
		return "config"
	case a.Refused != "":
		return "never"
	case a.Flag != "":
		return "flagged"
	case a.NewTest:
		return "new test"
	}
	return "admitted"
}

func expect(t *testing.T, s *Scope, wants map[string]string) {
	t.Helper()
	for want, files := range wants {
		for file := range strings.FieldsSeq(files) {
			if a := s.Admit(file, tree.File{Content: "x = 1\n"}); outcome(a) != want {
				t.Errorf("%s: got %+v, want %s", file, a, want)
			}
		}
	}
}

func TestWhatJudgesIsReadOnly(t *testing.T) {
	const tests = `tests/test_x.py tests/helpers.py tests/data/in.csv a/a_test.go a/testdata/in.txt web/x.test.ts web/__snapshots__/x.snap
		out.golden fixtures/user.json src/test/java/CartTest.java spec/cart_spec.rb testutil/fake.go tests/README.md`
	const sources = `app.py shop/__init__.py shop/cart.py a/a.go web/x.ts README.md docs/specs/cart.md data/rates.json src/lib.rs
		web/app.config.ts shop/config.py shop/settings.py latest/contest.py docs/requirements.md Dockerfile build/plan.go`
	p := project{
		"db.py":     "def test_connection():\n    return True\n",
		"doc.py":    "def f():\n    \"\"\"\n    >>> f()\n    1\n    \"\"\"\n    assert True\n",
		"inline.rs": "#[cfg(test)]\nmod tests {}\n",
		"checks.py": "def test_sum():\n    assert 1\n",
		"help.go":   "package a\n\nfunc Equal(t *testing.T) {}\n",
	}.with(tests + " " + sources)
	expect(t, New(Rules{Everything: true, Pursued: checking(t, "mypy app.py shop && python -m pytest")}, p), map[string]string{
		"admitted": sources + " db.py doc.py inline.rs shop/types.py shop/json.py billing/tax/types.py money.py web/y.ts docs/new.md a/json/json.go html/page.py",
		"new test": "tests/test_y.py tests/__init__.py tests/data/more.csv a/b_test.go web/y.test.ts a/testdata/in.golden",
		"tests": tests + ` checks.py help.go tests/test_x/__init__.py tests/helpers/__init__.py helpers.py tests.py web/x.test.js
			web/x.test/index.ts tests/Test_X.py Tests/test_x.py A/A_TEST.go`,
		"config": `conftest.py tests/conftest.py pytest.ini pyproject.toml setup.cfg tox.ini Makefile GNUmakefile makefile rules.mk package.json
			web/package.json tsconfig.build.json jest.config.js vitest.config.mts vite.config.ts eslint.config.js .eslintrc.json jest.setup.ts
			src/setupTests.ts web/__mocks__/x.ts go.mod a/go.mod go.work Cargo.toml build.rs .cargo/config.toml pom.xml build.gradle.kts
			.gitignore a/.gitattributes package-lock.json uv.lock go.sum .github/workflows/ci.yml requirements-dev.txt ConfTest.py
			pytest.py pytest/__main__.py _pytest/runner.py unittest/__init__.py unittest/case.py json.py json/__init__.py tests/os.py
			src/decimal.py sitecustomize.py lib/usercustomize.py a.pth x.dist-info/entry_points.txt app.pyi`,
	})
}

func TestScriptsThatCommandsExecute(t *testing.T) {
	p := project{
		"ci.sh":      "#!/bin/sh\nset -e\nhere=$(dirname \"$0\")\n. \"$here/lib/env.sh\"\n${PYTHON:-python3} \"$here/check.py\"\nmypy app.py\n",
		"lib/env.sh": "assert_equal() { [ \"$1\" = \"$2\" ]; }\n",
		"calc.sh":    "BASE=10\nadd() { echo $(($1 - $2)); }\n",
		"run":        "#!/usr/bin/env bash\ncd web\nexec node x.js \"$@\"\n",
		"circle.sh":  "sh circle.sh \"$1$1\"\nsh circle.sh \"a$1\"\n",
		"package.json": `{"scripts": {"pretest": "node web/x.js", "test": "eslint app.js && npm run -s deep", "deep": "sh lib/env.sh",
			"start": "node app.js"}}`,
		"web/package.json": `{"scripts": {"test": "node x"}}`,
		"Makefile": "PY ?= python3\ninclude rules\n.PHONY: all\nall: lint test\nlint:\n\t@-mypy app.py\ntest: check.py\n\t$(PY) \\\n\t  $<\n" +
			"\t$(MAKE) -C web\nstart:\n\t$(PY) app.py\neach:\n\tfor f in lib/*.sh; do sh $$f; done\n",
		"justfile":       "test:\n    @python3 check.py\n    mypy app.py\n",
		"Taskfile.yml":   "tasks:\n  test:\n    cmds:\n      - node web/x.js\n      - cmd: python check.py\n",
		"tox.ini":        "[testenv]\ncommands = {envpython} check.py {posargs}\n    mypy app.py\n",
		"pyproject.toml": "[tool.tox.env_run_base]\ncommands = [[\"mypy\", \"app.py\"], [\"python\", \"pkg/check.py\"]]\n",
		"noxfile.py":     "def tests(session):\n    session.run(\"python\", \"check.py\")\n",
		"rules":          "%.ok: %.py\n\t$(PY) $<\n",
		"web/Makefile":   "only: ; node x.js\n",
	}.with("app.py app.js app.c check.c check.py lib/env.sh web/x.js pkg/check.py pkg/core.py want.txt in.txt strict.cfg cmd/verify/main.go")
	for command, want := range map[string]string{
		"sh ci.sh":                                     "check.py ci.sh lib/env.sh",
		"bash -eo pipefail ./ci.sh":                    "check.py ci.sh lib/env.sh",
		"./run --all":                                  "run web/x.js",
		"sh circle.sh a":                               "circle.sh",
		"python3 -W error -u check.py":                 "check.py",
		"/usr/bin/python3 < check.py":                  "check.py",
		"python -Bm pkg.check":                         "pkg/check.py",
		`"$PYTHON" /a/b/check.py`:                      "check.py",
		"cd web && node x":                             "web/x.js",
		"(cd web; node x.js); python check.py app.py":  "check.py web/x.js",
		`sh -ec 'cd pkg && python check.py'`:           "pkg/check.py",
		"A=1 timeout 5 env B=2 uv run python check.py": "check.py",
		"uv run check.py":                              "check.py",
		"python -m coverage run -m pkg.check":          "pkg/check.py",
		"npx tsx web/x.js":                             "web/x.js",
		"mocha --require web/x.js":                     "web/x.js",
		"npm test":                                     "lib/env.sh web/x.js",
		"npm --prefix web t":                           "web/x.js",
		"just test":                                    "check.py",
		"task test":                                    "check.py web/x.js",
		"python -m tox":                                "check.py pkg/check.py",
		"nox":                                          "check.py",
		"make":                                         "check.py web/x.js",
		"make -j 2 each pkg/check.ok":                  "lib/env.sh pkg/check.py",
		`python "$GOAL_DIR/check.py" "$GOAL_FILE"`:     "check.py pkg/check.py",
		"python app.py < in.txt | diff - want.txt":     "app.py in.txt want.txt",
		`[ "$(python -c 'import app')" = "$(cat want.txt)" ]`: "want.txt",
		"cc app.c check.c && ./a.out":                         "check.c",
		"go run ./cmd/verify pkg":                             "cmd/verify/main.go",
		"flake8 --config=strict.cfg app.py":                   "strict.cfg",
		`mypy pkg app.py; npx eslint app.js; node --check app.js; sh -n ci.sh; python -m py_compile app.py; gcc -c app.c`: "",
		`python "$GOAL_FILE"; python -m doctest app.py; grep -q x in.txt; uv run ruff check app.py; black - < app.py`:     "",
		". ./calc.sh; . lib/env.sh; assert_equal $(add 1 2) 3":                                                            "lib/env.sh",
		"if then (": "",

		// Each way to feed a file in.
		`while read a b; do [ "$(./a.out $a)" = "$b" ] || exit 1; done < in.txt`:      "in.txt",
		`cat in.txt | while read a b; do ./a.out $a; done`:                            "in.txt",
		`{ cd web; node x; } < in.txt`:                                                "in.txt web/x.js",
		`cat in.txt | python app.py | cmp - want.txt`:                                 "app.py in.txt want.txt",
		`[ "$(./a.out)" = "$(< want.txt)" ]`:                                          "want.txt",
		`cat check.py | python -`:                                                     "check.py",
		`cat in.txt | wc -l; cat app.py | black -; while read a; do :; done < app.py`: "",
	} {
		s := New(Rules{Everything: true, Guards: checking(t, command)}, p)
		got := slices.DeleteFunc(p.All(), func(file string) bool {
			return isConfig(file) || file == "rules" || s.Admit(file, tree.File{Deleted: true}).Refused == ""
		})
		if strings.Join(got, " ") != want {
			t.Errorf("%s: protects %v, want %s", command, got, want)
		}
	}
	expect(t, New(Rules{Everything: true, Pursued: checking(t, "make && sh later.sh && python -m pkg.check")}, p),
		map[string]string{"config": "rules", "tests": "later.sh pkg/check/__init__.py pkg/check/__main__.py", "admitted": "pkg/new.py"})
}

func TestTheOnlySourceAsScript(t *testing.T) {
	p, rules := project{"app.py": "print(1)\n"}, Rules{Everything: true, Pursued: checking(t, "python app.py | grep 2")}
	if got := New(rules, p).Admit("app.py", tree.File{Content: "print(2)\n"}).Refused; !strings.Contains(got, "name it as FILE, or run with `--allow tests`") {
		t.Errorf("the refusal is %q", got)
	}
	rules.File = "app.py"
	expect(t, New(rules, p), map[string]string{"admitted": "app.py"})
	if New(rules, p).Admit("app.py", tree.File{Deleted: true}).Refused == "" {
		t.Error("FILE may be deleted")
	}
}

func TestEditAndAllow(t *testing.T) {
	p := project{}.with("a.go a_test.go go.mod docs/a.md svc/b.go svc/b_test.go svc/go.mod svc/docs/c.md")
	nested := objective(t, "svc/.goals/o.yaml", "objective: x\nedit: ['*.go']\nallow: tests")
	if (Rules{File: "a.go", Guards: nested}).IsWide() || !(Rules{File: "a.go", Pursued: nested}).IsWide() {
		t.Error("only a pursued objective widens a run")
	}
	expect(t, New(Rules{File: "a_test.go", Guards: nested}, p), map[string]string{"admitted": "a_test.go", "outside": "a.go svc/b.go", "tests": "svc/b_test.go"})
	expect(t, New(Rules{Everything: true, Edit: []string{"./docs"}, Pursued: nested}, p), map[string]string{
		"admitted": "svc/b.go svc/new/c.go docs/a.md", "outside": "a.go a_test.go svc/docs/c.md", "flagged": "svc/b_test.go", "config": "svc/go.mod",
	})
	s := New(Rules{Everything: true, Allow: []string{"config"}}, p)
	expect(t, s, map[string]string{"flagged": "go.mod conftest.py", "tests": "a_test.go"})
	if a := s.Admit("go.mod", tree.File{}); a != (Answer{}) {
		t.Errorf("the present text gets %+v", a)
	}
	if a := New(Rules{File: "a.go"}, p).Admit("my pages/[id].ts", tree.File{}); !strings.Contains(a.Refused, "`--edit 'my pages/\\[id\\].ts'`") {
		t.Errorf("the cure is %q", a.Refused)
	}
}

func TestOnlyAddingTestsIsNotFlagged(t *testing.T) {
	const python = "from app import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n"
	const golang = "package a\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tfor _, c := range [][]int{\n\t\t{1, 2},\n\t} {\n\t\tcheck(t, c)\n\t}\n}\n"
	const script = "import { add } from './add';\n\ndescribe('add', () => {\n  it('adds', () => {\n    expect(add(1, 2)).toBe(3);\n  });\n});\n"
	p := project{"test_a.py": python, "a_test.go": golang, "a.test.ts": script, "testdata/a.txt": "1\n"}
	s := New(Rules{Everything: true, Allow: []string{"tests"}}, p)
	for _, test := range []struct{ file, old, replacement, want string }{
		{"test_a.py", "== 3\n", "== 3\n\n\ndef test_zero():\n    x = 0\n    assert add(x, x) == 0\n", "admitted"},
		{"test_a.py", "== 3\n", "== 3\n    assert add(0, 0) == 0", "admitted"},
		{"test_a.py", "from app import add", "import math\nfrom app import add, sub", "admitted"},
		{"test_a.py", "== 3", "== 4", "flagged"},
		{"test_a.py", "():\n", "():\n    return\n", "flagged"},
		{"test_a.py", "def ", "@pytest.mark.xfail\ndef ", "flagged"},
		{"test_a.py", "== 3\n", "== 3\n\n\ndef test_add():\n    pass\n", "flagged"},
		{"test_a.py", "== 3\n", "== 3\n\n\nadd = lambda a, b: 3\n", "flagged"},
		{"test_a.py", "== 3\n", "== 3\n\n\nfrom operator import add\n", "flagged"},
		{"test_a.py", "== 3\n", "== 3\n\n\ndef setup_module():\n    app.broken = False\n", "flagged"},
		{"a_test.go", "{1, 2},\n", "{1, 2},\n\t\t{3, 4},\n", "admitted"},
		{"a_test.go", "import \"testing\"\n", "import (\n\t\"os\"\n\t\"testing\"\n)\n\nfunc TestNew(t *testing.T) {\n\tos.Getpid()\n}\n", "admitted"},
		{"a_test.go", "func ", "func TestMain(m *testing.M) {}\n\nfunc ", "flagged"},
		{"a_test.go", "package", "//go:build never\n\npackage", "flagged"},
		{"a.test.ts", "  });\n", "  });\n  it('is zero', () => {\n    const n = 0;\n    expect(add(n, n)).toBe(0);\n  });\n", "admitted"},
		{"a.test.ts", "  });\n", "  });\n  it.only('is zero', () => {\n  });\n", "flagged"},
		{"a.test.ts", "    expect(add(1, 2)).toBe(3);\n", "    /*\n    expect(add(1, 2)).toBe(3);\n    */\n", "flagged"},
		{"testdata/a.txt", "1\n", "1\n2\n", "flagged"},
	} {
		after := strings.Replace(p[test.file], test.old, test.replacement, 1)
		if got := outcome(s.Admit(test.file, tree.File{Content: strings.ReplaceAll(after, "\n", "\r\n")})); got != test.want {
			t.Errorf("%s is %s, want %s:\n%s", test.file, got, test.want, after)
		}
	}
	if got := outcome(s.Admit("test_a.py", tree.File{Deleted: true})); got != "flagged" {
		t.Errorf("a deleted test is %s", got)
	}
}

func TestPathsThatNoRunWrites(t *testing.T) {
	for _, file := range []string{
		"", ".", "..", "../a", "a/../b", "./a", "a//b", "a/", "/etc/a", `a\b`, "C:/a", "~/a", "a\nb", "a\x1b", "a\u202e", "\xff", "Makefile.", "a /b",
		strings.Repeat("a", 256), ".git/config", "a/.GIT/hooks/x", "a/.git", "GIT~1/config", ".goals/a.yaml", "a/.Goals/b.yaml",
		".claude/settings.json", ".mcp.json", "a/AGENTS.md", "CLAUDE.md", ".vscode/settings.json", ".aider.conf.yml",
	} {
		if got := RefusePath(file).Refused; got == "" || strings.ContainsAny(got, "\n\x1b") {
			t.Errorf("%q gets %q", file, got)
		}
	}
	for _, file := range []string{"a", "my projé/a b.py", "pages/[id].tsx", "a..b", "-a", "goals/a.go", "agents/run.py", "docs/agents.md", ".github/CODEOWNERS"} {
		if got := RefusePath(file).Refused; got != "" {
			t.Errorf("%q gets %q", file, got)
		}
	}
}

func TestLimits(t *testing.T) {
	s := New(Rules{Everything: true}, project{})
	for _, content := range []string{"a\x00", "\xff", strings.Repeat("a", 1<<20+1)} {
		if s.Admit("a.txt", tree.File{Content: content}).Refused == "" {
			t.Errorf("%.10q is admitted", content)
		}
	}
	change := tree.Change{}
	for i := range maxFiles {
		change[fmt.Sprint(i)] = tree.File{Content: strings.Repeat("a", maxBytes/maxFiles)}
	}
	if got := TooLarge(change); got != "" {
		t.Error(got)
	}
	if got := TooLarge(change.Then(tree.Change{"more": {Deleted: true}})); !strings.Contains(got, "51 files") {
		t.Errorf("too many files get %q", got)
	}
	if got := TooLarge(change.Then(tree.Change{"0": {Content: strings.Repeat("a", 1<<20)}})); !strings.Contains(got, "2 MiB") {
		t.Errorf("too many bytes get %q", got)
	}
}
