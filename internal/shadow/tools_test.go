//go:build linux

package shadow

import (
	"crypto/rand"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const pytestSuite = "def test_a(record_property):\n    record_property('k', 1)\n\ndef test_b():\n    assert open('b').read() == 'ok'\n"

func TestAskingPytestChangesNothingThatItPrints(t *testing.T) {
	varying := regexp.MustCompile(`=* ?.* in [\d.]+s.*|0x\w+`)
	for name, c := range map[string]struct {
		script, options string
		files           files
		asked           bool
	}{
		"every verbosity":   {script: "for v in -qq -q '' '-vv --color=yes'; do pytest $v; done", asked: true},
		"user's options":    {script: "pytest", options: "-k 'test_a or x' -W error", asked: true},
		"installed project": {script: "pytest", files: files{".venv/site-packages/p/tox.ini": "--junitxml=x", "pytest.ini": "# --junitxml=x"}, asked: true},
		"own, by flag":      {script: "pytest --junit-xml own.xml; ls own.xml"},
		"own, by variable":  {script: "pytest; ls own.xml", options: "--junitxml=own.xml"},
		"own, by file":      {script: "pytest; ls own.xml", files: files{"pytest.ini": "[pytest]\naddopts = --junitxml=own.xml\n"}},
		"own, by -c":        {script: "pytest -c ci.ini; ls own.xml", files: files{"ci.ini": "[pytest]\naddopts = --junitxml=own.xml\n"}},
		"off, by file":      {script: "pytest", files: files{"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-p no:junitxml'\n"}},
		"off, by make":      {script: "make", files: files{"Makefile": "all:\n\tpytest -p no:junitxml\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			content := files{"test_m.py": pytestSuite, "b": "no"}
			maps.Copy(content, c.files)
			test := func(f *fixture) {
				f.keep(nil)
				cmd := Command{Script: c.script, Env: []string{"PYTEST_ADDOPTS=" + c.options}}
				without := f.run(nil, cmd)
				cmd.AskPytest = true
				with := f.run(nil, cmd)
				if with.ExitCode != without.ExitCode || !strings.Contains(with.Output, "test_m.py") ||
					varying.ReplaceAllString(with.Output, "") != varying.ReplaceAllString(without.Output, "") {
					f.Errorf("asked:\n%+v\nnot asked:\n%+v", with, without)
				}
				if report, _ := fs.ReadFile(f.held.Side(), PytestReport); strings.Contains(string(report), `name="test_a"`) != c.asked {
					f.Errorf("the report is %q", report)
				}
			}
			if c.options != "" {
				inBothModes(t, content, test)
			} else {
				test(newFixture(t, false, content))
			}
		})
	}
}

func TestPytestForgetsACandidatesFailures(t *testing.T) {
	for name, setting := range map[string]string{"default": "", "elsewhere": "cache_dir = $OUR_CACHE/pytest"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("OUR_CACHE", t.TempDir())
			inBothModes(t, files{"test_m.py": pytestSuite, "b": "ok", "pytest.ini": "[pytest]\n" + setting}, func(f *fixture) {
				f.prints(files{"b": "no"}, "pytest -q --lf | grep -o '1 failed, 1 passed'", "1 failed, 1 passed\n")
				f.user("pytest -q --lf | grep '2 passed'")
				f.prints(nil, "pytest -q --lf | grep -o '2 passed'", "2 passed\n")
			})
		})
	}
}

func TestGoForgetsACandidatesPass(t *testing.T) {
	settings := filepath.Join(t.TempDir(), "env")
	t.Setenv("GOENV", settings)
	t.Setenv("GOFLAGS", "")
	inBothModes(t, files{"go.mod": "module m\ngo 1.22\n", "s.sh": "false", "Makefile": "all:\n\tgo test .\n"}, func(f *fixture) {
		f.write(files{"m_test.go": `//go:build saved
			package m
			import ("os/exec"; "testing")
			func TestS(t *testing.T) { if exec.Command("/bin/sh", "s.sh").Run() != nil { t.Error("` + rand.Text() + `") } }`})
		f.user("go env -w GOFLAGS=-tags=saved")
		f.keep(nil)
		for _, script := range []string{"make", "GOFLAGS=-tags=saved go test .", "GODEBUG=panicnil=1 go test ."} {
			if got := f.run(files{"s.sh": "true"}, Command{Script: script}); got.ExitCode != 0 {
				f.Fatalf("%s: %+v", script, got)
			}
			f.prints(nil, script+" 2>&1 | grep -c 'FAIL: TestS'", "1\n")
			f.user(script + " 2>&1 | grep 'FAIL: TestS'")
		}
		f.prints(nil, "go vet . && go list -f '{{.Stale}}' os/exec", "false\n")
	})
}

func TestCargoSharesNoOutputWithTheUser(t *testing.T) {
	p := projects["cargo"]
	for name, config := range map[string]files{
		"user's":    {"../home/config.toml": "[build]\ntarget-dir = 'SHARED'\n"},
		"project's": {".cargo/config.toml": "build.target-dir = \"SHARED\"\n"},
		"build-dir": {"../.cargo/config.toml": "[build]\nbuild-dir = 'SHARED/{workspace-path-hash}'\n"},
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, p.files, func(f *fixture) {
				shared := filepath.Join(filepath.Dir(f.root), "shared")
				t.Setenv("SHARED_CACHE", shared) // so that confinement alone does not protect it
				t.Setenv("CARGO_HOME", filepath.Join(filepath.Dir(f.root), "home"))
				for name, text := range config {
					f.write(files{name: strings.Replace(text, "SHARED", shared, 1)})
				}
				f.user(p.setup)
				f.unchangedBy(func() {
					good := files{p.target: strings.Replace(p.files[p.target], "40", "42", 1)}
					f.prints(good, p.check+" -q", "")
					f.prints(good, p.check+" 2>&1 | grep -c Compiling || :", "0\n")
					f.prints(nil, p.check+" 2>&1 | grep -c panicked", "1\n")
				})
			})
		})
	}
}

func TestCargoKeepsAFolderInsideTheProject(t *testing.T) {
	f := newFixture(t, false, projects["cargo"].files)
	f.write(files{".cargo/config.toml": "[build]\ntarget-dir = 'out'\n"})
	f.prints(nil, "cargo build -q --offline && ls out/debug/app", "out/debug/app\n")
}
