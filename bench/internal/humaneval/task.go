// Package humaneval reads HumanEvalFix tasks and lays them out as small projects.
package humaneval

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A Task is a function with a bug, its fix and its tests.
type Task struct {
	ID        string `json:"id"`
	Language  string `json:"language"`
	Statement string `json:"statement"`
	Buggy     string `json:"buggy"`
	Fixed     string `json:"fixed"`
	Tests     string `json:"tests"`
}

// A Layout says how a language's tasks are saved and tested.
type Layout struct {
	Source, Test, Command string
	others                map[string]string
}

var layouts = map[string]Layout{
	"python": {Source: "solution.py", Test: "test_solution.py", Command: "python3 test_solution.py"},
	"go":     {Source: "solution.go", Test: "solution_test.go", Command: "go test", others: map[string]string{"go.mod": "module solution\n\ngo 1.21\n"}},
}

// Load reads one language's tasks from dir/humanevalfix-LANGUAGE.jsonl.
func Load(dir, language string) ([]Task, error) {
	file, err := os.Open(filepath.Join(dir, "humanevalfix-"+language+".jsonl"))
	if err != nil {
		return nil, fmt.Errorf("%w: give the folder of tasks that docs/benchmarks.md describes", err)
	}
	defer file.Close()
	var tasks []Task
	for decoder := json.NewDecoder(file); decoder.More(); {
		var task Task
		if err := decoder.Decode(&task); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// Layout returns the layout of the task's language.
func (t Task) Layout() Layout { return layouts[t.Language] }

// Write saves the buggy source and the tests in dir.
func (t Task) Write(dir string) error {
	write := func(name, content string) error {
		return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
	}
	layout := t.Layout()
	err := errors.Join(write(layout.Source, t.Buggy), write(layout.Test, t.Tests))
	for name, content := range layout.others {
		err = errors.Join(err, write(name, content))
	}
	return err
}
