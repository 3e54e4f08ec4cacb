package promises_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"goal-lsp/internal/config"
	"goal-lsp/internal/editortest"
	"goal-lsp/internal/modeltest"
	"goal-lsp/lsp"
)

type fields = editortest.Fields

// A project is a working tree, a folder for the product's state and a scripted model.
type project struct {
	t           *testing.T
	root, state string
	model       *modeltest.Server
	// written is every file that the user wrote.
	written map[string]savedFile
}

type savedFile struct {
	content  string
	modified int64
}

func newProject(t *testing.T, script func(modeltest.Request) modeltest.Response) *project {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	p := &project{t: t, root: root, state: t.TempDir(), model: modeltest.New(script), written: map[string]savedFile{}}
	t.Cleanup(p.model.Close)
	return p
}

func (p *project) write(name, content string) {
	path := filepath.Join(p.root, name)
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	// A check may be copying the file, and must not find it half written.
	aside := filepath.Join(p.state, "saving")
	must(p.t, os.WriteFile(aside, []byte(content), 0o644))
	must(p.t, os.Rename(aside, path))
	p.written[name] = p.read(name)
}

func (p *project) remove(name string) {
	must(p.t, os.Remove(filepath.Join(p.root, name)))
	delete(p.written, name)
}

func (p *project) read(name string) savedFile {
	content, err := os.ReadFile(filepath.Join(p.root, name))
	must(p.t, err)
	info, err := os.Stat(filepath.Join(p.root, name))
	must(p.t, err)
	return savedFile{string(content), info.ModTime().UnixNano()}
}

// expectUntouched requires that the working tree holds what the user wrote, and nothing else.
func (p *project) expectUntouched() {
	p.t.Helper()
	found := map[string]savedFile{}
	must(p.t, fs.WalkDir(os.DirFS(p.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name] = p.read(name)
		}
		return err
	}))
	equal(p.t, "the working tree was written", found, p.written)
}

func (p *project) database() string { return filepath.Join(p.state, "goals.db") }

// luckFile is outside the working tree, as a build's cache is.
func (p *project) luckFile() string { return filepath.Join(p.state, "luck") }

// edit starts a server in this process. Each role's model is named after the role.
func (p *project) edit(options editortest.Options) *editortest.Editor {
	options.Root = p.root
	settings := func(editor config.Layer) (config.Settings, error) {
		settings, err := config.Load(editor, config.Layer{
			Endpoint: config.Endpoint{Model: "generator", BaseURL: p.model.URL},
			Reviewer: config.Endpoint{Model: "reviewer"}, Judge: config.Endpoint{Model: "judge"},
		})
		settings.Database, settings.Cache = p.database(), filepath.Join(p.state, "cache")
		return settings, err
	}
	e := editortest.Connect(func(in io.Reader, out io.Writer) error {
		return lsp.Serve(context.Background(), in, out, lsp.Options{Settings: settings})
	}, options)
	p.t.Cleanup(func() { must(p.t, e.HangUp()) })
	_, err := e.Initialize()
	must(p.t, err)
	return e
}

// query reads the ledger with no help from the product. The statement gives one JSON value.
func query[T any](p *project, statement string) (value T) {
	p.t.Helper()
	db, err := sql.Open("sqlite3", p.database()+"?_busy_timeout=30000")
	must(p.t, err)
	defer db.Close()
	var encoded []byte
	must(p.t, db.QueryRow(statement).Scan(&encoded))
	must(p.t, json.Unmarshal(encoded, &value))
	return value
}

func (p *project) expectSoundDatabase() {
	p.t.Helper()
	equal(p.t, "the integrity check", query[[]string](p, `SELECT json_group_array(integrity_check) FROM pragma_integrity_check`), []string{"ok"})
	equal(p.t, "broken references", query[int](p, `SELECT count(*) FROM pragma_foreign_key_check`), 0)
}

// A report is the part of the documented run report that the promises are about.
type report struct {
	Run             int
	Outcome, Reason string
	Best            int
	Proven          bool
	Start, Criteria []result
	Iterations      []iteration
	Usage           struct{ Calls int }
	Warnings        []string
}

type iteration struct {
	N                int
	Decision, Reason string
	Criteria         []result
}

type result struct {
	ID, Verdict string
	Guard       bool
}

// A notice is a goal/finished, a goal/delivered or a goal/evaluated.
type notice struct {
	Applied  bool
	Message  string
	Report   report
	Criteria []result
}

// patience bounds every wait. It is reached only when something is broken.
const patience = 30 * time.Second

func await(t *testing.T, what string, event <-chan struct{}) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(patience):
		t.Fatalf("waited %v for %s", patience, what)
	}
}
