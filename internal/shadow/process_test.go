//go:build linux

package shadow

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// TestMain doubles as a process that runs one command, for the test that kills it.
func TestMain(m *testing.M) {
	if len(os.Args) == 6 && os.Args[1] == "host" {
		opts := Options{Cache: os.Args[3], Confine: os.Args[4] == "true"}
		_, _ = once(context.Background(), New(os.Args[2], opts), nil, Command{Script: os.Args[5]})
		return
	}
	goleak.VerifyTestMain(m)
}

// A pulse is a named pipe that a script's processes hold open, so it tells when they have started and when all are gone.
type pulse struct {
	*fixture
	prefix string // for the script
	pipe   *os.File
	own    *os.File
}

func (f *fixture) newPulse() pulse {
	path := filepath.Join(f.TempDir(), "pulse")
	f.must(syscall.Mkfifo(path, 0o600))
	own, err := os.OpenFile(path, os.O_RDWR, 0) // holds off the end of file until the script has started
	f.must(err)
	pipe, err := os.Open(path)
	f.must(err)
	f.Cleanup(func() { _ = pipe.Close() })
	f.must(pipe.SetReadDeadline(time.Now().Add(time.Minute)))
	return pulse{f, "exec 3>'" + path + "'; sleep 999 & echo >&3; ", pipe, own}
}

func (p pulse) awaitStart() {
	p.Helper()
	_, err := bufio.NewReader(p.pipe).ReadString('\n')
	p.must(errors.Join(err, p.own.Close()))
}

func (p pulse) awaitEnd() {
	p.Helper()
	_, err := io.ReadAll(p.pipe)
	p.must(err)
}

// hold keeps a command running until stop, which requires it to end as cancelled.
func (f *fixture) hold(s *Shadow) (stop func()) {
	p := f.newPulse()
	ctx, cancel := context.WithCancel(f.Context())
	done := make(chan error, 1)
	go func() {
		_, err := once(ctx, s, nil, Command{Script: p.prefix + "wait"})
		done <- err
	}()
	p.awaitStart()
	return func() {
		cancel()
		if err := <-done; !errors.Is(err, context.Canceled) {
			f.Errorf("error = %v, want a cancellation", err)
		}
		p.awaitEnd()
	}
}

func TestCancellationKillsEveryProcess(t *testing.T) {
	inBothModes(t, nil, func(f *fixture) { f.hold(f.Shadow)() })
}

func TestBackgroundProcessesEndWithTheCommand(t *testing.T) {
	inBothModes(t, nil, func(f *fixture) {
		p := f.newPulse()
		f.prints(nil, p.prefix+"echo done", "done\n")
		p.awaitStart()
		p.awaitEnd()
	})
}

func TestProcessesDoNotOutliveUs(t *testing.T) {
	inBothModes(t, nil, func(f *fixture) {
		p := f.newPulse()
		host := exec.Command(os.Args[0], "host", f.root, f.opts.Cache, map[bool]string{true: "true"}[f.opts.Confine], p.prefix+"wait")
		f.must(host.Start())
		p.awaitStart()
		f.must(host.Process.Kill())
		_ = host.Wait()
		p.awaitEnd()
		f.prints(nil, "echo free", "free\n")
	})
}

func TestTimeoutIsAnOutcomeWithBoundedOutput(t *testing.T) {
	inBothModes(t, nil, func(f *fixture) {
		got := f.run(nil, Command{Script: "trap '' TERM; yes & wait", Timeout: 150 * time.Millisecond})
		if !got.TimedOut || got.ExitCode != 137 || len(got.Output) > 2*keptBytes+100 {
			f.Errorf("timed out %t, exit %d, %d bytes", got.TimedOut, got.ExitCode, len(got.Output))
		}
	})
}

func TestExitCodes(t *testing.T) {
	inBothModes(t, nil, func(f *fixture) {
		for script, want := range map[string]int{"cat": 0, "exit 3": 3, "no-such-program": 127, "kill -TERM $$": 143} {
			if got := f.run(nil, Command{Script: script}); got.ExitCode != want || got.TimedOut {
				f.Errorf("%s: %+v, want exit %d", script, got, want)
			}
		}
	})
}

func TestReadBack(t *testing.T) {
	inBothModes(t, files{"d/a": "old", "../outside": "private"}, func(f *fixture) {
		cmd := Command{Script: `printf '\r\n' >> "$FILE"`, Dir: "d", Env: []string{"FILE=./a"}, Target: "d/a", ReadBack: true}
		if got := f.run(files{"d/a": "new"}, cmd); got.Text != "new\r\n" || got.ExitCode != 0 {
			f.Errorf("%+v", got)
		}
		for _, cmd.Script = range []string{"rm a", "rm a; mkfifo a", "ln -sf ../../outside a"} {
			if got := f.run(nil, cmd); got.Text != "" || got.ExitCode != 1 || !strings.Contains(got.Output, "d/a is no longer") {
				f.Errorf("%s: %+v", cmd.Script, got)
			}
		}
	})
}

func TestKeysAreWithheldAndRedacted(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-well-known")
	t.Setenv("MY_URL", "token=configured-key;")
	t.Setenv("MY_KEY", "i")
	t.Setenv("GIT_INDEX_FILE", "index")
	t.Setenv("ORDINARY", "kept it")
	inBothModes(t, files{".env": "sk-well-known configured-key"}, func(f *fixture) {
		f.opts.Secrets = []string{"configured-key", "i", ""}
		f.reopen()
		f.prints(nil, `echo "$CI $ORDINARY [$OPENAI_API_KEY$MY_URL$MY_KEY$GIT_INDEX_FILE]"; cat .env`, "1 kept it []\n[redacted] [redacted]")
	})
}

func TestTheRootsPathMeansTheMirror(t *testing.T) {
	inBothModes(t, files{"a": "old "}, func(f *fixture) {
		script := `cat "ROOT/a" 'ROOT/a' "$FILE" "$PWD/a"; pwd -P; cd -P ..; pwd`
		got := f.run(files{"a": "new "}, Command{Script: strings.ReplaceAll(script, "ROOT", f.root), Env: []string{"FILE=" + f.root + "/a"}})
		if want := "new new new new " + f.root + "\n" + filepath.Dir(f.root) + "\n"; got.Output != want {
			f.Errorf("output = %q, want %q", got.Output, want)
		}
	})
}

func TestMissing(t *testing.T) {
	f := newFixture(t, false, files{"d/tool": ""})
	f.user("chmod +x d/tool")
	for script, want := range map[string]string{
		"nope test ./...": "nope", " A=1 B='x y' nope -k 'a|b' 2>&1\n": "nope", `"no pe" "$X"`: "no pe", "./nope": "./nope", "néant": "néant",
		"sh -c nope": "", "./tool": "", "./new.sh": "", "exit 1": "", "A=1": "", "": "", "$TOOL x": "", "PATH=. nope": "",
		"nope || true": "", "nope\ntrue": "", "nope $(touch x)": "", "! nope": "", "# nope": "",
	} {
		if got := f.Missing(t.Context(), Command{Script: script, Dir: "d", Target: "d/new.sh"}); got != want {
			t.Errorf("Missing(%q) = %q, want %q", script, got, want)
		}
	}
}
