package shadow

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
)

// goVariables keep a command out of Go's cache of test results, and leave the build cache warm. That cache does not know
// what a test's child process read, so it would replay a candidate's pass for other files.
// Either variable is enough, which matters when the command sets the other one itself.
func goVariables(env []string, failFast bool) []string {
	flags := cmp.Or(lookup(env, "GOFLAGS"), lookup(goSettings(env), "GOFLAGS"))
	if failFast {
		flags = "-failfast -vet=off " + flags
	}
	// GODEBUG is part of every result's key, and Go ignores a setting that it does not know.
	debug := lookup(env, "GODEBUG") + ",goallsp=" + rand.Text()
	return []string{"GOFLAGS=" + strings.TrimSpace("-count=1 "+flags), "GODEBUG=" + strings.TrimPrefix(debug, ",")}
}

// goSettings returns the NAME=value lines that `go env -w` saved.
func goSettings(env []string) []string {
	config, _ := os.UserConfigDir()
	content, _ := os.ReadFile(cmp.Or(lookup(env, "GOENV"), filepath.Join(config, "go", "env")))
	return strings.Split(string(content), "\n")
}
