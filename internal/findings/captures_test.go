package findings

import (
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"goal-lsp/internal/evidence"
)

var update = flag.Bool("update", false, "rewrite the .want files in testdata")

var projectFiles = []string{
	"cart/cart.go", "cart/cart_test.go", "cart.py", "test_cart.py", "test_new.py", "check.py", "plot.ipynb", "cart.js", "cart.test.js",
	"check.js", "check.mjs", "cart.ts", "cart.c", "cart_test.cc", "src/lib.rs", "tests/cart.rs", "cart.rb", "cart_spec.rb", "cart_test.rb",
	"Cart.php", "CartTest.php", "Cart.cs", "src/main/java/shop/Cart.java", "src/test/java/shop/CartTest.java", "Dockerfile",
	"a/util_test.go", "b/util_test.go", "mon café/(old) cart.js", "node_modules/gensync/index.js",
}

const makefile = "check: lint test\nlint:\n\truff check --output-format concise check.py\ntest:\n\tpython3 -m unittest\n"

func resolve(printed string) (files []string) {
	name := path.Clean(strings.TrimPrefix(printed, "/project/"))
	for _, file := range projectFiles {
		if file == name || strings.HasSuffix(file, "/"+name) {
			files = append(files, file)
		}
	}
	return files
}

// An execution is a command with what it printed and wrote.
type execution struct {
	script, output string
	exit           int
	reports        []string
	makefile       string
}

func (e execution) reader() *Reader {
	folder := fstest.MapFS{"Makefile": {Data: []byte(makefile)}}
	if e.makefile != "" {
		folder["Makefile"].Data = []byte(e.makefile)
	}
	return NewReader(Command{Script: e.script, Folder: folder, Resolve: resolve})
}

func (e execution) read() Reading {
	reader := e.reader()
	_, _ = reader.Write([]byte(e.output))
	for _, report := range e.reports {
		reader.Report("report", strings.NewReader(report))
	}
	return reader.Finish(e.exit, false)
}

// captures gives the executions in testdata by name.
func captures(tb testing.TB) map[string]execution {
	tb.Helper()
	all := map[string]execution{}
	for row := range strings.Lines(readFile(tb, "testdata/commands.tsv")) {
		fields := strings.Split(strings.TrimSpace(row), "\t")
		if row[0] == '#' {
			continue
		}
		e := execution{script: fields[2], exit: number(fields[1]), output: readFile(tb, "testdata/"+fields[0]+".txt")}
		for _, extension := range []string{".xml", ".sarif"} {
			if report, err := os.ReadFile(filepath.Join("testdata", fields[0]+extension)); err == nil {
				e.reports = append(e.reports, string(report))
			}
		}
		all[fields[0]] = e
	}
	return all
}

func readFile(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func identity(f evidence.Finding) string {
	return [...]string{"line ", "test ", "crash "}[f.Kind] + f.Test.ID() + f.Key
}

func identities(r Reading) (all []string) {
	for _, f := range r.Findings {
		all = append(all, identity(f))
	}
	return all
}

func state(r Reading) string {
	switch {
	case r.Complete:
		return "complete"
	case r.Ended:
		return "ended"
	}
	return "not ended"
}

func render(r Reading) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s unbuilt=%t notests=%t counts=%v finished=%q unloaded=%q files=%v\n",
		state(r), r.Unbuilt, r.NoTests, r.Counts, r.Finished, r.Unloaded, r.Files)
	if r.Gap != "" {
		fmt.Fprintln(&b, "gap:", r.Gap)
	}
	for _, f := range r.Findings {
		fmt.Fprintf(&b, "%s:%d {%s} [%s] %s\n", f.File, f.Line, identity(f), f.Test.File, f.Message)
	}
	for _, test := range r.Passed {
		fmt.Fprintf(&b, "passed {%s} [%s]\n", test.ID(), test.File)
	}
	for _, p := range r.Places {
		fmt.Fprintf(&b, "also %s:%d %s\n", p.File, p.Line, p.Message)
	}
	return b.String()
}

func TestCapturedOutput(t *testing.T) {
	for name, e := range captures(t) {
		got, file := render(e.read()), "testdata/"+name+".want"
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want := readFile(t, file); got != want {
			t.Errorf("%s: got:\n%swant:\n%s", name, got, want)
		}
	}
}

