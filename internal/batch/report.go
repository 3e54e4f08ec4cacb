// Package batch holds what many runs on one snapshot need in order to work side by side: one budget, one execution of
// a shared command for many candidates, and a way to find the results that do not hold together. The runner drives them.
package batch

import (
	"time"

	"goal-lsp/agent"
)

// A Report is what became of each file of a batch.
type Report struct {
	// Run is the batch's own number in the ledger. It is 0 if there was nothing to work on.
	Run     int64       `json:"run"`
	Files   []File      `json:"files"`
	Summary Summary     `json:"summary"`
	Usage   agent.Usage `json:"usage"`
	// Stopped says why the batch ended early, and Problem names that cause as a run's report does.
	Stopped    string    `json:"stopped,omitempty"`
	Problem    string    `json:"problem,omitempty"`
	Warnings   []string  `json:"warnings"`
	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`
}

// A Summary counts the entries of [Report.Files].
type Summary struct {
	Fixed int `json:"fixed"`
	Left  int `json:"left"`
}

// A File is one piece of a batch's work.
type File struct {
	// File is empty for a failure that all of a command's files share.
	File string `json:"file"`
	// Run is 0, and Outcome is [Skipped], if no run was made.
	Run     int64         `json:"run"`
	Outcome agent.Outcome `json:"outcome"`
	Fixed   bool          `json:"fixed"`
	// Criteria lists those that were unmet at the start, and Findings counts what they found.
	Criteria []string `json:"criteria"`
	Findings int      `json:"findings"`
	// By says who made the result.
	By Author `json:"by,omitempty"`
	// Left says why it is not fixed, and Reason gives the particulars.
	Left   Cause  `json:"left,omitempty"`
	Reason string `json:"reason,omitempty"`
	// EndedMS is how long after the batch's start the work on it ended.
	EndedMS int64 `json:"ended_ms"`
}

// Skipped is the outcome of a file for which no run was made.
const Skipped agent.Outcome = "skipped"

// Name is the file's path or, for a failure with no file, its criterion.
func (f File) Name() string {
	if f.File == "" && len(f.Criteria) > 0 {
		return f.Criteria[0]
	}
	return f.File
}

// An Author is what made a result.
type Author string

// The authors. A coding agent counts as a model.
const (
	ByFixer   Author = "fixer"
	ByModel   Author = "model"
	ByEarlier Author = "earlier"
)

// A Cause is one reason for which files are left.
type Cause string

// The causes.
const (
	NotMet       Cause = "not_met"
	Blocked      Cause = "blocked"
	Flagged      Cause = "flagged"
	NotTogether  Cause = "not_together"
	Conflict     Cause = "conflict"
	Fault        Cause = "fault"
	FailedBefore Cause = "failed_before"
	OverBudget   Cause = "total_budget"
	Stopped      Cause = "stopped"
	OverLimit    Cause = "limit"
)

var causes = []struct {
	Cause
	title string
}{
	{NotMet, "No attempt met the objective"},
	{Blocked, "Blocked"},
	{Flagged, "Met, but it needs a closer look"},
	{NotTogether, "Met alone, but worse in the whole project"},
	{Conflict, "Changes the same lines as another result"},
	{Fault, "Could not be worked on"},
	{FailedBefore, "Failed before, and has not changed"},
	{OverBudget, "The total budget ran out"},
	{Stopped, "Stopped before it was done"},
	{OverLimit, "Past the limit"},
}

// A Group is the files that are left for one cause.
type Group struct {
	Cause Cause  `json:"cause"`
	Title string `json:"title"`
	Files []File `json:"files"`
}

// Groups lists what is left, with the causes that most need the user first.
func (r Report) Groups() []Group {
	groups := []Group{}
	for _, c := range causes {
		group := Group{Cause: c.Cause, Title: c.title}
		for _, f := range r.Files {
			if f.Left == c.Cause {
				group.Files = append(group.Files, f)
			}
		}
		if len(group.Files) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// A Plan is what a batch is about to do.
type Plan struct {
	// Files counts those that it will work on, and Findings what they hold. Reused of them have a result from an earlier batch.
	Files    int `json:"files"`
	Findings int `json:"findings"`
	Reused   int `json:"reused"`
	// FailedBefore and OverLimit count the files that it leaves alone.
	FailedBefore int `json:"failed_before"`
	OverLimit    int `json:"over_limit"`
	// Calls and Tokens are the most that it may spend. TimeMS is 0 unless the user has set a total.
	Calls  int   `json:"calls"`
	Tokens int   `json:"tokens"`
	TimeMS int64 `json:"time_ms,omitempty"`
}

// Progress is where a live batch stands.
type Progress struct {
	// Stage is one of the stages below.
	Stage string `json:"stage"`
	// Done of the Total files have ended, and Met of those have a result.
	Done  int         `json:"done"`
	Met   int         `json:"met"`
	Total int         `json:"total"`
	Usage agent.Usage `json:"usage"`
	// ToGoMS estimates the time that the other files will take. It is 0 until that can be told.
	ToGoMS int64 `json:"to_go_ms"`
	// Slowed means that the provider has asked for fewer calls.
	Slowed bool `json:"slowed,omitempty"`
	// Live lists the runs that are under way, by file.
	Live []Live `json:"live"`
}

// The stages of a batch.
const (
	Starting  = "running the shared commands"
	Fixing    = "fixing"
	Combining = "checking the results together"
	Mending   = "retrying the results at fault"
)

// Live is one run that is under way.
type Live struct {
	File     string         `json:"file"`
	Progress agent.Progress `json:"progress"`
}
