package locate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/findings"
	"goal-lsp/internal/locate"
	"goal-lsp/internal/text"
)

func readOutput(output string, reports ...string) *evidence.Evidence {
	reader := findings.NewReader(findings.Command{Resolve: func(printed string) []string {
		switch name := strings.TrimPrefix(printed, "/project/"); name {
		case "cart_test.go", "test_cart.py", "cart.test.js", "src/lib.rs":
			return []string{name}
		}
		return nil
	}})
	_, _ = reader.Write([]byte(output))
	for _, report := range reports {
		reader.Report("report", strings.NewReader(report))
	}
	reading := reader.Finish(1, false)
	return &reading.Evidence
}

func captured(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Each capture runs 48 tests. Every sixth fails, because its label ends in a NUL.
func TestDigestShowsEveryFailureAndNoPass(t *testing.T) {
	for tool, nul := range map[string]string{"go": `\x00`, "pytest": `\x00`, "unittest": `\x00`, "vitest": `\x00`, "jest": `\x00`, "cargo": `\0`} {
		output := captured(t, "testdata/output/"+tool+".txt")
		// Only the evidence knows the middle of an output that was clipped.
		for _, kept := range []string{output, text.Clip(output, 2500)} {
			got := locate.Digest(kept, readOutput(output), 2000)
			t.Logf("%s:\n%s", tool, got)
			for n := 3; n < 48; n += 6 {
				if want := fmt.Sprintf("item%d%s", n, nul); !strings.Contains(got, want) {
					t.Errorf("%s lacks %s", tool, want)
				}
			}
			if len(got) > 2000 || strings.ContainsAny(got, "\x00\x1b✓") || strings.Contains(got, "PASS") || strings.Contains(got, "... ok") {
				t.Errorf("%s is too long, or holds a passing line or a control character:\n%s", tool, got)
			}
		}
	}
}

func TestDigestKeepsItsLimit(t *testing.T) {
	names, _ := filepath.Glob("../findings/testdata/*.txt")
	if len(names) == 0 {
		t.Fatal("no captures")
	}
	for _, name := range names {
		output := captured(t, name)
		seen := readOutput(output)
		for _, limit := range []int{0, 60, 200, 500, 2000} {
			if got := locate.Digest(output, seen, limit); len(got) > limit || !utf8.ValidString(got) {
				t.Errorf("%s in %d bytes: %q", name, limit, got)
			}
		}
		if got, want := locate.Digest(output, seen, 1<<20), locate.Digest(output, nil, 1<<20); got != want {
			t.Errorf("%s fits, but was rearranged:\n%s", name, got)
		}
	}
}

func TestDigestOfAShortOutput(t *testing.T) {
	output := "\ufeff\x1b[31mok one\x1b[0m\r\n  a\x00b\u200b\xff\tcafé\n  ^^^~~\n" + strings.Repeat("=", 70) + "\n"
	if got, want := locate.Digest(output, nil, 100), "ok one\n  a\\x00b\\u200b\\xff\tcafé"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDigestWithNoEvidenceDropsPassesFirst(t *testing.T) {
	passes := strings.Repeat("  ✓ adds up\n", 500)
	if got := locate.Digest(passes+"boom\n"+passes, nil, 500); got != "boom" {
		t.Errorf("got %q", got)
	}
}

func TestOneLongFailureLeavesRoomForOthers(t *testing.T) {
	var output strings.Builder
	output.WriteString("--- FAIL: TestLong (0.00s)\n")
	for n := range 50_000 {
		fmt.Fprintf(&output, "    cart_test.go:5: row %d\n", n)
	}
	for n := range 300 {
		fmt.Fprintf(&output, "--- FAIL: Test%d (0.00s)\n    cart_test.go:9: wrong %d\n", n, n)
	}
	output.WriteString("FAIL\nFAIL\tshop\t0.1s\n")
	seen := readOutput(output.String())
	got := locate.Digest(text.Clip(output.String(), 4000), seen, 2000)
	for _, want := range []string{"row 49999", "wrong 0\n", "wrong 10\n", "[failures left out: ", "FAIL\tshop"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
	if size := len(seen.Findings[0].Detail); size > 4000 {
		t.Errorf("a detail holds %d bytes", size)
	}
}

func TestDigestShowsWhatOnlyAReportHolds(t *testing.T) {
	seen := readOutput("", captured(t, "../findings/testdata/pytest-report.xml"))
	if got := locate.Digest("see the report\n", seen, 2000); !strings.Contains(got, "assert 3 == 2") || !strings.HasSuffix(got, "see the report") {
		t.Errorf("got:\n%s", got)
	}
}
