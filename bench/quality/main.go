// Command quality compares goal-lsp with simpler loops on the same tasks and the same real model.
// It takes the model from goal-lsp's own settings, and saves each result as it comes, so that it can resume.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"goal-lsp/agent"
	"goal-lsp/bench/internal/humaneval"
	"goal-lsp/internal/config"
	"goal-lsp/internal/llm"
)

var (
	data     = flag.String("data", "", "`folder` of HumanEvalFix tasks")
	language = flag.String("language", "python", "python or go")
	size     = flag.Int("tasks", 30, "how many tasks to take from the shuffled list")
	tuning   = flag.Bool("tuning", false, "take them from the end of the list, away from the sample")
	chosen   = flag.String("arms", strings.Join(armNames, ","), "the arms to run; none only prints the results")
	tokens   = flag.Int("tokens", 3000, "an arm starts no call on a task once it has spent this many tokens")
	parallel = flag.Int("parallel", 1, "how many tasks to work on at once")
	output   = flag.String("results", "quality.jsonl", "`file` of results and transcripts; what it has is not run again")
	flags    config.Layer
)

func main() {
	flag.StringVar(&flags.Model, "model", "", "`name` of the model (GOAL_MODEL)")
	flag.StringVar(&flags.BaseURL, "base-url", "", "`URL` of an OpenAI-compatible API (OPENAI_BASE_URL)")
	flag.StringVar(&flags.Review, "review", "", "goal-lsp's review setting")
	flag.Parse()
	log.SetFlags(log.Ltime)
	if err := measure(); err != nil {
		log.Fatal(err)
	}
}

func measure() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	names := strings.FieldsFunc(*chosen, func(r rune) bool { return r == ',' })
	for _, name := range names {
		if arms[name] == nil {
			return fmt.Errorf("there is no arm %q: choose from %s", name, strings.Join(armNames, ", "))
		}
	}
	tasks, err := sample()
	if err != nil {
		return err
	}
	settings, err := config.Load(flags)
	if err != nil {
		return err
	}
	saved, err := loadResults(*output)
	if err != nil {
		return err
	}
	model := llm.New(settings)
	var group errgroup.Group // One task's fault leaves the others to finish and be saved.
	group.SetLimit(max(1, *parallel))
	for _, task := range tasks {
		group.Go(func() error {
			for _, name := range names {
				if err := runArm(ctx, name, task, model, settings, saved); err != nil {
					return fmt.Errorf("%s, %s: %w", task.ID, name, err)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("%w; run again to resume", err)
	}
	summarise(os.Stdout, tasks, saved)
	return nil
}

// sample is the same for every run: a larger one only adds tasks.
func sample() ([]humaneval.Task, error) {
	tasks, err := humaneval.Load(*data, *language)
	// The reference solution of Go/50 passes its tests and is wrong.
	tasks = slices.DeleteFunc(tasks, func(t humaneval.Task) bool { return t.ID == "Go/50" })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(tasks), func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
	if *tuning {
		slices.Reverse(tasks)
	}
	return tasks[:min(*size, len(tasks))], err
}

func runArm(ctx context.Context, name string, task humaneval.Task, model agent.Model, settings config.Settings, saved *results) error {
	if _, done := saved.find(task.ID, name); done || ctx.Err() != nil {
		return ctx.Err()
	}
	t, err := newTrial(ctx, task, model, settings)
	if err != nil {
		return err
	}
	defer t.close()
	if first, drawn := saved.find(task.ID, oneShot); drawn {
		t.firstDraft = &first.Transcript[0]
	}
	r, err := arms[name](ctx, t)
	if err != nil {
		return err
	}
	r.Task, r.Arm, r.Transcript = task.ID, name, t.model.transcript
	if r.Model, err = model.Name(ctx, agent.Generator); err != nil {
		return err
	}
	log.Printf("%-10s %-12s claimed %-5t solved %-5t %d calls, %d tokens", r.Task, r.Arm, r.Claimed, r.Solved, len(r.Transcript), r.Transcript.tokens())
	return saved.add(r)
}
