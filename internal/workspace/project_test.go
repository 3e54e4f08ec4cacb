package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"goal-lsp/objectives"
)

func TestPaired(t *testing.T) {
	for source, test := range map[string]string{
		"a/price.go": "a/price_test.go", "price.py": "test_price.py", "a/price.py": "a/price_test.py",
		"shop/price.py": "tests/test_price.py", "api/src/shop/tax/price.py": "api/tests/tax/test_price.py", "src/price.py": "tests/unit/test_price.py",
		"src/a.tsx": "src/a.test.ts", "src/a.js": "src/__tests__/a.js", "lib/a.mjs": "test/a.spec.mjs",
		"src/price.rs": "tests/price.rs", "app/models/user.rb": "spec/models/user_spec.rb", "lib/a.rb": "test/test_a.rb",
		"m/src/main/java/shop/Price.java": "m/src/test/java/shop/PriceTest.java",
	} {
		root := newRoot(t, files{source: "", test: ""})
		for from, to := range map[string]string{source: test, test: source} {
			got, ok := File{root, from}.Paired()
			if !ok || got != (File{root, to}) || got.IsTest() != (to == test) {
				t.Errorf("%s pairs with %q, want %s", from, got.Path, to)
			}
		}
	}
	root := newRoot(t, files{"a.go": "", "tests/a_test.go": "", "tests/conftest.py": "", "a.md": ""})
	for _, name := range []string{"a.go", "tests/a_test.go", "tests/conftest.py", "a.md"} {
		if got, ok := (File{root, name}).Paired(); ok {
			t.Errorf("%s pairs with %s", name, got.Path)
		}
	}
}

const (
	unittestCase = "import unittest\nfrom price import N\nclass T(unittest.TestCase):\n    def test_n(self): self.assertEqual(N, 1)\n"
	testScript   = `{"scripts": {"test": "vitest"}}`
)

// programs makes a folder with an empty program of each name, beside the other files.
func programs(t *testing.T, others files, names ...string) string {
	t.Helper()
	folder := newRoot(t, others)
	for _, name := range names {
		write(t, folder, files{name: ""})
		must(t, os.Chmod(filepath.Join(folder, name), 0o755))
	}
	return folder
}

func TestTestCommand(t *testing.T) {
	t.Setenv("PATH", programs(t, files{"lib/python3.12/site-packages/pytest/__init__.py": ""},
		"bin/go", "bin/python3", "bin/rspec", "bin/pnpm", "bin/node", "bin/cargo", "bin/bundle", "bin/mvn")+"/bin")
	for _, test := range []struct {
		file    string
		project files
		want    string
	}{
		{"a/a.go", files{"go.mod": "", "a/b_test.go": ""}, `go test "$GOAL_DIR"`},
		{"a/a.go", files{"go.mod": "", "b_test.go": ""}, ""},
		{"a.py", files{"test_a.py": unittestCase, "pyproject.toml": "[tool.pytest]"}, "python3 -m pytest -q --continue-on-collection-errors test_a.py"},
		{"a.py", files{"test_a.py": "def test_a():\n    assert False\n"}, "python3 -m pytest -q --continue-on-collection-errors test_a.py"},
		{"a.py", files{"test_a.py": "def test_a(): pass\ntest_a()\n"}, "python3 test_a.py"},
		{"a.py", files{"tests/conftest.py": "", ".venv/bin/python": "-> /bin/sh", ".venv/lib/python3.9/site-packages/pytest/main.py": ""},
			".venv/bin/python -m pytest -q --continue-on-collection-errors"},
		{"a.py", files{"tests/conftest.py": "", ".venv/bin/python": "-> /nowhere"}, ""},
		{"a.js", files{"package.json": testScript, "yarn.lock": ""}, ""},
		{"m/A.java", files{"gradlew": "not executable"}, ""},
		{"a.py", files{"pytest.ini": "[pytest]\naddopts = -rsxX\n"}, "python3 -m pytest -q --continue-on-collection-errors"},
		{"a.py", files{"pytest.ini": "[pytest]\r\naddopts =\r\n  -ra\r\n  -xq\r\n"}, "python3 -m pytest -q --continue-on-collection-errors --maxfail=0"},
		{"a.py", files{"pyproject.toml": "[tool.pytest.ini_options]\naddopts = [\n\"--maxfail=2\",\n]"}, "python3 -m pytest -q --continue-on-collection-errors --maxfail=0"},
		{"a.py", files{"a.py": ""}, ""},
		{"test_a.py", files{"a.py": ""}, "python3 -m pytest -q --continue-on-collection-errors test_a.py"},
		{"test_a.py", files{"a.py": "", ".venv/bin/python": "-> /bin/sh", ".venv/pyvenv.cfg": ""}, ".venv/bin/python -m unittest test_a.py"},
		{"lib/a.rb", files{".rspec": "--fail-fast", "spec/a_spec.rb": ""}, "rspec --no-fail-fast spec/a_spec.rb"},
		{"web/a.ts", files{"web/package.json": "\uFEFF" + testScript, "pnpm-lock.yaml": ""}, "cd web && pnpm test"},
		{"a.js", files{"package.json": `{"scripts": {"test": "echo no test specified"}}`, "a.test.js": "require('node:test')"}, "node --test a.test.js"},
		{"-c/src/lib.rs", files{"-c/Cargo.toml": ""}, "cd ./-c && cargo test --no-fail-fast"},
		{"lib/a.rb", files{"Gemfile": "", "spec/a_spec.rb": ""}, "bundle exec rspec spec/a_spec.rb"},
		{"A.java", files{"pom.xml": ""}, "mvn -B -fae test"},
		{"README.md", files{"go.mod": ""}, ""},
	} {
		equal(t, File{newRoot(t, test.project), test.file}.TestCommand(), test.want)
	}
	equal(t, File{programs(t, files{"m/build.gradle": ""}, "gradlew"), "m/A.java"}.TestCommand(), "./gradlew test --continue")
}

