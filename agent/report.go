package agent

import (
	"fmt"
	"time"

	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// An Outcome says how a run ended.
type Outcome string

// The outcomes. Running is a live run's; Interrupted is given afterwards to a run whose process died.
const (
	Running     Outcome = "running"
	Achieved    Outcome = "met"
	Blocked     Outcome = "blocked"
	Exhausted   Outcome = "exhausted"
	Stalled     Outcome = "stalled"
	Cancelled   Outcome = "cancelled"
	Failed      Outcome = "failed"
	Interrupted Outcome = "interrupted"
)

// A Decision is the ratchet's word on a candidate.
type Decision string

// The decisions.
const (
	Kept      Decision = "kept"
	Discarded Decision = "discarded"
)

// A Report is the story of one run.
type Report struct {
	Run     int64   `json:"run"`
	File    string  `json:"file"`
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason"`
	// Files lists what the shown iteration changes. In a run with no file of its own, File is the first of them.
	Files []FileChange `json:"files"`
	// Needs lists the files outside its scope that a run which is not met was blocked by, or tried to change.
	Needs []string `json:"needs,omitempty"`
	// Best is the iteration that holds the best text.
	Best int `json:"best"`
	// Last is the final candidate of a `keep: last` run, which is shown whether or not it was kept.
	Last int `json:"last,omitempty"`
	// Afresh is the best iteration's.
	Afresh []string `json:"afresh,omitempty"`
	// Proven means that the run is met, that a check fails without the change and passes with it, that a command which
	// reads the file passes, and that nothing is flagged. A run that changed nothing needs only that command.
	Proven bool `json:"proven"`
	// Basis says in words what a command proved and what a model only judged.
	Basis string `json:"basis"`
	// Start and Criteria are the verdicts on iteration 0 and on the best text.
	Start      []objectives.Result `json:"start"`
	Criteria   []objectives.Result `json:"criteria"`
	Iterations []Iteration         `json:"iterations"`
	Usage      Usage               `json:"usage"`
	StartedAt  time.Time           `json:"started_at"`
	DurationMS int64               `json:"duration_ms"`
	Warnings   []string            `json:"warnings"`
	// Problem names a cause of failure that a client can help with: "no_model", "bad_key", "unreachable",
	// "unavailable" or "timeout"; and of a coding agent, "no_agent", "logged_out" or "out_of_quota".
	Problem string `json:"problem,omitempty"`
	// IsBatch marks a run that only gathers the results of many others.
	IsBatch bool `json:"batch,omitempty"`
	// Strength is nil unless faults were planted in the change after the run.
	Strength *Strength `json:"strength,omitempty"`
}

// Strength says how many of the faults that were planted on a change's lines its tests caught. It changes no outcome.
type Strength struct {
	Tried     int                  `json:"tried"`
	Caught    int                  `json:"caught"`
	Survivors []objectives.Finding `json:"survivors"`
	// Note says why no faults were tried, or not all.
	Note string `json:"note,omitempty"`
}

// A FileChange names a file that a candidate changes.
type FileChange struct {
	File string `json:"file"`
	// Change is "added", "modified" or "deleted".
	Change string `json:"change"`
}

// NewReport is the report of a run that has done nothing yet.
func NewReport(file string) Report {
	return Report{
		File: file, Files: []FileChange{}, Outcome: Running, StartedAt: time.Now().UTC().Truncate(time.Second),
		Start: []objectives.Result{}, Criteria: []objectives.Result{}, Iterations: []Iteration{}, Warnings: []string{},
	}
}

// Shown is the iteration to put before the user: the last of a `keep: last` run, otherwise the best.
func (r Report) Shown() int { return max(r.Best, r.Last) }

// An Iteration is one candidate and what became of it. Iteration 0 is the starting text.
type Iteration struct {
	N int `json:"n"`
	// From is the iteration whose text this one changed.
	From     int                 `json:"from"`
	Decision Decision            `json:"decision"`
	Reason   string              `json:"reason"`
	Review   string              `json:"review"`
	Criteria []objectives.Result `json:"criteria"`
	// Flags point out what deserves a second look, such as a large deletion. Each withholds proof.
	Flags []string `json:"flags"`
	// Fixer marks the free iteration that the objectives' fixers made with no model.
	Fixer bool `json:"fixer,omitempty"`
	// Escalated marks an iteration by the generator that took over from the first.
	Escalated bool `json:"escalated,omitempty"`
	// Afresh names the functions that were written from their description alone, by this iteration or one that it builds on.
	Afresh []string `json:"afresh,omitempty"`
	// Reset marks a free iteration that went back to the user's text, because the objective changed.
	Reset bool `json:"reset,omitempty"`
	// Text is nil when the reply held no candidate.
	Text *string `json:"-"`
	// Others is what the candidate makes of other files. If there are any, Files lists all that it changes.
	Others tree.Change  `json:"-"`
	Files  []FileChange `json:"files,omitempty"`
}

// Generated reports whether the iteration is a model's, and so counts against the budget.
func (it Iteration) Generated() bool { return it.N > 0 && !it.Fixer && !it.Reset }

// Usage is what a run spent. Calls include retries.
type Usage struct {
	Calls            int `json:"calls"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

// Tokens is the sum of prompt and completion tokens.
func (u Usage) Tokens() int { return u.PromptTokens + u.CompletionTokens }

// Progress is where a live run stands.
type Progress struct {
	// Iteration counts generations, up to Iterations.
	Iteration  int    `json:"iteration"`
	Iterations int    `json:"iterations"`
	Stage      string `json:"stage"`
	Met        int    `json:"met"`
	Total      int    `json:"total"`
	// Tally says in words where the best text stands. It may be empty.
	Tally string `json:"tally,omitempty"`
	// Tokens is about how much of the model's current reply has arrived, reasoning included.
	Tokens int `json:"tokens,omitempty"`
	// Waiting means that the model has sent nothing for a few seconds.
	Waiting bool `json:"waiting,omitempty"`
	// Activity is what a coding agent is doing, in one short line such as "editing calc.py".
	Activity string `json:"activity,omitempty"`
}

func (p Progress) String() string {
	stage := fmt.Sprintf("%d/%d %s", p.Iteration, p.Iterations, p.Stage)
	if p.Activity != "" {
		stage += " · " + p.Activity
	}
	if p.Tokens > 0 {
		stage += " · " + count(p.Tokens, "token")
	}
	if p.Waiting {
		stage += " · waiting for the model"
	}
	if p.Tally != "" {
		return stage + " · " + p.Tally
	}
	if p.Total == 0 {
		return stage
	}
	return fmt.Sprintf("%s · %d of %d met", stage, p.Met, p.Total)
}
