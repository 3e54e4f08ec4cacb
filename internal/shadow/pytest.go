package shadow

import (
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// PytestReport is the file of the side folder in which pytest leaves its JUnit XML, when a command has AskPytest.
const PytestReport = "pytest.xml"

// ownReport matches the option by which a project names its own report.
var ownReport = lazyregexp.New(`--junit-?xml`)

// pytestVariables add to the user's PYTEST_ADDOPTS. Pytest reads that after its configuration file and before its command
// line, and stops at an option whose plugin is turned off.
func pytestVariables(settings toolSettings, env []string, side string, cmd Command) []string {
	options := lookup(env, "PYTEST_ADDOPTS")
	configured := append([]string{options}, settings.pytest...)
	mention := func(texts []string, word string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, word) })
	}
	enabled := func(plugin string) bool {
		return !mention(configured, "no:"+plugin) && !mention(settings.scripts, "no:"+plugin)
	}
	var added string
	if cmd.FailFast {
		added += " -x"
	}
	if cmd.AskPytest && enabled("junitxml") && !slices.ContainsFunc(configured, ownReport.MatchString) {
		// In the default family, a test that uses record_property would get a warning, which a project may make an error.
		added += " -o junit_family=xunit1 " + quote("--junitxml="+filepath.Join(side, PytestReport))
	}
	// The mirror drops pytest's cache after each command, but a configured one may lie elsewhere.
	if enabled("cacheprovider") && mention(configured, "cache_dir") {
		added += " -o " + quote("cache_dir="+filepath.Join(side, "pytest-cache"))
	}
	if added == "" {
		return nil
	}
	return []string{"PYTEST_ADDOPTS=" + strings.TrimSpace(options+added)}
}

// pytestNotice is the text of the line that pytest prints about the report that it was asked for.
func pytestNotice(side string) string {
	return "generated xml file: " + filepath.Join(side, PytestReport)
}

// quote makes one word of text for Python's shlex.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'" }
