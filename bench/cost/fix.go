package main

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"goal-lsp/bench/internal/humaneval"
	"goal-lsp/internal/modeltest"
)

const taskCount = 10

// A trial is what one agent did with one task.
type trial struct {
	agent    string
	task     humaneval.Task
	dir      string
	requests []modeltest.Request
	wall     time.Duration
	peak     kibibytes
	exitCode int
	output   string
}

func firstTryFix(l *lab) ([]row, error) {
	tasks, err := loadTasks()
	if err != nil {
		return nil, err
	}
	fixed := func(task humaneval.Task, _ int64) string { return task.Fixed }
	if _, err := l.trials(tasks[:1], fixed, 1); err != nil { // This round only warms the caches.
		return nil, err
	}
	trials, err := l.trials(tasks, fixed, 1)
	if err != nil {
		return nil, err
	}
	var (
		prompts, calls samples[int]
		walls          samples[time.Duration]
		peaks          samples[kibibytes]
	)
	for _, t := range trials {
		if err := l.run(t.dir, "sh", "-c", t.task.Layout().Command); err != nil || t.exitCode != 0 {
			return nil, fmt.Errorf("%s did not mend %s:\n%s", t.agent, t.task.ID, t.output)
		}
		characters := 0
		for _, request := range t.requests {
			characters += utf8.RuneCountInString(request.System + request.User)
		}
		prompts.add(t.agent, characters)
		calls.add(t.agent, len(t.requests))
		walls.add(t.agent, t.wall)
		peaks.add(t.agent, t.peak)
	}
	prompt, most, peak := prompts.figures(median), calls.figures(slices.Max), peaks.figures(median)
	wall := compareTimes("Wall time of that run", walls.figures(median))
	return []row{
		compare("Prompt characters for a first-try fix", prompt, strconv.Itoa).against("at most 3000", prompt[0].value <= 3000),
		compare("Model calls in that run, at most", most, strconv.Itoa).against("1", most[0].value == 1),
		wall.against("ratio at most 0.2", wall.ratio <= 0.2),
		compare("Peak memory of that run", peak, kibibytes.String).against("at most 40 MiB", peak[0].value <= 40*mebibyte),
	}, nil
}

// wrongReplies answers every call with a new text that keeps the bug and imports a module that does not exist.
func wrongReplies(l *lab) ([]row, error) {
	tasks, err := loadTasks()
	if err != nil {
		return nil, err
	}
	trials, err := l.trials(tasks, func(task humaneval.Task, call int64) string {
		return fmt.Sprintf("import invented_helper_%d\n%s", call, task.Buggy)
	}, runtime.NumCPU()) // Nothing here is timed.
	if err != nil {
		return nil, err
	}
	var broken, succeeded samples[int]
	for _, t := range trials {
		broken.add(t.agent, oneIf(l.run(t.dir, "sh", "-c", "python3 "+t.task.Layout().Source) != nil))
		succeeded.add(t.agent, oneIf(t.exitCode == 0))
	}
	never := func(measure string, counts []figure[int]) row {
		return compare(measure, counts, func(n int) string { return fmt.Sprintf("%d of %d", n, taskCount) }).against("never", counts[0].value == 0)
	}
	return []row{
		never("File left broken when every reply is wrong", broken.figures(sum)),
		never("Exit code 0 from that run", succeeded.figures(sum)),
	}, nil
}

// A script gives the file that the model answers with.
type script func(task humaneval.Task, call int64) string

func loadTasks() ([]humaneval.Task, error) {
	tasks, err := humaneval.Load(*data, "python")
	if err != nil {
		return nil, err
	}
	if len(tasks) < taskCount {
		return nil, fmt.Errorf("%s has %d Python tasks, and %d are needed", *data, len(tasks), taskCount)
	}
	return tasks[:taskCount], nil
}

// trials gives each task to each agent in turn, that many at a time.
func (l *lab) trials(tasks []humaneval.Task, reply script, jobs int) ([]trial, error) {
	agents, err := l.agents()
	if err != nil {
		return nil, err
	}
	trials := make([]trial, len(tasks)*len(agents))
	var group errgroup.Group
	group.SetLimit(jobs)
	for i := range trials {
		a, task := agents[i%len(agents)], tasks[i/len(agents)]
		group.Go(func() (err error) {
			if trials[i], err = l.try(a, task, reply); err != nil {
				return fmt.Errorf("%s on %s: %w", a.name, task.ID, err)
			}
			return nil
		})
	}
	return trials, group.Wait()
}

// try runs an agent in a new repository.
func (l *lab) try(a agent, task humaneval.Task, reply script) (t trial, err error) {
	t = trial{agent: a.name, task: task}
	if t.dir, err = l.repository(task.Write); err != nil {
		return t, err
	}
	var calls atomic.Int64
	model := modeltest.New(func(modeltest.Request) modeltest.Response {
		return wholeFile(task.Layout().Source, reply(task, calls.Add(1)))
	})
	defer model.Close()

	cmd := a.command(t.dir, task.Layout(), model)
	began := time.Now()
	t.output, t.exitCode, t.peak, err = l.finishWithPeak(cmd)
	t.wall, t.requests = time.Since(began), model.Requests()
	if err == nil && len(t.requests) == 0 {
		err = fmt.Errorf("it never called the model:\n%s", t.output)
	}
	return t, err
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
