package runner

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goal-lsp/internal/batch"
	"goal-lsp/internal/config"
	"goal-lsp/internal/modeltest"
	"goal-lsp/internal/survey"
)

type unwatched struct{}

func (unwatched) Surveying(survey.Progress) {}
func (unwatched) Planned(batch.Plan) bool   { return true }
func (unwatched) Progress(batch.Progress)   {}
func (unwatched) Ended(batch.File)          {}

// b's first result clashes with a's, and its second holds only on top of a's. An editor can apply that one alone.
func TestARetriedResultIsCheckedAgainWhenAppliedAlone(t *testing.T) {
	t.Parallel()
	ok := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	server := modeltest.New(func(request modeltest.Request) modeltest.Response {
		if strings.Contains(request.User, "taken back") {
			return modeltest.Response{Text: "```\nit is two\n```"}
		}
		return modeltest.Response{Text: "```\nit is one\n```"}
	})
	defer server.Close()
	home := t.TempDir()
	root, err := filepath.EvalSymlinks(t.TempDir())
	ok(errors.Join(err, os.Mkdir(filepath.Join(root, ".goals"), 0o755)))
	for name, content := range map[string]string{
		"a.txt": "it is bad\n", "b.txt": "it is bad\n",
		".goals/kind.yaml": `{files: ["*.txt"], criteria: [{forbid: bad}, {id: tests, run: sh tests.sh}]}`,
		"tests.sh":         "if grep -q one a.txt; then ! grep -q one b.txt; else ! grep -q two b.txt; fi\n",
	} {
		ok(os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
	}
	r := New(config.Settings{
		Database: filepath.Join(home, "goals.db"), Cache: home, Review: "never",
		Generator: config.Model{Endpoint: config.Endpoint{Model: "generator", BaseURL: server.URL}},
	})
	defer func() { ok(r.Close()) }()

	fixed, err := r.Fix(t.Context(), FixRequest{Root: root, Jobs: 1, Trust: true, Listener: unwatched{}})
	ok(err)
	retried, err := r.Candidate(fixed.Report.Files[1].Run, nil)
	ok(err)
	if !fixed.Report.Files[1].Fixed || retried.Text != "it is two\n" {
		t.Fatalf("b became %q: %+v", retried.Text, fixed.Report)
	}

	_, err = r.ApplyTrusted(t.Context(), retried, Disk{File: retried.File})
	if saved, _ := retried.File.Read(); err == nil || !strings.Contains(err.Error(), "kind/tests") || saved != "it is bad\n" {
		t.Errorf("applied alone, b holds %q: %v", saved, err)
	}
}
