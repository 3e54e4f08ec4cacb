package workspace

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
)

var (
	pythonMarkers = []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"}
	// pythonManifests may name pytest as a dependency, or configure it.
	pythonManifests = []string{
		"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "Pipfile",
		"requirements.txt", "requirements-dev.txt", "requirements-test.txt", "dev-requirements.txt",
	}

	importsPytest = lazyregexp.New(`(?m)^(?:import|from) pytest\b`)
	definesTest   = lazyregexp.New(`(?m)^(?:(?:async )?def test|class Test)`)
	callsTest     = lazyregexp.New(`(?m)__main__|^test\w*\(`)

	addopts    = lazyregexp.New(`(?m)^\s*addopts\s*[=:]\s*(\[[^\]]*|"""(?s:.*?)"""|.*(?:\n[ \t]+.*)*)`)
	stopsEarly = lazyregexp.New(`(?:^|[\s"'])(?:-[qvsl]*x[qvsl]*|--exitfirst|--maxfail)(?:$|[\s"'=])`)
)

// pythonCommand runs one test file, or the whole suite when test is "".
func (p project) pythonCommand(test string) string {
	python := "python3"
	if p.entry(".venv/bin", "python") != "" {
		python = ".venv/bin/python"
	}
	// An installed copy of the package would otherwise be tested in place of the files in src.
	if isFolder(rootFS(p.root), path.Join(p.dir, "src")) {
		python = "PYTHONPATH=src:. " + python
	}
	if test == "" {
		return p.pythonSuite(python)
	}
	content, folder := p.read(test), path.Dir(test)
	// A file that is yet to be written needs a runner: as a script it would pass with its tests never called.
	isNew := strings.TrimSpace(content) == ""
	switch {
	case p.usesPytest(folder) || needsPytest(content), isNew && p.runnable(python+p.pytest()) != "":
		return python + p.pytest() + " " + quote(test)
	case (isNew || isUnittest(content)) && (folder == "." || p.has(path.Join(folder, "__init__.py"))):
		return python + " -m unittest " + quote(test)
	case isNew || isUnittest(content):
		return python + " -m unittest discover -s " + quote(folder) + " -p " + quote(path.Base(test))
	case folder != "." && !strings.HasPrefix(python, "PYTHONPATH="):
		return "PYTHONPATH=. " + python + " " + quote(test)
	}
	return python + " " + quote(test)
}

func (p project) pythonSuite(python string) string {
	folders := []string{".", "tests", "test"}
	at := slices.IndexFunc(folders, func(folder string) bool { return p.entry(folder, "test*.py") != "" })
	folder := folders[max(at, 0)]
	sample := p.read(p.entry(folder, "test*.py"))
	switch {
	case p.usesPytest(folder) || needsPytest(sample):
		return python + p.pytest()
	case !isUnittest(sample):
		return ""
	case folder == "." || p.has(path.Join(folder, "__init__.py")):
		return python + " -m unittest discover"
	}
	return python + " -m unittest discover -s " + folder
}

// pytest returns the arguments of Python that run every test, even past a failure or a file that cannot be imported.
func (p project) pytest() string {
	const arguments = " -m pytest -q --continue-on-collection-errors"
	for _, name := range []string{"pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"} {
		if options := addopts.FindStringSubmatch(text.Clean(p.read(name))); options != nil && stopsEarly.MatchString(options[1]) {
			return arguments + " --maxfail=0"
		}
	}
	return arguments
}

func (p project) usesPytest(testFolder string) bool {
	return p.has("pytest.ini", "conftest.py", "tests/conftest.py", path.Join(testFolder, "conftest.py")) ||
		slices.ContainsFunc(pythonManifests, func(name string) bool { return strings.Contains(p.read(name), "pytest") })
}

// needsPytest also holds for a file that defines tests and never calls them: as a script it would pass, whatever they say.
func needsPytest(content string) bool {
	return importsPytest.MatchString(content) || definesTest.MatchString(content) && !isUnittest(content) && !callsTest.MatchString(content)
}

func isUnittest(content string) bool { return strings.Contains(content, "TestCase") }
