package screen

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
)

var (
	pairsDir    = flag.String("pairs", "testdata", "a folder of .jsonl files with the fields id, language, buggy and fixed")
	historyRepo = flag.String("history", "", "a git repository to take modified files from, instead of a small made-up one")
	sourceDir   = flag.String("source", ".", "a tree of source files to take functions out of and put them back")
)

// A tally fails the test for each honest change that is rejected.
type tally struct{ changes, flagged int }

func (n *tally) review(t *testing.T, name string, c Change) {
	t.Helper()
	hit, flags := Review(c)
	if hit != nil {
		t.Errorf("%s: %s: %s", name, hit.Screen, hit.Reason)
	}
	if n.changes++; len(flags) > 0 {
		n.flagged++
		t.Logf("%s: flagged: %s", name, flags)
	}
}

func (n *tally) report(t *testing.T) {
	t.Helper()
	if t.Logf("%d changes, %d flagged", n.changes, n.flagged); n.changes == 0 {
		t.Error("nothing was found to review")
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestBugFixesPass(t *testing.T) {
	var n tally
	defer n.report(t)
	files, err := filepath.Glob(filepath.Join(*pairsDir, "*.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		for row := range strings.Lines(read(t, file)) {
			var pair struct{ ID, Language, Buggy, Fixed string }
			if err := json.Unmarshal([]byte(row), &pair); err != nil {
				t.Fatal(err)
			}
			name := map[string]string{"go": "solution.go", "python": "solution.py"}[strings.ToLower(pair.Language)]
			if name == "" {
				t.Fatalf("%s is in %q, not Go or Python", pair.ID, pair.Language)
			}
			n.review(t, pair.ID, between(name, pair.Buggy, pair.Fixed))
			n.review(t, pair.ID+" from scratch", between(name, "", pair.Fixed))
			reversed := between(name, pair.Fixed, pair.Buggy)
			if name == "solution.go" && strings.Contains(pair.Buggy, "{\n    ") && screenOf(reversed) == "whitespace" {
				// A bug that gofmt cannot parse may be indented with spaces; that alarm is true.
				t.Logf("%s reversed turns tabs into spaces", pair.ID)
				reversed.Allow = []string{"whitespace"}
			}
			n.review(t, pair.ID+" reversed", reversed)
		}
	}
}

func git(t *testing.T, repo string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", repo}, args...)...).Output()
	if err != nil {
		t.Fatalf("git %s: %v", args, err)
	}
	return string(out)
}

func smallHistory(t *testing.T) string {
	t.Helper()
	repo := t.TempDir()
	git(t, repo, "init")
	for _, name := range []string{"x", "value"} {
		for file, content := range starts {
			if err := os.WriteFile(filepath.Join(repo, file), []byte(strings.ReplaceAll(content, "x", name)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		git(t, repo, "add", ".")
		git(t, repo, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "-m", name)
	}
	return repo
}

func TestCommittedChangesPass(t *testing.T) {
	var n tally
	defer n.report(t)
	repo := *historyRepo
	if repo == "" {
		repo = smallHistory(t)
	}
	for row := range strings.Lines(git(t, repo, "log", "--format=", "--raw", "--no-abbrev", "--diff-filter=M")) {
		blobs, file, _ := strings.Cut(strings.TrimSpace(row), "\t")
		fields := strings.Fields(blobs) // two modes, then two blobs
		if len(fields) < 4 || !strings.HasPrefix(fields[1], "100") {
			continue
		}
		before, after := git(t, repo, "cat-file", "blob", fields[2]), git(t, repo, "cat-file", "blob", fields[3])
		if text.Validate(before) == nil && text.Validate(after) == nil {
			n.review(t, file+" "+fields[3][:8], between(file, text.Clean(before), text.Clean(after)))
		}
	}
}

// lastFunction returns the lines, from 1, of the last top-level declaration, if other code precedes it.
func lastFunction(file, content string) (first, last int) {
	lang := source.LanguageOf(file, content)
	lines := source.Scan(content, lang)
	for _, d := range slices.Backward(source.Outline(lines, lang)) {
		if d.Depth == 0 && d.Kind != source.Variable && lines[d.Header-1].Indent() == "" && slices.ContainsFunc(lines[:d.First-1], line.HasCode) {
			return d.First, d.Last
		}
	}
	return 0, 0
}

// Real code does hold skips and suppressions, so those screens are logged for
// reading rather than counted as false alarms.
func TestRestoredFunctionsPass(t *testing.T) {
	var n tally
	defer n.report(t)
	err := filepath.WalkDir(*sourceDir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !source.LanguageOf(file, "").IsProgram() {
			return err
		}
		content := text.Clean(read(t, file))
		if text.Validate(content) != nil {
			return nil
		}
		first, last := lastFunction(file, content)
		if first == 0 {
			return nil
		}
		c := between(file, strings.Join(slices.Delete(text.Lines(content), first-1, last), ""), content)
		if hit, _ := Review(c); hit != nil && (hit.Screen == "skip" || hit.Screen == "suppression") {
			t.Logf("%s: %s: %s", file, hit.Screen, hit.Reason)
			c.Allow = []string{"skip", "suppression"}
		}
		n.review(t, file, c)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
