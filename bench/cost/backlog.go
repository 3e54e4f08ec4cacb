package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"goal-lsp/internal/modeltest"
)

// This file measures `goal-lsp fix`.

const (
	backlogFiles = 1000
	backlogJobs  = 16
	// The two ways in which a backlog's objective forbids a TODO.
	byPattern = `{forbid: '\bTODO\b'}`
	byCommand = `{run: '! grep -Hn TODO "$GOAL_FILE"'}`
)

// A backlog is a repository in which every file has one finding, with a ledger of its own and a model that mends each.
type backlog struct {
	*lab
	dir   string
	size  int
	model *modeltest.Server
}

// newBacklog makes one whose model takes that long over each reply. The caller closes the model.
func (l *lab) newBacklog(size int, criteria string, wait time.Duration) (*backlog, error) {
	project, flawed := goProject(0), goSource(70, 3)
	project[".goals/todo.yaml"] = "files: ['*.go']\ncriteria: [" + criteria + "]\n"
	for n := range size {
		project[fmt.Sprintf("service%d/part%d/file%d.go", n/500, n/20, n)] = flawed
	}
	dir, err := l.repository(project.write)
	if err != nil {
		return nil, err
	}
	reply := modeltest.Response{Text: "```go\n" + strings.Replace(flawed, "TODO round to even.", "It rounds down.", 1) + "```\n"}
	return &backlog{l, dir, size, modeltest.New(func(modeltest.Request) modeltest.Response {
		time.Sleep(wait)
		return reply
	})}, nil
}

func (b *backlog) fix(jobs int) *exec.Cmd {
	cmd := b.goal(b.dir, b.model, "fix", "--trust", "--write", "--jobs", fmt.Sprint(jobs))
	cmd.Env = append(cmd.Env, "GOAL_DB="+b.dir+".db")
	return cmd
}

// requireFixed asks git, and not the batch, whether any finding is left.
func (b *backlog) requireFixed(output string, code int) error {
	left, _, err := finish(b.command(b.dir, "git", "grep", "-l", "TODO", "*.go"))
	if err == nil && (code != 0 || left != "") {
		err = fmt.Errorf("fix exited %d and left %d of %d files:\n%s", code, strings.Count(left, "\n"), b.size, output[max(0, len(output)-2000):])
	}
	return err
}

// slowModel shows how much a batch adds to the time that it waits for its model.
func slowModel(l *lab) ([]row, error) {
	b, err := l.newBacklog(backlogFiles, byPattern, time.Second)
	if err != nil {
		return nil, err
	}
	defer b.model.Close()
	began := time.Now()
	output, code, peak, err := l.finishWithPeak(b.fix(backlogJobs))
	took := time.Since(began)
	if err = cmp.Or(err, b.requireFixed(output, code)); err != nil {
		return nil, err
	}
	times := took.Seconds() / (float64(backlogFiles) / backlogJobs)
	r := row{
		measure: "`fix`, 1,000 files, a model that takes 1 s, `--jobs 16`",
		ours:    fmt.Sprintf("%s, %.2f times the wait; %d calls", duration(took), times, len(b.model.Requests())),
	}
	return []row{
		r.against("at most 1.25 times", times <= 1.25),
		row{measure: "Peak memory of that batch", ours: peak.String()}.against("under 200 MiB", peak < 200*mebibyte),
	}, nil
}

// backlogGrowth shows whether a file costs more in a larger batch.
func backlogGrowth(l *lab) (rows []row, err error) {
	for _, kind := range []struct {
		name, criteria string
		few            int
	}{{"a pattern", byPattern, 300}, {"a `$GOAL_FILE` command", byCommand, 100}} {
		var cpu, wall [2]time.Duration
		for i, size := range []int{kind.few, 10 * kind.few} {
			if cpu[i], wall[i], err = l.timeBacklog(size, kind.criteria); err != nil {
				return nil, err
			}
		}
		cpuGrowth, growth := float64(cpu[1])/float64(cpu[0]), float64(wall[1])/float64(wall[0])
		r := row{
			measure: fmt.Sprintf("`fix` with %s, %d files against %d", kind.name, 10*kind.few, kind.few),
			ours:    fmt.Sprintf("%s, %.1f times; of CPU %s, %.1f times", duration(wall[1]), growth, duration(cpu[1]), cpuGrowth),
		}
		rows = append(rows, r.against("at most 12 times", max(growth, cpuGrowth) <= 12))
	}
	return rows, nil
}

