package store

import (
	"bufio"
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// execute runs SQL on the file as another program would.
func execute(t *testing.T, path, script string) *sql.DB {
	t.Helper()
	db := connect(path)
	t.Cleanup(func() { _ = db.Close() })
	_, err := db.Exec(script)
	ok(t, err)
	return db
}

func TestEveryReleasedSchemaOpens(t *testing.T) {
	for version := 1; version <= len(steps); version++ {
		s := fresh(t)
		ok(t, execute(t, s.path, string(must(os.ReadFile(fmt.Sprintf("testdata/v%d.sql", version))))).Close(), s.Verify())

		p := must(s.Personal("/p/a.go"))
		equal(t, *p, Personal{personal, "old\n", Paused, "stalled", 1, 1200, time.UnixMilli(1798230000000).UTC()})
		r := must(s.Offer("/p/a.go"))
		equal(t, [][]objectives.Objective{r.Pursued, r.Guards}, [][]objectives.Objective{{personal}, {team}})
		equal(t, []any{r.Original, r.Report.Outcome, r.Report.Best, r.Report.Usage.Tokens()}, []any{"old\n", agent.Stalled, 1, 110})
		equal(t, must(s.Iterations(1))[0].Criteria[0].Findings, []objectives.Finding{{Line: 2, Message: "TestA"}})
		equal(t, must(s.Text(1, 1)), new("new\n"))
		before, after, err := s.Change(1, 1)
		if ok(t, err); version > 1 {
			equal(t, before, tree.Change{"b.go": {Content: "was"}, "c.go": {Deleted: true}})
			equal(t, after, tree.Change{"b.go": {Deleted: true}, "c.go": {}})
		}
		if stops := must(s.Stops("/p")); version > 2 {
			equal(t, stops, []Stop{{agent.Report{Outcome: agent.Blocked}, "s"}})
		}
		var batch struct{ Run int }
		if found, tries := must(s.Batch(1, &batch)), must(s.Tries("work")); version > 3 {
			equal(t, []any{found, batch.Run, tries[0].Report.Outcome, tries[0].GivenUp}, []any{true, 1, agent.Stalled, "flagged"})
		}
		equal(t, must(s.Notes("/p/a.go")), []string{"a note"})
		equal(t, must(s.Approved("/p")), []Command{{".", "make"}})
		equal(t, verdict(t, s, "key"), `{"Verdict":"met"}`)
		equal(t, begin(t, s, "a.go").Report.Run, 2)
	}
}

func TestTheFileIsMadeAtFirstUseForItsOwnerAlone(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "état #1?%20")
	s := at(t, filepath.Join(folder, "goals.db"))
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("before any use: %v", err)
	}
	ok(t, s.AddNote("/p/a.go", "private"))
	modes := map[string]fs.FileMode{}
	for _, entry := range must(os.ReadDir(folder)) {
		modes[entry.Name()] = must(entry.Info()).Mode()
	}
	equal(t, modes, map[string]fs.FileMode{"goals.db": 0o600, "goals.db-wal": 0o600, "goals.db-shm": 0o600})
}

func refusal(t *testing.T, err error, path, says string) {
	t.Helper()
	if _, isOurs := errors.AsType[*Error](err); !isOurs ||
		!strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with the path and %q", err, says)
	}
}

