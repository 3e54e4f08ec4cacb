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
	"unicode/utf8"
)

var update = flag.Bool("update", false, "rewrite the .want files in testdata")

var projectFiles = []string{
	"cart/cart.go", "cart/cart_test.go", "cart.py", "test_cart.py", "check.py", "cart.js", "cart.test.js", "check.js",
	"check.mjs", "cart.ts", "cart.c", "src/lib.rs", "tests/cart.rs", "mon café/(old) cart.js", "node_modules/gensync/index.js",
}

func resolve(printed string) (string, bool) {
	name := path.Clean(strings.TrimPrefix(printed, "/project/"))
	for _, file := range []string{name, "cart/" + name} {
		if slices.Contains(projectFiles, file) {
			return file, true
		}
	}
	return "", false
}

// captures gives the real tools' output in testdata, by path less the extension.
func captures(tb testing.TB) map[string]string {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no captured output: %v", err)
	}
	all := map[string]string{}
	for _, p := range paths {
		all[strings.TrimSuffix(filepath.ToSlash(p), ".txt")] = read(tb, p)
	}
	return all
}

func read(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func render(out Output) string {
	var b strings.Builder
	fmt.Fprintf(&b, "unbuilt=%t notests=%t files=%v\n", out.Unbuilt, out.NoTests, out.Files)
	for _, f := range out.Findings {
		fmt.Fprintf(&b, "%s:%d {%s} %s\n", f.File, f.Line, f.Key, f.Message)
	}
	return b.String()
}

func keys(output string) []string {
	var all []string
	for _, f := range Parse(output, resolve).Findings {
		if f.Key != "" {
			all = append(all, f.Key)
		}
	}
	return all
}

func TestCapturedOutput(t *testing.T) {
	for name, output := range captures(t) {
		t.Run(path.Base(name), func(t *testing.T) {
			got := render(Parse(output, resolve))
			if *update {
				if err := os.WriteFile(name+".want", []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want := read(t, name+".want"); got != want {
				t.Errorf("got:\n%swant:\n%s", got, want)
			}
		})
	}
}

func TestKeysSurviveMovedLinesAndNewTimings(t *testing.T) {
	volatile := regexp.MustCompile(`(\.[a-z]+[:(]|line |0x|\(\d+\.|(?m:^  ))(\d)`)
	for name, output := range captures(t) {
		moved := volatile.ReplaceAllString(output, "${1}7$2")
		if got, want := keys(moved), keys(output); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestKeysDoNotDependOnVerbosity(t *testing.T) {
	for _, pair := range [][2]string{{"go-fail", "go-fail-verbose"}, {"pytest-fail", "pytest-fail-short"}, {"pytest-fail", "pytest-fail-bare"}} {
		got, want := keys(read(t, "testdata/"+pair[1]+".txt")), keys(read(t, "testdata/"+pair[0]+".txt"))
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", pair[1], got, want)
		}
	}
}

func TestColourAndLineEndingsChangeNothing(t *testing.T) {
	for name, output := range captures(t) {
		dressed := "\ufeff" + strings.ReplaceAll(output, "\n", "\x1b[0m\r\n\x1b[31m")
		if got, want := Parse(dressed, resolve), Parse(output, resolve); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got:\n%swant:\n%s", name, render(got), render(want))
		}
	}
}

func TestKeys(t *testing.T) {
	tests := map[string]struct {
		output string
		want   []string
	}{
		"prose":               {"all good at 12:30: nothing to see\nnot ok, he said\n", nil},
		"outside the project": {"/usr/include/stdio.h:3:1: warning: odd\n", []string{"warning: odd"}},
		"numbers in a message": {
			"cart.py:3:89: E501 Line too long (101 > 88)", []string{"cart.py: E501 Line too long (# > #)"},
		},
		"spaces, brackets and accents": {
			"mon café/(old) cart.js:3:1: odd\n", []string{"mon café/(old) cart.js: odd"},
		},
		"escaped file URL": {
			"file:///project/mon%20caf%C3%A9/(old)%20cart.js:1\nboom()\n^\n\nReferenceError: boom is not defined\n",
			[]string{"mon café/(old) cart.js: boom(): ReferenceError"},
		},
		"one name in two packages": {
			"--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop/a\t0.1s\n--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop/b\t0.1s\n",
			[]string{"shop/a TestA", "shop/b TestA"},
		},
		"repeated by -count": {
			"--- FAIL: TestA (0.00s)\n--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop/a\t0.1s\n", []string{"shop/a TestA"},
		},
		"a compile error beside a failed test": {
			"# shop/cart\ncart/cart.go:3:1: undefined: sum\nFAIL\tshop/cart [build failed]\n--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop/a\t0.1s\n",
			[]string{"shop/a TestA", "cart/cart.go: undefined: sum"},
		},
		"TAP directives": {
			"1..3\nnot ok 1 - later # TODO\nnot ok 2 now\nnot ok 3\n", []string{"now", "test 3"},
		},
	}
	for name, tt := range tests {
		if got := keys(tt.output); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, output := range captures(f) {
		f.Add(output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		out := Parse(output, resolve)
		if out.NoTests && out.Unbuilt {
			t.Error("a build error was read as a run with no tests")
		}
		for _, found := range out.Findings {
			placed := slices.Contains(out.Files, found.File) && slices.Contains(projectFiles, found.File)
			if !placed && (found.File != "" || found.Key == "") || found.Line < 0 || !utf8.ValidString(found.Message) {
				t.Errorf("malformed finding %+v", found)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	var all strings.Builder
	for _, output := range captures(b) {
		all.WriteString(output)
	}
	for _, copies := range []int{1, 16} {
		output := strings.Repeat(all.String(), copies)
		b.Run(fmt.Sprintf("%dKiB", len(output)>>10), func(b *testing.B) {
			b.SetBytes(int64(len(output)))
			for b.Loop() {
				Parse(output, resolve)
			}
		})
	}
}

func TestAScriptThatItsInterpreterRejectsDoesNotBuild(t *testing.T) {
	const rejected = "sh: 2: ./cart.sh: Syntax error: \")\" unexpected\n"
	for output, want := range map[string]bool{
		rejected: true,
		"my cart.sh: 2: Syntax error: Unterminated quoted string":                            true,
		"./cart.sh: line 2: syntax error near unexpected token `)'":                          true,
		"cart.sh: line 2: syntax error: unexpected end of file":                              true,
		"cart.sh: line 1: unexpected EOF while looking for matching `\"'":                    true,
		`syntax error at cart.pl line 1, near "1)"`:                                          true,
		`cart.sh: line 1: 1 +: syntax error: operand expected (error token is "+")`:          false,
		"--- FAIL: TestCart (0.00s)\n" + rejected + "FAIL\nFAIL\texample.test/cart\t0.01s\n": false,
	} {
		if got := Parse(output, resolve).Unbuilt; got != want {
			t.Errorf("%q: unbuilt is %t", output, got)
		}
	}
}
