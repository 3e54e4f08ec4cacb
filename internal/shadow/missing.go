package shadow

import (
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"goal-lsp/internal/lazyregexp"
)

var (
	// inert matches what cannot join commands: quoted text, escaped characters and redirections such as 2>&1.
	inert = lazyregexp.New(`'[^']*'|"(?:[^"\\]|\\.)*"|(?s:\\.)|[<>]&`)
	// commandStart captures the leading assignments, and the program if its name needs no expansion.
	commandStart = lazyregexp.New(`^((?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"\\])*\s+)*)('[^']+'|"[^"$\\` + "`" + `]+"|[\pL\pN_./+@:,-]+)(?:\s|$)`)
)

// Missing returns the program of a simple command if the shell cannot find it from cmd.Dir in the
// real tree. It returns "" when the program exists and whenever it cannot tell.
func (s *Shadow) Missing(ctx context.Context, cmd Command) (program string) {
	program = programOf(cmd.Script)
	if program == "" || strings.Contains(program, "/") && filepath.Join(cmd.Dir, program) == filepath.Clean(cmd.Target) {
		return "" // the file under test may be yet to be written
	}
	if _, err := exec.LookPath(program); err == nil && !strings.Contains(program, "/") {
		return "" // No shell is needed to tell.
	}
	env, _ := environment(s.opts.Secrets, cmd.Env)
	outcome, err := process{
		args: []string{"sh", "-c", `command -v -- "$1"`, "sh", program},
		dir:  filepath.Join(s.root, cmd.Dir), env: env, timeout: 10 * time.Second,
	}.run(ctx, io.Discard)
	if err != nil || outcome.TimedOut || outcome.ExitCode == 0 {
		return ""
	}
	return program
}

func programOf(script string) string {
	script = strings.TrimSpace(script)
	match := commandStart.FindStringSubmatch(script)
	if match == nil || strings.Contains(match[1], "PATH=") || strings.ContainsAny(inert.ReplaceAllString(script, ""), "|&;()`\n") {
		return ""
	}
	return strings.Trim(match[2], `'"`)
}
