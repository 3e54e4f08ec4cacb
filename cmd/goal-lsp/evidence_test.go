package main

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestEvidence runs the scripts on what a verdict may count. Each holds several cases, and each case starts with project.
func TestEvidence(t *testing.T) {
	goCache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		t.Fatal(err)
	}
	// The Node.js that comes with code-server is new enough to run TypeScript.
	node, err := filepath.Abs("../../.tools/code-server/bin/node")
	if err == nil {
		node, err = filepath.EvalSymlinks(node)
	}
	if err != nil {
		t.Fatalf("run `make tools` first: %v", err)
	}
	all := maps.Clone(commands)
	maps.Copy(all, map[string]command{"project": startProject, "objective": writeObjective, "put": put, "commit": commitAll, "ends": ends, "prompts": allPrompts})
	testscript.Run(t, testscript.Params{
		Dir: "testdata/evidence", Cmds: all, RequireExplicitExec: true, ContinueOnError: true,
		Setup: func(env *testscript.Env) error {
			for name, value := range map[string]string{
				"GOCACHE": strings.TrimSpace(string(goCache)), "GOFLAGS": "-vet=off", "GOTOOLCHAIN": "local", "CGO_ENABLED": "0",
				"RUSTUP_HOME": cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")),
				"UNITTEST":    "python3 -B -m unittest", "PYTHONDONTWRITEBYTECODE": "1", "NODE": node,
			} {
				env.Setenv(name, value)
			}
			if err := setUp(env); err != nil {
				return err
			}
			return os.Mkdir(filepath.Join(env.Getenv("HOME"), ".cache"), 0o755)
		},
	})
}

// project NAME FOLDER... enters a new git repository that holds the files of the script's folders, and drops unused replies.
func startProject(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	root := filepath.Join(work, "projects", args[0])
	ts.Check(os.MkdirAll(root, 0o755))
	for _, folder := range args[1:] {
		ts.Check(os.CopyFS(root, os.DirFS(filepath.Join(work, folder))))
	}
	ts.Check(ts.Chdir(root))
	ts.Check(ts.Exec("git", "init", "-qb", "main"))
	m := modelOf(ts)
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(m.queues)
}

// objective FILES CRITERIA [LINE...] writes the team's objective, named team. Each argument is YAML.
func writeObjective(ts *testscript.TestScript, _ bool, args []string) {
	put(ts, false, append([]string{".goals/team.yaml", "files: '" + args[0] + "'", "criteria: [" + args[1] + "]"}, args[2:]...))
}

// put FILE LINE... writes a file of these lines, and the folders that it needs.
func put(ts *testscript.TestScript, _ bool, args []string) {
	file := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(file), 0o755))
	ts.Check(os.WriteFile(file, []byte(strings.Join(args[1:], "\n")+"\n"), 0o644))
}

// commit commits every file.
func commitAll(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-ec", "git add -A; git -c user.name=Test -c user.email=test@example.com commit -qm Change"))
}

// ends ARG... runs goal-lsp and requires a verdict, whether met or unmet.
func ends(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("goal-lsp", args...)
	if failure, ok := errors.AsType[*exec.ExitError](err); !ok || failure.ExitCode() != 1 {
		ts.Check(err)
	}
}

// prompts puts on stdout all that any model was sent since the last use of this command.
func allPrompts(ts *testscript.TestScript, _ bool, _ []string) {
	server := modelOf(ts).server
	for _, request := range server.Requests() {
		_, err := io.WriteString(ts.Stdout(), request.System+"\n"+request.User+"\n")
		ts.Check(err)
	}
	server.Forget()
}