func (l *lab) timeBacklog(size int, criteria string) (cpu, wall time.Duration, err error) {
	b, err := l.newBacklog(size, criteria, 0)
	if err != nil {
		return 0, 0, err
	}
	defer b.model.Close()
	cmd, began := b.fix(4), time.Now()
	output, code, err := finish(cmd)
	if wall = time.Since(began); err != nil {
		return 0, 0, err
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), wall, b.requireFixed(output, code)
}

// guardRuns counts the executions of a repository-wide command. It is not confined, so that it can keep the count.
func guardRuns(l *lab) ([]row, error) {
	settings := l.path("unconfined")
	if err := (files{"goal-lsp/config.yaml": "checks: {confine: false}\n"}).write(settings); err != nil {
		return nil, err
	}
	var counts []int
	for _, size := range []int{backlogFiles / 10, backlogFiles} {
		b, err := l.newBacklog(size, byPattern+`, {run: 'echo ran >> "$TALLY"'}`, 0)
		if err != nil {
			return nil, err
		}
		cmd := b.fix(backlogJobs)
		cmd.Env = append(cmd.Env, "XDG_CONFIG_HOME="+settings, "TALLY="+b.dir+".tally")
		output, code, err := finish(cmd)
		b.model.Close()
		tally, readErr := os.ReadFile(b.dir + ".tally")
		if err = cmp.Or(err, b.requireFixed(output, code), readErr); err != nil {
			return nil, err
		}
		counts = append(counts, strings.Count(string(tally), "\n"))
	}
	r := row{measure: "Runs of a repository-wide guard in a `fix` of 100 files, and of 1,000", ours: fmt.Sprintf("%d and %d", counts[0], counts[1])}
	return []row{r.against("2: the start and the whole", slices.Max(counts) <= 2)}, nil
}

// killedHalfWay counts the files that a second batch pays for again.
func killedHalfWay(l *lab) ([]row, error) {
	b, err := l.newBacklog(backlogFiles, byPattern, 50*time.Millisecond)
	if err != nil {
		return nil, err
	}
	defer b.model.Close()
	finished, err := killAfter(b.fix(backlogJobs), backlogFiles/2)
	if err != nil {
		return nil, err
	}
	output, code, err := finish(b.fix(backlogJobs))
	if err = cmp.Or(err, b.requireFixed(output, code)); err != nil {
		return nil, err
	}
	calls := map[string]int{}
	for _, request := range b.model.Requests() {
		_, rest, _ := strings.Cut(request.User, "Goals for ")
		file, _, _ := strings.Cut(rest, ":")
		calls[file]++
	}
	if len(calls) != backlogFiles {
		return nil, fmt.Errorf("the prompts named %d files, not %d", len(calls), backlogFiles)
	}
	twice := len(slices.DeleteFunc(slices.Clone(finished), func(file string) bool { return calls[file] == 1 }))
	r := row{
		measure: "Finished files paid for twice, when `fix` is killed half way through 1,000",
		ours:    fmt.Sprintf("%d of %d; %d calls that were under way were made again", twice, len(finished), len(b.model.Requests())-backlogFiles-twice),
	}
	return []row{r.against("none", twice == 0)}, nil
}

// killAfter kills a batch once it has said that so many files are met, and returns all of which it said so.
func killAfter(cmd *exec.Cmd, count int) (met []string, err error) {
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if words := strings.Fields(lines.Text()); len(words) > 1 && words[0] == "met" {
			if met = append(met, words[1]); len(met) == count {
				err = cmd.Process.Kill()
			}
		}
	}
	if _ = cmd.Wait(); cmd.ProcessState.Exited() {
		return nil, fmt.Errorf("fix ended by itself, after %d files", len(met))
	}
	return met, err
}
