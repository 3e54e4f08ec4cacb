package locate_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"goal-lsp/internal/locate"
)

// guarded is a project that lists its secret, but does not show it.
type guarded map[string]string

func (g guarded) Files() []string { return slices.Sorted(maps.Keys(g)) }

func (g guarded) Read(file string) (string, bool) {
	clean, ok := g[file]
	return clean, ok && file != ".env"
}

func askedProject() guarded {
	var large strings.Builder
	large.WriteString("package big\n")
	for n := range 40 {
		fmt.Fprintf(&large, "\nfunc Step%d() {\n%s}\n", n, strings.Repeat("\tround()\n", 30))
	}
	return guarded{
		"big.go": large.String(), "mon café/a b.txt": "one\ntwo\nthree\nfour", ".env": "round=secret\n", "empty.txt": "",
		"long.txt": strings.Repeat("row\n", 99),
		"min.js":   strings.Repeat("é", 5000) + "needle\x07" + strings.Repeat("é", 5000), "z.go": "func round() {}\n",
	}
}

func TestReadAnswers(t *testing.T) {
	p := askedProject()
	for _, c := range []struct {
		file        string
		first, last int
		want        locate.View
	}{
		{"./mon café//a b.txt", 0, 0, locate.View{Path: "mon café/a b.txt", Text: "one\ntwo\nthree\nfour", Whole: true}},
		{"mon café/a b.txt", 1, 99, locate.View{Path: "mon café/a b.txt", Text: "one\ntwo\nthree\nfour", Whole: true}},
		{"long.txt", 40, 41, locate.View{Path: "long.txt", Text: "[lines 1-39 are not shown]\nrow\nrow\n[lines 42-99 are not shown]\n"}},
		{"empty.txt", 0, 0, locate.View{Path: "empty.txt", Whole: true}},
	} {
		if got, err := locate.Read(p, c.file, c.first, c.last, 4000); err != nil || got != c.want {
			t.Errorf("%s:%d-%d: got %+v, %v", c.file, c.first, c.last, got, err)
		}
	}
}

func TestReadOfALargeFileGivesItsOutlineAndHead(t *testing.T) {
	got, err := locate.Read(askedProject(), "big.go", 0, 0, 4000)
	if err != nil || got.Whole || len(got.Text) > 4000 || !strings.Contains(got.Text, "package big\n\nfunc Step0() {\n\tround()") ||
		!strings.Contains(got.Text, "Step39 at 1290") {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err = locate.Read(askedProject(), "big.go", 100, 1<<62, 1000); err != nil || len(got.Text) > 1000 || !strings.Contains(got.Text, "-1321 are not shown") {
		t.Errorf("a long range: got %+v, %v", got, err)
	}
}

func TestReadRefuses(t *testing.T) {
	p := askedProject()
	for _, c := range []struct {
		file        string
		first, last int
		says        string
	}{
		{"../z.go", 0, 0, "no file"}, {"/z.go", 0, 0, "no file"}, {"z.go", 2, 5, "ends at line 1"},
		{"big.go", 9, 3, "no range"}, {"big.go", -1, 3, "no range"}, {"min.js", 0, 0, "too long"},
	} {
		if got, err := locate.Read(p, c.file, c.first, c.last, 4000); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s:%d-%d: got %+v, %v", c.file, c.first, c.last, got, err)
		}
	}
	_, hidden := locate.Read(p, ".env", 5, 9, 4000)
	_, missing := locate.Read(guarded{}, ".env", 5, 9, 4000)
	if hidden == nil || missing == nil || hidden.Error() != missing.Error() {
		t.Errorf("hidden: %v; missing: %v", hidden, missing)
	}
}

func TestSearchAnswers(t *testing.T) {
	for pattern, wants := range map[string][]string{
		`^t\w+$`:   {"mon café/a b.txt:2: two\nmon café/a b.txt:3: three\n"},
		`round`:    {"big.go:4: \tround()\n", "z.go:1: func round() {}\n", "[matches left out: 11"},
		`needle`:   {"min.js:1: …é", `éneedle\aé`},
		`(?i)FOUR`: {"a b.txt:4: four\n"},
		`secret`:   {"No line matches."},
	} {
		got, err := locate.Search(askedProject(), pattern, 1000)
		for _, want := range wants {
			if err != nil || len(got) > 1000 || !strings.Contains(got, want) || strings.Contains(got, ".env") {
				t.Errorf("%s: got %q, %v; want %q", pattern, got, err, want)
			}
		}
	}
	for _, pattern := range []string{"", "round(", strings.Repeat("a", 501)} {
		if got, err := locate.Search(askedProject(), pattern, 1000); err == nil {
			t.Errorf("%q: got %q", pattern, got)
		}
	}
}
