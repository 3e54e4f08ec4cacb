package shadow

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOutputBecomesPlainText(t *testing.T) {
	for raw, want := range map[string]string{
		"\x1b[31mFAIL\x1b[0m\tcafé\r\n":  "FAIL\tcafé\n",
		"10%\r100%\n\x00\a":              "10%\n100%\n\\x00\\x07",
		"caf\xe9\n":                      "caf\uFFFD\n",
		"\x1b]0;never closed\nFAIL a.go": "\nFAIL a.go",
		"sk-\x1b[1msecret\x1b[0m":        "[redacted]",
	} {
		if got, _ := clean(raw, 1, "sk-secret"); got != want {
			t.Errorf("%q became %q, want %q", raw, got, want)
		}
	}
}

func TestLongOutputKeepsWholeLinesAtBothEnds(t *testing.T) {
	var e excerpt
	for i := range 200_000 {
		e.add(fmt.Appendf(nil, "line %06d\n", i))
	}
	got := e.text()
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
		padding := strings.Repeat("x", shift)
		kept, lines := clean(padding+strings.Repeat("éZZZ\x1b[1mZZZZZZ", 60_000)+padding, chunkBytes+shift, secret)
		if strings.Contains(kept+lines, "Z") || !utf8.ValidString(kept+lines) {
			t.Errorf("shift %d leaves a fragment", shift)
		}
		if strings.ReplaceAll(lines, "\n", "") != padding+strings.Repeat("é[redacted]", 60_000)+padding {
			t.Errorf("shift %d loses or adds text", shift)
		}
		for line := range strings.Lines(lines) {
			if len(line) > 2*maxLine {
				t.Errorf("a line has %d bytes", len(line))
			}
		}
	}
}

// clean writes raw to a cleaner in pieces of the given size.
func clean(raw string, size int, secrets ...string) (kept, lines string) {
	var e excerpt
	var all strings.Builder
	c := newCleaner(&e, &all, secrets, nil)
	for piece := range slices.Chunk([]byte(raw), size) {
		_, _ = c.Write(piece)
	}
	_ = c.flush()
	return e.text(), all.String()
}

func TestOnlyWholePathsAreReplaced(t *testing.T) {
	const text = "/src /src/a A=/src:/src/b -I/src file:///src/c '/src' /src2 /src.old /old/src ./src pkg/src $HOME/src"
	const want = "M M/a A=M:M/b -IM file://M/c 'M' /src2 /src.old /old/src ./src pkg/src $HOME/src"
	if got := replacePaths(text, []string{"/src"}, func(string) string { return "M" }); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