func TestPytestIsSuggestedWhereItIsInstalled(t *testing.T) {
	f := File{newRoot(t, files{"pytest.ini": "", "price.py": "N = 1\n", "tests/test_price.py": unittestCase}), "price.py"}
	pytest, err := exec.LookPath("pytest")
	must(t, err)
	environment := filepath.Join(t.TempDir(), "my [env]")
	must(t, exec.Command("python3", "-m", "venv", "--without-pip", environment).Run())
	t.Setenv("PYTHONPATH", "")
	t.Setenv("PATH", environment+"/bin")
	equal(t, f.TestCommand(), "")

	// A pytest of its own, as pipx installs, serves too.
	must(t, os.Symlink(pytest, environment+"/bin/pytest"))
	equal(t, f.TestCommand(), "PYTHONPATH=. pytest -q --continue-on-collection-errors tests/test_price.py")
	cmd := exec.Command("/bin/sh", "-c", f.TestCommand())
	cmd.Dir = f.Root
	must(t, cmd.Run())

	// The project's own environment has its dependencies, so nothing stands in for it.
	must(t, os.Rename(environment, filepath.Join(f.Root, ".venv")))
	t.Setenv("PATH", filepath.Dir(pytest))
	equal(t, f.TestCommand(), "")
}

func TestSuggestedCommandsSeeTheFile(t *testing.T) {
	const goCase = "package p\nimport \"testing\"\nfunc TestN(t *testing.T) { if N != 1 { t.Fail() } }\n"
	const script = "from price import N\nassert N == 1\n"
	for _, test := range []struct {
		file, prefix string
		project      files
	}{
		{"m/p/p.go", "package p\nconst ", files{"m/go.mod": "module m\n", "m/p/p_test.go": goCase}},
		{"p.go", "package p\nconst ", files{"p_test.go": goCase}},
		{"price.py", "", files{"test_price.py": unittestCase}},
		{"price.py", "", files{"tests/test_all.py": unittestCase}},
		{"it's $é/price.py", "", files{"it's $é/test_price.py": unittestCase}},
		{"price.py", "", files{"tests/test_price.py": script}},
		{"a b/src/price.py", "", files{"a b/setup.py": "", "a b/tests/test_price.py": unittestCase}},
	} {
		f := File{newRoot(t, test.project), test.file}
		for value, passes := range map[string]bool{"1": true, "22": false} {
			write(t, f.Root, files{f.Path: test.prefix + "N = " + value + "\n"})
			cmd := exec.Command("sh", "-c", f.TestCommand())
			cmd.Dir = f.Root
			cmd.Env = append(cmd.Environ(), "GOFLAGS=-vet=off", "GOAL_DIR="+objectives.Variables(".", f.Path)["GOAL_DIR"])
			if out, err := cmd.CombinedOutput(); (err == nil) != passes {
				t.Errorf("%s with N = %s: %v\n%s", f.TestCommand(), value, err, out)
			}
		}
	}
}

func TestStarter(t *testing.T) {
	for _, test := range []struct {
		project               files
		command, source, test string
	}{
		{files{"go.mod": ""}, `go test "$GOAL_DIR"`, "a/a.go", "a/a_test.go"},
		{files{"Cargo.toml": ""}, "cargo test --no-fail-fast", "src/lib.rs", "tests/a.rs"},
		{files{"package.json": testScript, "yarn.lock": ""}, "yarn test", "src/a.ts", "src/a.test.ts"},
		{files{"requirements.txt": "pytest"}, "python3 -m pytest -q --continue-on-collection-errors", "a/a.py", "tests/helper.py"},
		{files{"tests/test_a.py": unittestCase}, "python3 -m unittest discover -s tests", "a.py", "test_a.py"},
	} {
		o, err := Starter(newRoot(t, test.project))
		must(t, err)
		equal(t, []any{o.Path, o.Commands(), o.Matches(test.source), o.Matches(test.test)}, []any{".goals/tests.yaml", []string{test.command}, true, false})
		equal(t, o.Criteria[0].Expect != nil, strings.Contains(test.command, "unittest"))
	}
	_, err := Starter(t.TempDir())
	refused(t, err, "write .goals/tests.yaml")
}

func TestNewFileName(t *testing.T) {
	for _, test := range [][3]string{
		{"Write a function that finds the binary gap of an integer, quickly", "py", "finds_binary_gap_integer.py"},
		{"../3 café menus", ".rb", "café_menus.rb"},
		{"a load test for Windows", "go", "load.go"},
		{strings.Repeat("x", 300), "../sh", "xxxxxxxxxxxxxxxx.sh"},
		{"?!", "", "untitled"},
	} {
		equal(t, NewFileName(test[0], test[1]), test[2])
	}
}

func TestHeader(t *testing.T) {
	for _, test := range [][3]string{
		{"Sum a list\r\n\r\nimport os\u2028x\x00y", "py", "# Sum a list\n# import os\n# x y\n"},
		{"URL encoding: fast", ".py", "# URL encoding - fast\n"},
		{`List C:\users\`, "java", "// List C:\\ users\\.\n"},
		{"a */ b", "css", "/* a * / b */\n"},
		{"a ---> b", "HTML", "<!-- a - - -> b -->\n"},
		{"Settings", "json", ""},
	} {
		equal(t, Header(test[0], test[1]), test[2])
	}
}
