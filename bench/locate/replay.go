package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"goal-lsp/internal/modeltest"
)

// A result is what one contender made of one fix.
type result struct {
	// rank is that of the last of the fix's sources among those named, or 0 if one is not named.
	rank, tokens int
	isShown      bool
}

func measure() error {
	fixes, err := listedFixes(*half)
	if err != nil {
		return err
	}
	var ours, theirs []result
	fmt.Println("| Fix | Half | Line shown | Rank | Tokens | Aider: line shown | Rank | Tokens |\n|---|---|---|---|---|---|---|---|")
	peer, err := startAider()
	if err != nil {
		return err
	}
	defer peer.close()
	for _, f := range fixes {
		our, their, err := f.replay(peer)
		if err != nil {
			return fmt.Errorf("%s: %w", f, err)
		}
		fmt.Printf("| %s | %s | %t | %d | %d | %t | %d | %d |\n", f, f.half, our.isShown, our.rank, our.tokens, their.isShown, their.rank, their.tokens)
		ours, theirs = append(ours, our), append(theirs, their)
	}
	fmt.Println("\n| Measure | goal-lsp | Aider's map |\n|---|---|---|")
	row := func(name string, figure func([]result) string) {
		fmt.Printf("| %s | %s | %s |\n", name, figure(ours), figure(theirs))
	}
	row("Shows a line of the fix", share(func(r result) bool { return r.isShown }))
	row("Names its files among the first ten", share(func(r result) bool { return r.rank > 0 && r.rank <= 10 }))
	row("Names them among the first three", share(func(r result) bool { return r.rank > 0 && r.rank <= 3 }))
	row("Tokens, median", medianTokens)
	return nil
}

func share(counts func(result) bool) func([]result) string {
	return func(results []result) string {
		count := 0
		for _, r := range results {
			if counts(r) {
				count++
			}
		}
		return fmt.Sprintf("%d of %d (%.0f%%)", count, len(results), 100*float64(count)/float64(len(results)))
	}
}

func medianTokens(results []result) string {
	sorted := slices.SortedFunc(slices.Values(results), func(a, b result) int { return a.tokens - b.tokens })
	return fmt.Sprint((sorted[(len(sorted)-1)/2].tokens + sorted[len(sorted)/2].tokens) / 2)
}

func (f fix) replay(peer *aiderProcess) (ours, theirs result, err error) {
	output, err := f.failure()
	if err != nil {
		return ours, theirs, err
	}
	prompt, err := f.firstPrompt()
	if err != nil {
		return ours, theirs, err
	}
	if err := os.WriteFile(f.workDir()+".prompt", []byte(prompt), 0o600); err != nil {
		return ours, theirs, err
	}
	listing, err := git(f.workDir(), "ls-files", "-z")
	if err != nil {
		return ours, theirs, err
	}
	files := strings.Split(strings.TrimSuffix(listing, "\x00"), "\x00")
	answer, err := peer.ask(aiderQuestion{Root: f.workDir(), Files: files, Message: f.check() + "\n" + output, Prompt: prompt})
	if err != nil {
		return ours, theirs, err
	}
	ours = result{rank: f.rankOfLast(namedIn(prompt, files)), tokens: answer.PromptTokens}
	theirs = result{rank: f.rankOfLast(answer.Ranked), tokens: answer.MapTokens}
	if ours.isShown, err = f.isShownIn(prompt); err != nil {
		return ours, theirs, err
	}
	theirs.isShown, err = f.isShownIn(answer.Map)
	return ours, theirs, err
}

// failure checks out the fix's parent, and returns what the fix's tests print there. They run once for each work folder.
func (f fix) failure() (string, error) {
	if output, err := os.ReadFile(f.outputFile()); err == nil {
		return string(output), f.checkOut(f.commit + "^")
	}
	ok, err := f.canReplay()
	if err != nil {
		return "", err
	}
	if !ok {
		return "", fmt.Errorf("`%s` must pass with the fix and fail without it: see that the test runner is on PATH", f.check())
	}
	return f.failure()
}

// firstPrompt runs goal-lsp with no FILE, and returns all that its first request tells the model.
func (f fix) firstPrompt() (string, error) {
	model := modeltest.New(func(modeltest.Request) modeltest.Response {
		return modeltest.Response{Text: "BLOCKED: only the prompt is wanted"}
	})
	defer model.Close()
	state, err := os.MkdirTemp("", "goal-locate")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(state)
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, *binary, "run", "--check", f.check())
	cmd.Dir = f.workDir()
	// The user's own keys and settings must not choose another model.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GOAL_") || strings.HasPrefix(entry, "OPENAI_")
	})
	cmd.Env = append(cmd.Env, "OPENAI_BASE_URL="+model.URL, "GOAL_MODEL="+modeltest.Model, "XDG_CONFIG_HOME="+state, "GOAL_DB="+filepath.Join(state, "goal.db"))
	output, err := cmd.CombinedOutput()
	requests := model.Requests()
	if len(requests) == 0 {
		return "", fmt.Errorf("goal-lsp asked no model: %w\n%s", err, output)
	}
	return requests[0].System + "\n" + requests[0].User, nil
}
