package shadow

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOutputBecomesPlainText(t *testing.T) {
	for raw, want := range map[string]string{
		"\x1b[31mFAIL\x1b[0m\tcafé\r\n":  "FAIL\tcafé\n",
		"10%\r100%\n\x00\a":              "10%\n100%\n",
		"caf\xe9\n":                      "caf\uFFFD\n",
		"\x1b]0;never closed\nFAIL a.go": "\nFAIL a.go",
		"sk-\x1b[1msecret\x1b[0m":        "[redacted]",
	} {
		var e excerpt
		_, _ = e.Write([]byte(raw))
		if got := e.text(strings.NewReplacer(), []string{"sk-secret"}); got != want {
			t.Errorf("%q became %q, want %q", raw, got, want)
		}
	}
}

func TestLongOutputKeepsWholeLinesAtBothEnds(t *testing.T) {
	var e excerpt
	for i := range 200_000 {
		fmt.Fprintf(&e, "line %06d\n", i)
	}
	got := e.text(strings.NewReplacer(), nil)
	if !strings.HasPrefix(got, "line 000000\n") || !strings.HasSuffix(got, "line 199999\n") || len(got) < 250<<10 || len(got) > 257<<10 {
		t.Errorf("kept %d bytes, or the wrong ends", len(got))
	}
	for line := range strings.Lines(got) {
		if len(line) != len("line 000000\n") && line != "[... about 2137856 bytes of output left out ...]\n" {
			t.Fatalf("cut line %q", line)
		}
	}
}

func TestCutsExposeNoPartOfASecretOrCharacter(t *testing.T) {
	const secret = "ZZZZZZZZZ"
	for shift := range 12 {
		var e excerpt
		padding := strings.Repeat("x", shift)
		_, _ = e.Write([]byte(padding + strings.Repeat("é"+secret, 30_000) + padding))
		if got := e.text(strings.NewReplacer(), []string{secret}); strings.Contains(got, "Z") || !utf8.ValidString(got) {
			t.Errorf("shift %d leaves a fragment", shift)
		}
	}
}

func TestOnlyWholePathsAreReplaced(t *testing.T) {
	const text = "/src /src/a A=/src:/src/b -I/src file:///src/c '/src' /src2 /src.old /old/src ./src pkg/src $HOME/src"
	const want = "M M/a A=M:M/b -IM file://M/c 'M' /src2 /src.old /old/src ./src pkg/src $HOME/src"
	if got := replacePaths(text, []string{"/src"}, func(string) string { return "M" }); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
