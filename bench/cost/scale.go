package main

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"goal-lsp/internal/modeltest"
)

const manyFiles = 10_000

// iterationOverhead times a run from each model call to the next. The model and the check do nothing, so all of it is ours.
// The file is Python, for which a careless mirror would have to wait for the clock's next second.
func iterationOverhead(l *lab) ([]row, error) {
	const iterations = 22
	project := largeProject(manyFiles)
	project["target.py"] = "attempt = 0\n"
	project[".goals/target.yaml"] = fmt.Sprintf("files: [target.py]\ncriteria: [{run: 'false'}]\nbudget: {iterations: %d, patience: %[1]d}\n", iterations)
	dir, err := l.repository(project.write)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	var calls []time.Time
	model := modeltest.New(func(modeltest.Request) modeltest.Response {
		mu.Lock()
		defer mu.Unlock()
		calls = append(calls, time.Now())
		return wholeFile("target.py", "attempt = "+strconv.Itoa(len(calls))+"\n")
	})
	output, _, err := finish(l.goal(dir, model, "run", "target.py", "--trust", "--review", "never"))
	model.Close()
	if err != nil {
		return nil, err
	}
	if len(calls) != iterations {
		return nil, fmt.Errorf("the run made %d calls, not %d:\n%s", len(calls), iterations, output)
	}
	var times []time.Duration
	for i := range calls[1:] {
		times = append(times, calls[i+1].Sub(calls[i]))
	}
	r := row{measure: "Own time per iteration, warm, 10,000 files", ours: duration(median(times))}
	return []row{r.against("at most 250 ms", median(times) <= 250*time.Millisecond)}, nil
}

func checkMany(l *lab) ([]row, error) {
	sizes := []int{manyFiles, 10 * manyFiles}
	dirs := map[int]string{}
	for _, size := range sizes {
		var err error
		if dirs[size], err = l.repository(largeProject(size).write); err != nil {
			return nil, err
		}
	}
	// The system would otherwise write the new files out while they are being checked.
	if err := l.run(l.dir, "sync"); err != nil {
		return nil, err
	}
	times := map[int][]time.Duration{}
	for range 3 {
		for _, size := range sizes {
			began := time.Now()
			output, code, err := finish(l.command(dirs[size], l.binary, "check"))
			times[size] = append(times[size], time.Since(began))
			if err != nil {
				return nil, err
			}
			if found := strings.Count(output, "is forbidden"); code != 1 || found != size/20 {
				return nil, fmt.Errorf("check exited %d with %d findings, not 1 with %d:\n%.1000s", code, found, size/20, output)
			}
		}
	}
	small, large := median(times[sizes[0]]), median(times[sizes[1]])
	growth := float64(large) / float64(small)
	return []row{
		row{measure: "`check`, 10 patterns, 10,000 files", ours: duration(small)}.against("at most 2 s", small <= 2*time.Second),
		row{measure: "The same on 100,000 files", ours: fmt.Sprintf("%s, %.1f times", duration(large), growth)}.against("at most 12 times", growth <= 12),
	}, nil
}
