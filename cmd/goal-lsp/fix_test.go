package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestFix's scripts have a.txt to d.txt, each with one bad line. Their commands are unconfined, so that they can count
// their executions in $HOME.
func TestFix(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/fix", Cmds: commands, RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		err := setUp(env)
		settings := filepath.Join(env.Getenv("HOME"), ".config", "goal-lsp")
		err = errors.Join(err, os.MkdirAll(settings, 0o755),
			os.WriteFile(filepath.Join(settings, "config.yaml"), []byte("review: never\nchecks: {confine: false}\n"), 0o644))
		for _, name := range []string{"a", "b", "c", "d"} {
			err = errors.Join(err, os.WriteFile(filepath.Join(env.WorkDir, name+".txt"), []byte(name+" is bad\n"), 0o644))
		}
		return err
	}})
}
