package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/source"
)

// A repository is a public project on GitHub whose fixes are replayed.
type repository struct {
	name string
	// head is the commit from which fixes are chosen, going back.
	head     string
	language language
}

var repositories = []repository{
	{"pallets/click", "2c8cd3ac958a", python},
	{"pallets/jinja", "5ef70112a1ff", python},
	// The tests that are left out expect a file to be unwritable, so they fail for root.
	{"spf13/cobra", "adbc8813901b", golang("-skip TestFailGen ")},
	{"spf13/pflag", "5fdac2d16c16", golang("")},
	{"honojs/hono", "28a9c128912d", typescript},
	{"unjs/ufo", "11308c0bb5cb", typescript},
}

type language struct {
	extensions []string
	// check returns the command that runs the test files.
	check func(tests []string) string
}

var (
	python = language{[]string{".py"}, func(tests []string) string {
		return "PYTHONPATH=src pytest " + strings.Join(tests, " ")
	}}
	typescript = language{[]string{".ts", ".tsx"}, func(tests []string) string {
		return "vitest run --no-cache " + strings.Join(tests, " ")
	}}
)

// vitestConfig takes the place of a repository's own, which needs coverage tools and other runtimes.
const vitestConfig = `export default { test: { globals: true }, esbuild: { jsx: "automatic", jsxImportSource: process.cwd() + "/src/jsx" } }
`

func golang(flags string) language {
	return language{[]string{".go"}, func([]string) string { return "go test -vet=off " + flags + "./..." }}
}

func (l language) owns(file string) bool { return slices.Contains(l.extensions, path.Ext(file)) }

func (r repository) dir() string { return filepath.Join(*clones, r.name) }

func (r repository) clone() error {
	if _, err := os.Stat(r.dir()); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	_, err := git(".", "clone", "--bare", "https://github.com/"+r.name, r.dir())
	return err
}

// A fix is a commit that changed both source and tests.
type fix struct {
	repository
	commit string
	// half is "tuning" or "held-out".
	half string
	// sources are the existing source files that it changed, and tests are the test files that it changed or added.
	sources, tests []string
}

func (r repository) fix(commit string) (fix, error) {
	f := fix{repository: r, commit: commit}
	changes, err := git(r.dir(), "diff", "--name-status", "--no-renames", commit+"^", commit)
	for line := range strings.Lines(changes) {
		switch status, file, _ := strings.Cut(strings.TrimSpace(line), "\t"); {
		case source.IsTestFile(file) && status != "D":
			f.tests = append(f.tests, file)
		case !source.IsTestFile(file) && status != "A" && r.language.owns(file):
			f.sources = append(f.sources, file)
		}
	}
	return f, err
}

func (f fix) String() string { return f.name + " " + f.commit }

func (f fix) testCode() []string {
	return slices.DeleteFunc(slices.Clone(f.tests), func(file string) bool { return !f.language.owns(file) })
}

func (f fix) check() string { return f.language.check(f.testCode()) }

func (f fix) workDir() string { return filepath.Join(*work, path.Base(f.name)+"-"+f.commit) }

// checkOut fills the fix's folder with a revision, and the fix's own tests.
func (f fix) checkOut(revision string) error {
	if err := os.RemoveAll(f.workDir()); err != nil {
		return err
	}
	if _, err := git(".", "clone", "--shared", "--no-checkout", f.dir(), f.workDir()); err != nil {
		return err
	}
	if _, err := git(f.workDir(), "checkout", "--detach", revision); err != nil {
		return err
	}
	if f.language.owns("vitest.config.ts") {
		if err := os.WriteFile(filepath.Join(f.workDir(), "vitest.config.ts"), []byte(vitestConfig), 0o600); err != nil {
			return err
		}
	}
	_, err := git(f.workDir(), append([]string{"checkout", f.commit, "--"}, f.tests...)...)
	return err
}

func git(dir string, args ...string) (string, error) {
	var complaint strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr = dir, &complaint
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w\n%s", strings.Join(args, " "), err, &complaint)
	}
	return string(output), nil
}
