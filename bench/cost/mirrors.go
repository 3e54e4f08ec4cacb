package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

// cpuTime runs a command that must succeed, and returns the time that it and its children spent on a processor.
func cpuTime(cmd *exec.Cmd) (time.Duration, error) {
	output, code, err := finish(cmd)
	if err != nil {
		return 0, err
	}
	if code != 0 {
		return 0, fmt.Errorf("%v exited %d:\n%.1000s", cmd.Args, code, output)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

// warmCPUTime is the median of n runs that follow a first one.
func warmCPUTime(n int, command func() *exec.Cmd) (time.Duration, error) {
	var times []time.Duration
	for range n + 1 {
		spent, err := cpuTime(command())
		if err != nil {
			return 0, err
		}
		times = append(times, spent)
	}
	return median(times[1:]), nil
}

// commandForEachFile shows whether a command costs more in a larger project.
func commandForEachFile(l *lab) ([]row, error) {
	const few = 300
	var dirs []string
	for _, size := range []int{few, 10 * few} {
		project := largeProject(size)
		project[".goals/each.yaml"] = "files: ['*.go']\ncriteria: [{run: 'test -f \"$GOAL_FILE\"'}]\n"
		dir, err := l.repository(project.withoutRules().write)
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, dir)
	}
	var rows []row
	for _, confine := range []bool{true, false} {
		settings := l.path(fmt.Sprint("confine-", confine))
		if err := (files{"goal-lsp/config.yaml": fmt.Sprintf("checks: {confine: %t}\n", confine)}).write(settings); err != nil {
			return nil, err
		}
		var times [2]time.Duration
		for i, dir := range dirs {
			var err error
			if times[i], err = warmCPUTime(1, func() *exec.Cmd {
				cmd := l.command(dir, l.binary, "check", "--trust")
				cmd.Env = append(cmd.Env, "XDG_CONFIG_HOME="+settings)
				return cmd
			}); err != nil {
				return nil, err
			}
		}
		growth := float64(times[1]) / float64(times[0])
		r := row{
			measure: fmt.Sprintf("CPU time of `check` with a `$GOAL_FILE` command, 3,000 files against 300, `confine: %t`", confine),
			ours:    fmt.Sprintf("%s, %.1f times", duration(times[1]), growth),
		}
		rows = append(rows, r.against("at most 12 times", growth <= 12))
	}
	return rows, nil
}

// withoutRules takes out the pattern objectives, which some of the files break.
func (project files) withoutRules() files {
	for name := range project {
		if isRule, _ := filepath.Match(".goals/rule*", name); isRule {
			delete(project, name)
		}
	}
	return project
}

// warmRun times a run whose fixer and check do next to nothing, so that all of it is ours.
func warmRun(l *lab) ([]row, error) {
	project := largeProject(10 * manyFiles).withoutRules()
	project["target.sh"] = "false\n"
	project[".goals/target.yaml"] = "files: [target.sh]\ncriteria: [{run: sh target.sh}]\nfix: [echo true > target.sh]\n"
	dir, err := l.repository(project.write)
	if err != nil {
		return nil, err
	}
	ours, err := warmCPUTime(3, func() *exec.Cmd { return l.command(dir, l.binary, "run", "target.sh", "--trust", "--review", "never") })
	if err != nil {
		return nil, err
	}
	git, err := warmCPUTime(3, func() *exec.Cmd { return l.command(dir, "git", "status") })
	times := float64(ours) / float64(git)
	r := row{measure: "CPU time of a warm run, 100,000 files", ours: fmt.Sprintf("%s, %.1f times `git status`", duration(ours), times)}
	return []row{r.against("at most 3 times", times <= 3)}, err
}
