package main

import (
	"fmt"
	"strings"
	"time"
)

// quietHook times the stop hook when the agent has changed nothing, by turns with git status.
func quietHook(l *lab) ([]row, error) {
	const rounds = 21
	var rows []row
	for _, size := range []struct {
		name  string
		files int
	}{{"100", 100}, {"10,000", manyFiles}} {
		dir, err := l.repository(largeProject(size.files).write)
		if err != nil {
			return nil, err
		}
		if err := l.settle(dir); err != nil {
			return nil, err
		}
		if _, err := l.timeHook(dir, "SessionStart"); err != nil {
			return nil, err
		}
		var times samples[time.Duration]
		for range rounds {
			hook, err := l.timeHook(dir, "Stop")
			if err != nil {
				return nil, err
			}
			began := time.Now()
			if err := l.run(dir, "git", "status"); err != nil {
				return nil, err
			}
			status := time.Since(began)
			times.add("goal-lsp", hook)
			times.add("`git status`", status)
		}
		medians := times.figures(median)
		holds := medians[0].value <= 2*medians[1].value+20*time.Millisecond
		rows = append(rows, compareTimes("The hook with nothing changed, "+size.name+" files", medians).against("twice its time, plus 20 ms", holds))
	}
	return rows, nil
}

// settle makes a new repository as quick as one in daily use. Git reads every file that is no older than its index,
// which would flatter the hook.
func (l *lab) settle(dir string) error {
	return l.run(dir, "sh", "-c", "git ls-files -z | xargs -0 touch -d '1 minute ago' && git status && sync")
}

// timeHook sends the hook one event, to which it must have nothing to say.
func (l *lab) timeHook(dir, event string) (time.Duration, error) {
	cmd := l.command(dir, l.binary, "hook")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id": %q, "cwd": %[1]q, "hook_event_name": %q}`, dir, event))
	began := time.Now()
	output, _, err := finish(cmd)
	if err == nil && strings.TrimSpace(output) != "{}" {
		err = fmt.Errorf("the hook answered %s with %s", event, output)
	}
	return time.Since(began), err
}
