package shadow

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// PytestReport is the file of the side folder in which pytest leaves its JUnit XML, when a command has AskPytest.
const PytestReport = "pytest.xml"

// pytestSettings are the files from which pytest takes options.
var pytestSettings = []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"}

// ownJUnit matches the options that name a report or turn its plugin off.
var ownJUnit = lazyregexp.New(`--junit-?xml|no:junitxml`)

// askPytest adds the report to env. It also returns the text of the line that pytest then prints.
func askPytest(env []string, side string) (_ []string, notice string) {
	report := filepath.Join(side, PytestReport)
	option := "'--junitxml=" + strings.ReplaceAll(report, "'", `'"'"'`) + "'"
	return append(env, "PYTEST_ADDOPTS="+strings.TrimSpace(option+" "+lookup(env, "PYTEST_ADDOPTS"))), "generated xml file: " + report
}

// pytestHasOwnPlans reports whether the project names a report of its own or turns the plugin off.
func (h *Held) pytestHasOwnPlans(cmd Command, env []string) bool {
	return ownJUnit.MatchString(cmd.Script+" "+lookup(env, "PYTEST_ADDOPTS")) ||
		slices.ContainsFunc(h.mirror.Named(pytestSettings...), func(name string) bool {
			text, _ := fs.ReadFile(h.FS(), name)
			return ownJUnit.MatchString(string(text))
		})
}
