package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v4"
)

// A workflow is as much of a GitHub Actions file as the manual's recipe needs.
type workflow struct {
	Jobs map[string]struct {
		Strategy struct{ Matrix struct{ Shard []string } }
		Steps    []workflowStep
	}
}

type workflowStep struct {
	Uses, Run string
	With, Env map[string]string
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

// runJob is the command `job NAME`. It runs that job of the workflow in docs/fixing.md, once for each shard, in a clone
// of the script's repository and with a ledger of its own. Artifacts go to $HOME/artifacts. After ! a step must fail.
func runJob(ts *testscript.TestScript, neg bool, args []string) {
	page, err := os.ReadFile("../../docs/fixing.md")
	ts.Check(err)
	_, block, _ := strings.Cut(string(page), "```yaml\nname: fix\n")
	block, _, _ = strings.Cut(block, "```")
	var w workflow
	ts.Check(yaml.Unmarshal([]byte(block), &w))
	job, shards := w.Jobs[args[0]], w.Jobs[args[0]].Strategy.Matrix.Shard
	if len(job.Steps) == 0 {
		ts.Fatalf("the manual has no job %s", args[0])
	}
	if len(shards) == 0 {
		shards = []string{""}
	}
	for _, shard := range shards {
		temp, err := os.MkdirTemp(ts.Getenv("HOME"), "runner")
		ts.Check(err)
		ts.Setenv("RUNNER_TEMP", temp)
		ts.Setenv("GOAL_DB", filepath.Join(temp, "goals.db"))
		values := map[string]string{
			"matrix.shard": shard, "strategy.job-total": fmt.Sprint(len(shards)), "runner.temp": temp,
			"vars.GOAL_MODEL": "generator", "secrets.OPENAI_API_KEY": "none",
		}
		for _, step := range job.Steps {
			if err := step.perform(ts, values); err != nil && neg {
				return
			} else if err != nil {
				ts.Fatalf("%s%s: %v", step.Uses, step.Run, err)
			}
		}
	}
	if neg {
		ts.Fatalf("every step of %s passed", args[0])
	}
}

func (s workflowStep) perform(ts *testscript.TestScript, values map[string]string) error {
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(match string) string {
			value, known := values[expression.FindStringSubmatch(match)[1]]
			if !known {
				ts.Fatalf("%s has no value", match)
			}
			return value
		})
	}
	for name, value := range s.Env {
		ts.Setenv(name, expand(value))
	}
	action, _, _ := strings.Cut(s.Uses, "@")
	script, known := map[string]string{
		"":                          `cd "$RUNNER_TEMP/project"; ` + s.Run,
		"actions/checkout":          `git clone -q . "$RUNNER_TEMP/project"`,
		"actions/upload-artifact":   `mkdir -p "$HOME/artifacts/$1"; cp "$2" "$HOME/artifacts/$1"`,
		"actions/download-artifact": `[ "$4" = true ]; mkdir -p "$2"; cp "$HOME"/artifacts/$3/* "$2"`,
	}[action]
	if !known {
		ts.Fatalf("there is no stand-in for %s", s.Uses)
	}
	return ts.Exec("sh", "-ec", script, "sh", expand(s.With["name"]), expand(s.With["path"]), s.With["pattern"], s.With["merge-multiple"])
}
