package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"goal-lsp/internal/lazyregexp"
)

var (
	// testRunner matches the first two words of a command that finds tests by itself.
	testRunner = lazyregexp.New(`^(?:pytest|py\.test|unittest|nose2|nosetests|tox|nox|jest|vitest|mocha|ava|jasmine|tap|playwright|gotestsum|` +
		`mvnw?|gradlew?|sbt|rspec|rake|phpunit|ctest|bats|prove|busted|cargo nextest|node --test|` +
		`(?:go|cargo|deno|bun|dotnet|mix|swift|dart|flutter|meson|bazel|rails|react-scripts|ng) test) `)
	selectorFlag = lazyregexp.New(`^(?:--?tags|-run|-bench|-[mkt]|--grep|--tests?|--filter|--testNamePattern|--test-name-pattern|-Dtest)$`)
	notTestsFlag = lazyregexp.New(`^(?:--cov|-coverpkg|--ignore|--deselect|--rootdir|--config|-c)$`)
	plainNames   = lazyregexp.New(`^\^?\w{3,}\$?(?:(?:[,|]| or )\^?\w{3,}\$?)*$`)
	nameInList   = lazyregexp.New(`\w{3,}`)
)

// A Suite is the tests that one call of a test runner finds.
type Suite struct {
	// globs match the places that the runner looks in.
	globs []string
	// selectors are the lower-case tags or names that it is told to pick. With none, it picks all.
	selectors []string
}

// Has reports whether a file, with its clean text, is one of the suite's tests, or their helper or data.
func (s Suite) Has(file, clean string) bool {
	if !slices.ContainsFunc(s.globs, func(glob string) bool { return glob == file || doublestar.MatchUnvalidated(glob, file) }) || !IsTest(file, clean) {
		return false
	}
	return len(s.selectors) == 0 || slices.ContainsFunc(s.selectors, func(selector string) bool {
		return strings.Contains(strings.ToLower(file+"\n"+clean), selector)
	})
}

func (f *follower) noteSuite(program string, args []string, sh *shell) {
	if !testRunner.MatchString(firstTwoWords(program, args) + " ") {
		return
	}
	var s Suite
	for i, arg := range args {
		switch flag := wordBefore(args, i); {
		case isFlag(arg), notTestsFlag.MatchString(flag), i == 0 && arg == "test" && !testRunner.MatchString(program+" "):
		case flag == "-p" && program == "pytest":
			f.module(arg, sh)
		case selectorFlag.MatchString(flag) && plainNames.MatchString(arg):
			s.selectors = append(s.selectors, nameInList.FindAllString(strings.ToLower(arg), -1)...)
		default:
			s.globs = append(s.globs, f.testPlaces(program, arg, sh.dir)...)
		}
	}
	if len(s.globs) == 0 {
		s.globs = []string{path.Join(wildcards(sh.dir), "**")}
	}
	f.Suites, f.folders = append(f.Suites, s), append(f.folders, sh.dir)
}

// testPlaces gives globs for a runner's argument, or nothing if that names no place in the project.
func (f *follower) testPlaces(program, arg, dir string) []string {
	arg, _, _ = strings.Cut(arg, "::")
	arg, isRecursive := strings.CutSuffix(arg, "/...")
	place := f.place(dir, arg)
	switch {
	case strings.ContainsAny(place, "*?{"+unknown):
		return []string{wildcards(place), wildcards(place) + "/**"}
	case f.project.Has(place):
		return []string{place}
	case f.isFolder(place) && program == "go" && !isRecursive:
		return []string{path.Join(place, "*"), path.Join(place, "testdata/**")}
	case f.isFolder(place):
		return []string{path.Join(place, "**")}
	}
	for module := path.Join(dir, strings.ReplaceAll(arg, ".", "/")); module != path.Dir(module); module = path.Dir(module) {
		if f.project.Has(module + ".py") {
			return []string{module + ".py"}
		}
	}
	return nil
}