func TestAnUnusableDatabaseIsExplainedAndLeftAsItIs(t *testing.T) {
	edited := func(edit func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, path string) { ok(t, os.WriteFile(path, edit(must(os.ReadFile(path))), 0o600)) }
	}
	changed := func(script string) func(*testing.T, string) {
		return func(t *testing.T, path string) { ok(t, execute(t, path, script).Close()) }
	}
	const page, writeVersion = 4096, 18
	for name, c := range map[string]struct {
		spoil func(*testing.T, string)
		says  string
	}{
		"not a database":    {edited(func([]byte) []byte { return []byte("my notes\n") }), "move it aside"},
		"cut short":         {edited(func(b []byte) []byte { return b[:2*page] }), "move it aside"},
		"overwritten pages": {edited(func(b []byte) []byte { return append(b[:page], bytes.Repeat([]byte{7}, len(b)-page)...) }), "move it aside"},
		// SQLite only reads a file with an unknown write version, which holds for root as well.
		"read-only":             {edited(func(b []byte) []byte { b[writeVersion] = 3; return b }), "a file that you can write"},
		"another program's":     {changed(`PRAGMA application_id = 7`), "belongs to another program"},
		"an unmarked program's": {changed(`PRAGMA journal_mode = DELETE; PRAGMA application_id = 0; PRAGMA user_version = 0`), "belongs to another program"},
		"newer":                 {changed(`PRAGMA user_version = 999`), "upgrade goal-lsp"},
		"locked":                {func(t *testing.T, path string) { execute(t, path, `BEGIN IMMEDIATE`) }, "close the program that holds it"},
	} {
		t.Run(name, func(t *testing.T) {
			s := fresh(t)
			ok(t, s.AddNote("/p/a.go", "note"), s.Close())
			c.spoil(t, s.path)
			before := must(os.ReadFile(s.path))

			s = at(t, s.path)
			s.patience = time.Millisecond
			refusal(t, s.Verify(), s.path, c.says)
			refusal(t, s.AddNote("/p/a.go", "more"), s.path, c.says)
			ok(t, s.Close())
			if !bytes.Equal(before, must(os.ReadFile(s.path))) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestAPathThatCannotHoldADatabase(t *testing.T) {
	folder := t.TempDir()
	file := filepath.Join(folder, "file")
	ok(t, os.WriteFile(file, nil, 0o600))
	refusal(t, at(t, folder).Verify(), folder, "set GOAL_DB")
	s := at(t, filepath.Join(file, "goals.db"))
	refusal(t, s.Verify(), s.path, "set GOAL_DB")
	ok(t, os.Remove(file), s.Verify())
}

func TestWhatOthersDoToAnOpenDatabase(t *testing.T) {
	s := fresh(t)
	s.patience = time.Millisecond
	ok(t, s.SetPersonal("/p/a.go", personal, ""))

	other := execute(t, s.path, `BEGIN IMMEDIATE; UPDATE objectives SET spec = '{"no": 1, "such": 2}'`)
	equal(t, must(s.Personal("/p/a.go")).Objective, personal)
	must(other.Exec(`COMMIT`))
	_, err := s.Personal("/p/a.go")
	refusal(t, err, s.path, "move it aside")

	must(other.Exec(`PRAGMA user_version = 999`))
	refusal(t, s.ClearPersonal("/p/a.go"), s.path, "upgrade goal-lsp")
}

func TestAPanicLetsGoOfTheLock(t *testing.T) {
	s := fresh(t)
	func() {
		defer func() { equal(t, recover(), any("bug")) }()
		_ = s.write(func(*sql.Tx) error { panic("bug") })
	}()
	ok(t, at(t, s.path).Verify())
}

// TestMain makes this binary a writer to the database that writerVariable names. It prints a line for each saved iteration.
func TestMain(m *testing.M) {
	path := os.Getenv(writerVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	s, r := New(path), Run{Root: "/p", Path: "/p/a.go", Pursued: []objectives.Objective{personal}, Report: agent.NewReport("a.go")}
	must(0, s.BeginRun(&r))
	for n := 1; ; n++ {
		r.Report.Best = n
		must(0, s.SaveRun(r, &agent.Iteration{N: n, Text: new("text")}))
		fmt.Println(r.Report.Run)
		time.Sleep(time.Millisecond) // A run does not write without pause, and SQLite's lock is not fair.
	}
}

const writerVariable = "STORE_TEST_WRITER"

func TestProcessesShareANewDatabaseAndMayBeKilled(t *testing.T) {
	const writers, iterations = 4, 20
	s := fresh(t)
	var all sync.WaitGroup
	for range writers {
		writer := exec.CommandContext(t.Context(), os.Args[0])
		writer.Env, writer.Stderr = append(os.Environ(), writerVariable+"="+s.path), os.Stderr
		saved := bufio.NewScanner(must(writer.StdoutPipe()))
		ok(t, writer.Start())
		all.Go(func() {
			for range iterations {
				if !saved.Scan() || s.AddNote("/p/a.go", "note") != nil {
					t.Error("a write failed")
				}
			}
			_ = writer.Process.Kill()
			_ = writer.Wait()
		})
	}
	all.Wait()

	ok(t, s.Verify())
	equal(t, len(must(s.Notes("/p/a.go"))), writers*iterations)
	runs := must(s.Running())
	equal(t, len(runs), writers)
	for _, r := range runs {
		if saved := len(must(s.Iterations(r.Report.Run))); saved < iterations || saved != r.Report.Best {
			t.Errorf("run %d has %d iterations, and its report says %d", r.Report.Run, saved, r.Report.Best)
		}
	}
}