func TestIdentitiesSurviveMovedLinesAndNewTimings(t *testing.T) {
	volatile := regexp.MustCompile(`(\.[a-z]+[:(]|line |0x|\(\d+\.)(\d)`)
	for name, e := range captures(t) {
		e.reports = nil
		want := identities(e.read())
		e.output = volatile.ReplaceAllString(e.output, "${1}7$2")
		if got := identities(e.read()); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestIdentitiesDoNotDependOnVerbosity(t *testing.T) {
	all := captures(t)
	for _, pair := range [][2]string{
		{"go-fail", "go-fail-verbose"}, {"pytest-fail", "pytest-fail-short"}, {"pytest-fail", "pytest-fail-bare"},
		{"pytest-report", "pytest-verbose"}, {"pytest-report", "pytest-line"}, {"pytest-report", "pytest-native"},
		{"maven-fail", "maven-fail-quiet"}, {"mocha-fail", "mocha-fail-dot"}, {"gtest-fail", "gtest-fail-brief"},
	} {
		if got, want := identities(all[pair[1]].read()), identities(all[pair[0]].read()); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", pair[1], got, want)
		}
	}
}

func TestAReportNamesATestAsTheOutputDoes(t *testing.T) {
	all := captures(t)
	for _, name := range []string{"pytest-report", "pytest-continue", "maven-fail", "phpunit-fail", "gtest-fail"} {
		printed := all[name]
		printed.reports = nil
		if got, want := identities(all[name].read()), identities(printed.read()); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestColourLineEndingsAndTheSizeOfWritesChangeNothing(t *testing.T) {
	for name, e := range captures(t) {
		e.reports = nil
		reader := e.reader()
		for piece := range slices.Chunk([]byte("\ufeff"+strings.ReplaceAll(e.output, "\n", "\x1b[0m\r\n\x1b[31m")), 7) {
			_, _ = reader.Write(piece)
		}
		if got, want := reader.Finish(e.exit, false), e.read(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got:\n%swant:\n%s", name, render(got), render(want))
		}
	}
}

func TestATestRunThatIsCutShortHasNotEnded(t *testing.T) {
	all := captures(t)
	for _, name := range []string{
		"go-fail", "pytest-fail", "unittest-fail", "jest-fail", "vitest-fail", "tap-fail", "node-spec-fail", "cargo-fail",
		"maven-fail", "gradle-fail", "mocha-fail", "rspec-fail", "minitest-fail", "phpunit-fail", "dotnet-fail", "gtest-fail",
	} {
		e := all[name]
		e.reports = nil
		whole, lines := e.read(), strings.SplitAfter(e.output, "\n")
		if !whole.Complete {
			t.Errorf("%s: %s", name, whole.Gap)
		}
		if name == "cargo-fail" { // Each of its test binaries has an end of its own.
			lines = lines[:slices.Index(lines, "failures:\n")]
		}
		for n := range lines {
			e.output = strings.Join(lines[:n], "")
			if cut := e.read(); cut.Ended && len(cut.Findings) < len(whole.Findings) {
				t.Errorf("%s: ended after %d lines:\n%s", name, n, render(cut))
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, e := range captures(f) {
		f.Add(e.script, e.output, strings.Join(e.reports, ""), uint8(e.exit))
	}
	f.Fuzz(func(t *testing.T, script, output, report string, exit uint8) {
		e := execution{script: script, output: output, exit: int(exit)}
		if report != "" {
			e.reports = []string{report}
		}
		r := e.read()
		if r.NoTests && r.Unbuilt || r.Complete && !r.Ended || r.Complete != (r.Gap == "") || r.Ended && exit != 0 && len(r.Findings) == 0 {
			t.Errorf("contradictory reading:\n%s", render(r))
		}
		for _, found := range r.Findings {
			placed := slices.Contains(r.Files, found.File) && slices.Contains(projectFiles, found.File)
			if !placed && (found.File != "" || found.Kind == evidence.Reported) || found.Line < 0 || !utf8.ValidString(found.Message) {
				t.Errorf("malformed finding %+v", found)
			}
		}
	})
}
