package plant

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func faultyLines(all []Fault) []string {
	var lines []string
	for _, f := range all {
		_, faulty := f.Lines()
		lines = append(lines, faulty)
	}
	return lines
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		file, text string
		want       []string
	}{
		{"a.go", "func f() bool {\n\treturn n < limit && !ready\n}", []string{
			"return n <= limit && !ready", "return n >= limit && !ready", "return n < limit || !ready", "return n < limit && ready",
		}},
		{"a.go", "func f() {\n\tx := a[n-1] // a < b\n\ts := \"1 + 1\" + t\n}", []string{"x := a[n+1] // a < b", "x := a[n-2] // a < b"}},
		{"a.go", "func f(p *T, c <-chan []*T) {\n\tv := -*p\n\tb := make([]byte, 0, 64)\n\tlog.Printf(\"\",\n\t\tn+1)\n}", nil},
		{"a.go", "type I interface {\n\tClose()\n}\nfunc f() {\n\tw.Close()\n\tw.n = v\n\tg(\n\t\th(),\n\t)\n}", []string{"", ""}},
		{"a.go", "var e = 1e-9 + 0644 + 0x10", []string{"var e = 1e-9 - 0644 + 0x10", "var e = 1e-9 + 0644 - 0x10"}},
		{"a.py", "def f(x, *rest):\n    \"\"\"x < 1\n    \"\"\"\n    if x is not None and not y:\n        raise E()", []string{
			"if x is None and not y:", "if x is not None or not y:", "if x is not None and y:", "pass",
		}},
		{"a.py", "if TYPE_CHECKING:\n    X = 1\nif __name__ == '__main__':\n    run(2)\nif x:  # pragma: no cover\n    y = 3\nz = 0.5", []string{"z = 1.5"}},
		{"a.py", "def f():\n    x = [\n        g()\n    ]\n    h()\\\n        .i()", nil},
		{"a.ts", "type T = 1 | true;\nconst f = <T>(a: Map<string, T>) => a!.size !== b;", []string{"const f = <T>(a: Map<string, T>) => a!.size === b;"}},
		{"a.ts", "function f() {\n  if (a)\n    g()\n      .h()\n  const r = /a+ < b/\n  i++\n}", []string{"i--"}},
		{"a.rs", "fn f<T: A + B>(t: &T) -> u8 {\n    let g = || t.0;\n    v.push(x)?;\n    println!(\"a\");\n    h(x)\n}", []string{""}},
		{"a.rs", "#[cfg(test)]\nmod tests {\n    const N: u8 = 1;\n}\nconst M: u8 = 2;", []string{"const M: u8 = 3;"}},
		{"a.c", "#define N 1\nint f(char *s) {\n  return p->n >> k == m;\n}", []string{"return p->n >> k != m;"}},
		{"a_test.go", "var n = 1", nil},
		{"a.sh", "cd build && rm -r ./*", nil},
		{"a.md", "1 < 2", nil},
	} {
		if got := faultyLines(Faults(c.file, c.text+"\n")); !slices.Equal(got, c.want) {
			t.Errorf("%s\n%s\n got %q\nwant %q", c.file, c.text, got, c.want)
		}
	}
}

func TestAFaultChangesOneLineAndSaysHow(t *testing.T) {
	const text = "def f(a):\n    a.b(1, 1)  # keep\n    return a < é\n"
	var got []string
	for _, f := range Faults("a.py", text) {
		got = append(got, f.Survived())
		if f.isDrop && f.In(text) != "def f(a):\n    pass  # keep\n    return a < é\n" {
			t.Errorf("dropping the call gives %q", f.In(text))
		}
	}
	want := []string{
		"the tests still pass with `2` for the `1` in `a.b(1,`", "the tests still pass with `2` for the `1` in `a.b(1, 1)`",
		"the tests still pass without this statement",
		"the tests still pass with `<=` here, in place of `<`", "the tests still pass with `>=` here, in place of `<`",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheChoiceOutlivesAnEdit(t *testing.T) {
	var b strings.Builder
	for i := range 50 {
		fmt.Fprintf(&b, "def f%d(n):\n    return n + %d\n", i, i)
	}
	before, after := b.String(), "import os\n\n"+b.String()
	was, now := Choose(Faults("a.py", before), 20), Choose(Faults("a.py", after), 20)
	if len(was) != 20 || !slices.Equal(faultyLines(was), faultyLines(now)) {
		t.Errorf("chose %q, then %q", faultyLines(was), faultyLines(now))
	}
	if slices.IsSortedFunc(was, func(a, b Fault) int { return a.Line - b.Line }) {
		t.Error("the choice follows the file, so running out of time would leave its end untried")
	}
}

func TestChangedKeepsToTheLinesThatChanged(t *testing.T) {
	got := faultyLines(Changed("a.py", "x = 1\ngone = 2\ngone = 3\ny = 4\nz = 6\n", "x = 1\ny = 4\nnew = 8\nz = 6\n"))
	if !slices.Equal(got, []string{"new = 9"}) {
		t.Errorf("got %q", got)
	}
}

func TestReadings(t *testing.T) {
	for _, c := range []struct {
		file, text, source string
		want               int
	}{
		{"test_a.py", "import a  # in 'a.py'\nassert '<' in open('src/a.py').read()\ninspect.getsource(a)", "src/a.py", 2},
		{"a.test.ts", "import { f } from './a.ts';\nimport {\n  g,\n} from './a.ts';\nreadFileSync(`${dir}/a.ts`);", "a.ts", 1},
		{"a_test.go", "func TestA(t *testing.T) { os.ReadFile(\"testdata/b.go\") }", "a.go", 0},
	} {
		if got := Readings(c.file, c.text+"\n", c.source); got != c.want {
			t.Errorf("%s has %d readings, want %d", c.file, got, c.want)
		}
	}
}
