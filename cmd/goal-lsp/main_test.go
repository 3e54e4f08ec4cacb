package main

import (
	"database/sql"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"goal-lsp/internal/lazyregexp"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"goal-lsp": main}) }

func TestEveryPatternCompiles(t *testing.T) {
	if lazyregexp.CompileAll() == 0 {
		t.Error("the program has no patterns")
	}
}

// TestScripts runs each script in a folder that holds calc.sh, whose add subtracts, and test.sh, which finds that out.
// Beside testscript's own commands, a script has those of [commands].
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Setup: setUp, Cmds: commands, RequireExplicitExec: true})
}

type command = func(ts *testscript.TestScript, neg bool, args []string)

var commands = map[string]command{
	"exits":  exits,
	"lines":  lines,
	"bytes":  writeBytes,
	"json":   checkJSON,
	"shape":  checkShape,
	"signal": sendSignal,
	"exited": exited,
	"ledger": loadLedger,
	"event":  sendEvent,
	"job":    runJob,

	"writes":  writes,
	"for":     writesFor,
	"rules":   rules,
	"replies": replies,
	"refuses": refuses,
	"holds":   holds,
	"await":   await,
	"release": release,
	"calls":   calls,
	"prompt":  prompt,
}

const (
	wrongAdd = "add() { echo $(($1 - $2)); }"
	rightAdd = "add() { echo $(($1 + $2)); }"
)

func setUp(env *testscript.Env) error {
	home, err := os.MkdirTemp("", "goal-home")
	if err != nil {
		return err
	}
	env.Defer(func() { _ = os.RemoveAll(home) })
	m := newModel()
	env.Defer(m.server.Close)
	env.Values[modelKey{}], env.Values[backgroundKey{}] = m, &background{}
	notOllama := httptest.NewServer(http.NotFoundHandler())
	env.Defer(notOllama.Close)
	// Nothing listens on the near end of a connection, and nobody else can take its port.
	dead, err := net.Dial("tcp", notOllama.Listener.Addr().String())
	if err != nil {
		return err
	}
	env.Defer(func() { _ = dead.Close() })
	for name, value := range map[string]string{
		"HOME": home, "OLLAMA_HOST": notOllama.URL, "OPENAI_BASE_URL": m.server.URL,
		"GOAL_MODEL": "generator", "GOAL_REVIEW_MODEL": "reviewer", "GOAL_JUDGE_MODEL": "judge",
		"DEAD_URL": "http://" + dead.LocalAddr().String() + "/v1", "WRONG": wrongAdd, "RIGHT": rightAdd,
		"GIT_CONFIG_NOSYSTEM": "1", "GORACE": "atexit_sleep_ms=0",
	} {
		env.Setenv(name, value)
	}
	return errors.Join(
		os.WriteFile(filepath.Join(env.WorkDir, "calc.sh"), []byte(wrongAdd+"\n"), 0o644),
		os.WriteFile(filepath.Join(env.WorkDir, "test.sh"), []byte(testAdd), 0o644),
	)
}

const testAdd = `. ./calc.sh
sum=$(add 2 3)
[ "$sum" = 5 ] || { echo "2 and 3 gave $sum"; exit 1; }
`

// exits CODE ARG... runs goal-lsp and requires the exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("goal-lsp", args[1:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		code = failure.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// lines FILE N requires the number of lines.
func lines(ts *testscript.TestScript, _ bool, args []string) {
	if n := strings.Count(ts.ReadFile(args[0]), "\n"); strconv.Itoa(n) != args[1] {
		ts.Fatalf("%s has %d lines, want %s", args[0], n, args[1])
	}
}

// bytes FILE TEXT writes a file from a text with Go's escapes.
func writeBytes(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(unescape(ts, args[1])), 0o644))
}

func unescape(ts *testscript.TestScript, s string) string {
	s, err := strconv.Unquote(`"` + strings.ReplaceAll(s, `"`, `\"`) + `"`)
	ts.Check(err)
	return s
}

// ledger FILE makes the database from a dump, in which @ROOT@ stands for the script's folder.
func loadLedger(ts *testscript.TestScript, _ bool, args []string) {
	root, err := filepath.EvalSymlinks(ts.MkAbs("."))
	ts.Check(err)
	ts.Setenv("GOAL_DB", filepath.Join(ts.Getenv("HOME"), "old.db"))
	db, err := sql.Open("sqlite3", ts.Getenv("GOAL_DB"))
	ts.Check(err)
	_, err = db.Exec(strings.ReplaceAll(ts.ReadFile(args[0]), "@ROOT@", root))
	ts.Check(errors.Join(err, db.Close()))
}
