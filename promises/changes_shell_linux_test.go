package promises_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"goal-lsp/internal/editortest"
)

// inShell makes the run and saves its best, at once or by apply.
func (s *changeSimulation) inShell() (run report, applied bool) {
	h := s.history
	args := []string{"run", "--check", "sh " + partsTest, "--review", "never", "--iterations", strconv.Itoa(len(h.Candidates))}
	if h.Named {
		args = append(args, "a.sh", "--edit", "**")
	}
	if h.AtOnce {
		args = append(args, "--write")
	} else {
		s.attend(false, args...)
		equal(s.t, "before apply, the project", s.now(), s.withTyping(h.start()))
		s.press(h.BeforeApply, "before apply")
		args = []string{"apply", "1"}
	}
	killed := s.attend(true, args...)
	if s.killed = killed; killed {
		s.press(h.AfterKill, "after a kill")
	}
	left := s.now()
	var past []report
	must(s.t, json.Unmarshal(s.nextCommand(), &past))
	equal(s.t, "runs", len(past), 1)
	equal(s.t, "how often the user was told of a crash", strings.Count(s.said, "was cut short"), map[bool]int{true: 1}[killed])

	if killed && strings.Contains(s.said, "Nothing more was written") {
		s.count("kill: reported, since the user had typed")
		equal(s.t, "after a write that cannot be finished, the project", s.now(), left)
		if s.attend(false, "apply", "1"); strings.Contains(s.said, "Saved #") {
			return past[0], true
		}
		equal(s.t, "after an apply that was refused, the project", s.now(), left)
		s.expectTakenBack()
		return past[0], false
	} else if killed {
		s.count("kill: finished")
	}
	applied = !maps.Equal(s.now(), s.withTyping(h.start()))
	equal(s.t, "the offer is open", query[int](s.project, `SELECT offered FROM runs`) == 1, past[0].Best > 0 && !applied)
	equal(s.t, "the user was told that it was saved", strings.Contains(s.said, "Saved #") || strings.Contains(s.said, "now finished"), applied)
	return past[0], applied
}

// nextCommand returns the history. After some kills, an editor is the first to come to the project.
func (s *changeSimulation) nextCommand() (history []byte) {
	if s.killed && s.history.Named {
		s.count("kill: the server came next")
		editor := s.edit(editortest.Options{})
		_, err := editor.Open("a.sh")
		must(s.t, err)
		var shown notice
		must(s.t, editor.Next("window/showMessage", &shown))
		must(s.t, editor.Quit())
		s.said += shown.Message
	}
	cmd := s.command("history", "--json")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	history, err := cmd.Output()
	s.said += stderr.String()
	must(s.t, err)
	return history
}

// expectTakenBack follows the advice for a write that can be neither finished nor merged.
func (s *changeSimulation) expectTakenBack() {
	s.count("kill: taken back by restore")
	s.attend(false, "restore", "1", "0", "--write")
	kept := slices.Collect(maps.Values(s.now()))
	copies, _ := filepath.Glob(filepath.Join(s.state, "cache/goal-lsp/backups/*/*"))
	for _, path := range copies {
		content, err := os.ReadFile(path)
		must(s.t, err)
		kept = append(kept, string(content))
	}
	// What was typed in a file that is taken back must be in a copy.
	s.typed = slices.DeleteFunc(s.typed, func(t typing) bool {
		if !slices.ContainsFunc(kept, func(content string) bool { return strings.Contains(content, t.text) }) {
			s.t.Errorf("%q is lost", t.text)
		}
		return t.File != oldPart || s.history.Deletes
	})
}

// attend runs a command to its end. One that may deliver is held between its first and second write, for the user
// to type or to kill it: a file with two names is written in place, and the system keeps the writer of a leased file waiting.
func (s *changeSimulation) attend(delivers bool, args ...string) (killed bool) {
	cmd := s.command(args...)
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	held, err := os.Open(filepath.Join(s.root, "b.sh"))
	must(s.t, err)
	defer held.Close()
	if delivers {
		must(s.t, os.Link(held.Name(), filepath.Join(s.state, "second name")))
		// Another test's child, between its fork and its exec, may still have this file open from when it was written.
		for err = unix.EAGAIN; errors.Is(err, unix.EAGAIN); runtime.Gosched() {
			_, err = unix.FcntlInt(held.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
		}
		must(s.t, err)
	}
	must(s.t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // The report says how it went.
		close(ended)
	}()
	if delivers && awaitWriter(held, ended) {
		if killed = s.history.Kill; killed {
			must(s.t, cmd.Process.Kill())
		} else {
			s.press(s.history.Landing, "between two writes")
			must(s.t, held.Close())
		}
	}
	await(s.t, "goal-lsp "+args[0], ended)
	s.said += fmt.Sprintf("$ %s\n%s", args, &output)
	return killed
}

// awaitWriter reports whether a process came to write the leased file before it ended.
func awaitWriter(leased *os.File, ended <-chan struct{}) bool {
	for deadline := time.After(patience); ; {
		select {
		case <-ended:
			return false
		case <-deadline:
			return false
		case <-time.After(2 * time.Millisecond):
			if lease, _ := unix.FcntlInt(leased.Fd(), unix.F_GETLEASE, 0); lease != unix.F_RDLCK {
				return true
			}
		}
	}
}
