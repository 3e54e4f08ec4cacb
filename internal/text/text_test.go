package text

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// TestMain seeds the properties; -rapid.seed and -rapid.checks still override it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func textOf(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30), func(p []string) string {
		return strings.Join(p, "")
	})
}

var (
	cleanTexts = textOf("a\n", "b\n", "c\n", "}\n", "\n", "é", " ")
	rawTexts   = textOf("a", "b", "é", " ", "\n", "\r\n", "\r\n", "\r", bom)
)

func TestValidate(t *testing.T) {
	for raw, want := range map[string]string{
		"":                              "",
		bom + "é\r\n":                   "",
		strings.Repeat("a", MaxBytes):   "",
		strings.Repeat("a", MaxBytes+1): "1 MiB limit",
		"\xFF\xFEa\x00":                 "UTF-16",
		"\xFE\xFF\x00a":                 "UTF-16",
		"\xFF\xFE\x00\x00a\x00\x00\x00": "UTF-32",
		"\x7FELF\x00":                   "binary",
		"caf\xE9":                       "not UTF-8",
		"a\rb\r":                        "bare CR",
		"a\rb\n":                        "",
	} {
		err := Validate(raw)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("Validate(%.20q) = %v, want %q", raw, err, want)
		}
	}
}

func TestSavedLike(t *testing.T) {
	for _, c := range []struct{ name, raw, clean, want string }{
		{"BOM and CRLF", bom + "a\r\nb\r\n", "a\nx\nb\n", bom + "a\r\nx\r\nb\r\n"},
		{"mixed endings", "a\r\nb\nc\r\n", "a\nb\nx\nc\n", "a\r\nb\nx\r\nc\r\n"},
		{"mostly LF", "a\r\nb\nc\n", "a\nx\nb\nc\n", "a\r\nx\nb\nc\n"},
		{"no final newline", "a\r\nb", "a\nb\nc\n", "a\r\nb\r\nc"},
		{"last line deleted", "a\r\nb", "a\n", "a"},
		{"final newline", "a\n", "b", "b\n"},
		{"empty file", "", "a\n", "a\n"},
		{"blank file", bom + "\r\n", "a\nb", bom + "a\r\nb"},
		{"emptied", "a\r\n", "", ""},
	} {
		if got := SavedLike(c.raw, c.clean); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestLikeUndoesClean(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raw := rawTexts.Draw(t, "raw")
		clean := Clean(raw)
		if strings.Contains(clean, "\r\n") || strings.HasPrefix(clean, bom) {
			t.Fatalf("%q is not clean", clean)
		}
		if got := SavedLike(raw, clean); got != raw {
			t.Fatalf("got %q", got)
		}
	})
}

func TestLikeKeepsTheContent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raw, clean := rawTexts.Draw(t, "raw"), cleanTexts.Draw(t, "clean")
		got := SavedLike(raw, clean)
		if strings.TrimRight(Clean(got), "\n") != strings.TrimRight(clean, "\n") {
			t.Fatalf("got %q", got)
		}
		if strings.TrimSpace(Clean(raw)) != "" && Clean(got) != "" && lacksFinalNewline(got) != lacksFinalNewline(raw) {
			t.Fatalf("the final newline changed: %q", got)
		}
	})
}

func TestClip(t *testing.T) {
	got := Clip("first\n"+strings.Repeat("middle\n", 100)+"last\n", 60)
	if want := "first\nmiddle\n[… 686 bytes omitted …]\nmiddle\nlast\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	rapid.Check(t, func(t *rapid.T) {
		s, limit := textOf("line\n", "é", "世界", "🙂🙂", "\n").Draw(t, "s"), rapid.IntRange(0, 120).Draw(t, "limit")
		if got := Clip(s, limit); len(got) > limit || !utf8.ValidString(got) || len(s) <= limit && got != s {
			t.Fatalf("got %q", got)
		}
	})
}

func TestOneLine(t *testing.T) {
	for _, c := range []struct {
		in    string
		limit int
		want  string
	}{
		{" a\r\n\tb\u2028c ", 10, "a b c"},
		{"a\x1b\x00\u202Eb", 10, "ab"},
		{"ééé ééé", 7, "ééé ééé"},
		{"ééé ééé", 5, "ééé…"},
		{"abc", 0, ""},
	} {
		if got := OneLine(c.in, c.limit); got != c.want {
			t.Errorf("OneLine(%q, %d) = %q, want %q", c.in, c.limit, got, c.want)
		}
	}
}
