//go:build linux

package shadow

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const pythonPackage = `[project]
name = "answer"
version = "1"
description = ""
[build-system]
requires = ["flit_core"]
build-backend = "flit_core.buildapi"
`

// packWheel makes a wheel of the build backend that is installed beside tox.
const packWheel = `import flit_core, pathlib, sys, zipfile
site = pathlib.Path(flit_core.__file__).parent.parent
folder = pathlib.Path(sys.argv[1], "flit-core")
folder.mkdir()
with zipfile.ZipFile(folder / f"flit_core-{flit_core.__version__}-py3-none-any.whl", "w") as wheel:
    for file in site.glob("flit_core*/**/*"):
        if file.is_file() and file.suffix != ".pyc" and file.name != "direct_url.json":
            wheel.write(file, file.relative_to(site))
`

// packageIndex serves a build backend on loopback, which the user can reach and a confined check cannot.
// It returns the variables that lead pip and uv there.
func packageIndex(t *testing.T) []string {
	t.Helper()
	tox, err := exec.LookPath("tox")
	if err == nil {
		tox, err = filepath.EvalSymlinks(tox)
	}
	if err != nil {
		t.Fatalf("%v: run make tools", err)
	}
	python, wheels := filepath.Join(filepath.Dir(tox), "python"), t.TempDir()
	if output, err := exec.Command(python, "-c", packWheel, wheels).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(wheels)))
	t.Cleanup(server.Close)
	return []string{
		"PIP_CONFIG_FILE=/dev/null", "PIP_INDEX_URL=" + server.URL, "PIP_EXTRA_INDEX_URL=", "PIP_RETRIES=0", "PIP_DISABLE_PIP_VERSION_CHECK=1",
		"UV_NO_CONFIG=1", "UV_DEFAULT_INDEX=" + server.URL, "UV_PYTHON=" + python, "XDG_CACHE_HOME=" + t.TempDir(),
		"VIRTUALENV_NO_PERIODIC_UPDATE=1", "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
	}
}

var mesonProject = project{
	files: files{
		"meson.build": "project('answer', 'c')\ntest('answer', executable('answer', 'answer.c'))\n",
		"answer.c":    "int main(void) { return 40 != 6 * 7; }\n",
	},
	setup: "meson setup build && meson compile -C build", target: "answer.c", check: "meson test -C build",
}

func TestToolsThatTheUserSetUpSeeEachCandidate(t *testing.T) {
	python := files{
		"pyproject.toml": pythonPackage, "src/answer.py": "ANSWER = 40\n", "check.py": "import answer\nassert answer.ANSWER == 42\n",
		"tox.ini": "[testenv]\ncommands = python check.py\n",
	}
	for name, p := range map[string]project{
		"tox":   {files: python, setup: "tox --notest", target: "src/answer.py", check: "tox"},
		"uv":    {files: python, setup: "uv sync", target: "src/answer.py", check: "uv run check.py"},
		"meson": mesonProject,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, env := newFixture(t, true, p.files), packageIndex(t)
			var exports []string
			for _, pair := range env {
				exports = append(exports, quote(pair))
			}
			f.user("export " + strings.Join(exports, " ") + "; " + p.setup)
			f.keep(nil)
			f.unchangedBy(func() { f.seesCandidates(p, env) })
		})
	}
}

func TestUnconfinedMesonNeedsItsOwnFolder(t *testing.T) {
	t.Parallel()
	p := mesonProject
	f := newFixture(t, false, p.files)
	f.user(p.setup)
	if got := f.run(nil, Command{Script: p.check}); got.Hint != mesonHint {
		t.Errorf("%+v", got)
	}
	p.check = "meson setup build && " + p.check
	f.unchangedBy(func() { f.seesCandidates(p, nil) })
}

func (f *fixture) seesCandidates(p project, env []string) {
	f.Helper()
	for i, answer := range []string{"42", "41", "42"} {
		overlay := files{p.target: strings.Replace(p.files[p.target], "40", answer, 1)}
		if got := f.run(overlay, Command{Script: p.check, Target: p.target, Env: env}); (got.ExitCode == 0) != (answer == "42") {
			f.Fatalf("step %d, answer %s: %+v", i, answer, got)
		}
	}
}
