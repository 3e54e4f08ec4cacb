package main

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"goal-lsp/internal/modeltest"
)

// TestReadmes runs each script in a copy of the example that has its name. Every sh block of the example's README
// must be run, in order, by [readme.follow].
func TestReadmes(t *testing.T) {
	cmds := maps.Clone(commands)
	cmds["says"] = says
	cmds["follow"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Value(readmeKey{}).(*readme).follow(ts, args[0])
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/readme", Cmds: cmds, RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		test := env.T().(testing.TB)
		example := filepath.Join("..", "..", "examples", filepath.Base(test.Name()))
		page, err := os.ReadFile(filepath.Join(example, "README.md"))
		unread := &readme{shellBlock.FindAllStringSubmatch(string(page), -1)}
		env.Values[readmeKey{}], env.Cd = unread, filepath.Join(env.WorkDir, "example")
		env.Defer(func() {
			if len(unread.blocks) > 0 {
				test.Errorf("the script never ran:\n%s", unread.blocks[0][1])
			}
		})
		return errors.Join(err, setUp(env), os.CopyFS(env.Cd, os.DirFS(example)))
	}})
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

type readmeKey struct{}

// A readme holds the matches of shellBlock that are yet to be run.
type readme struct{ blocks [][]string }

// follow CODE runs the README's next block and requires the exit code.
func (r *readme) follow(ts *testscript.TestScript, want string) {
	if len(r.blocks) == 0 {
		ts.Fatalf("the README has no more commands")
	}
	script, code := r.blocks[0][1], 0
	r.blocks = r.blocks[1:]
	err := ts.Exec("sh", "-ec", script)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		code = failure.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != want {
		ts.Fatalf("exit code %d, want %s, from:\n%s", code, want, script)
	}
}

// says ROLE FILE... queues each of the script's files as a reply.
func says(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args[1:] {
		modelOf(ts).queue(args[0], modeltest.Response{Text: ts.ReadFile(filepath.Join(ts.Getenv("WORK"), name))})
	}
}
