package survey

import (
	"cmp"
	"slices"

	"goal-lsp/agent"
	"goal-lsp/objectives"
)

// Withheld is why a file was kept from the judge.
const Withheld = "not judged: it looks like it holds a secret, so it is never sent to a model"

// A Report is the outcome of a survey.
type Report struct {
	// Files are those that an objective applies to, sorted.
	Files []File
	// Objectives are those that apply to any of them.
	Objectives []objectives.Objective
	// Since is the request's ref, and Base the commit that it led to.
	Since, Base string
	// Staged means that the index was evaluated.
	Staged bool

	Mistakes objectives.Mistakes
	// ObjectiveWarnings name the objectives that can hardly mean what was typed, and the files that are not read as one.
	ObjectiveWarnings objectives.Mistakes
	// Faults say what could not work. The criteria that depended on it are unknown.
	Faults   []string
	Warnings []string
	// Doubts are those of the warnings that say that a command checks less than at the base. Each starts with its criterion's id.
	Doubts []string
	// Escaped lists the real files that changed while an unconfined command ran.
	Escaped []string
	// Elsewhere holds the path of each objective whose first file is in another shard.
	Elsewhere map[string]bool
}

// A File is one file's verdicts.
type File struct {
	Path     string   `json:"file"`
	Criteria []Result `json:"criteria"`
	// Deleted marks a file that the change removed. Its criteria are the shared commands that ran on that account.
	Deleted bool `json:"deleted,omitempty"`
	// Skipped says why the file was not searched, or not judged. Its commands still ran.
	Skipped string `json:"skipped,omitempty"`
}

// A Result is a verdict, and what it means for the check. Against a base, its findings are only the new ones.
type Result struct {
	objectives.Result
	// Fails marks a criterion that keeps its objective from being met, and is not old.
	Fails bool `json:"fails"`
	// Old marks an unmet criterion that is no worse than at the base.
	Old bool `json:"old,omitempty"`
	// OldFindings counts those that the base had too. A shared command's are all counted on its first file.
	OldFindings int `json:"old_findings,omitempty"`
	// Hidden marks a criterion of which no model may learn more than its verdict.
	Hidden bool `json:"-"`

	// told marks a shared command's failure that another file's result gives in full.
	told bool
	// unrun marks a criterion that was never put to the test. If it is unknown, a fault says why.
	unrun bool
}

func (r Result) isNew() bool {
	return !r.Old && (r.Verdict == objectives.Unmet || r.Verdict == objectives.Unknown)
}

// Undecided reports whether a command could not be run, or the judge could not tell.
func (r Result) Undecided() bool {
	return r.Verdict == objectives.Unknown && (r.unrun || r.Kind.IsJudged())
}

func (s *survey) conclude() Report {
	report := s.report
	report.Staged = s.Staged
	if s.base != nil {
		report.Since, report.Base = s.Since, s.base.commit
	}
	report.Files = make([]File, len(s.targets))
	for i, t := range s.targets {
		report.Files[i] = t.conclude()
	}
	return report
}

func (t *target) conclude() File {
	file := File{Path: t.path, Deleted: t.deleted, Skipped: t.skipped}
	if t.withheld {
		file.Skipped = Withheld
	}
	// A failing command sinks an objective on its own. The other criteria are weighed without it, as met_when says.
	var weighed []objectives.Result
	for i := range t.cells {
		c := &t.cells[i]
		c.ID, c.Kind, c.Optional, c.Hidden = c.criterion.ID, c.criterion.Kind, c.criterion.Optional, c.criterion.Hidden
		if c.Findings == nil {
			c.Findings = []objectives.Finding{}
		}
		r := c.Result.Result
		if c.Kind.IsCommand() && r.Verdict != objectives.Met {
			r.Verdict = objectives.Skipped
		}
		weighed = append(weighed, r)
	}
	for _, c := range t.cells {
		c.Fails = c.isNew() && !c.Optional && (c.Kind.IsCommand() || !agent.Met(*c.objective, weighed))
		file.Criteria = append(file.Criteria, c.Result)
	}
	return file
}

// A Problem is one thing to mend.
type Problem struct {
	File string
	// Line counts from 1; 0 means the file as a whole.
	Line        int
	ID, Message string
	// Output is what a command printed, when no finding could be read from it.
	Output string
	// Fails is false for a criterion that is not required.
	Fails bool
	// Key tells the problem from others of its criterion in the file, and holds no line number. It may be empty.
	Key string
	// Hidden and Undecided are as for the criterion's result.
	Hidden, Undecided bool
}

// Problems lists, by file and line, what fails the check and what is unmet but optional. A shared command's failure
// is listed once, and what a fault left undecided not at all.
func (r Report) Problems() []Problem {
	var all []Problem
	for _, file := range r.Files {
		for _, c := range file.Criteria {
			if !c.isNew() || c.told || c.unrun || !c.Fails && !c.Optional {
				continue
			}
			whole := Problem{File: file.Path, ID: c.ID, Message: cmp.Or(c.Reason, string(c.Verdict)), Fails: c.Fails, Hidden: c.Hidden, Undecided: c.Undecided()}
			// Survivors do not say what share was caught, or what was wanted.
			isShare := c.Kind == objectives.Catches && c.Value != nil
			if len(c.Findings) == 0 || c.TimedOut || isShare || c.Verdict == objectives.Unknown && c.Kind.IsCommand() {
				if c.Kind.IsCommand() && c.Value == nil {
					whole.Output = c.Output
				}
				all = append(all, whole)
			}
			for _, f := range c.Findings {
				p := whole
				p.File, p.Line, p.Message, p.Key, p.Output = cmp.Or(f.File, file.Path), f.Line, cmp.Or(f.Message, whole.Message), f.Key, ""
				all = append(all, p)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Problem) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return all
}

// A Summary counts a report.
type Summary struct {
	Files   int `json:"files"`
	Failing int `json:"failing_files"`
	Skipped int `json:"skipped_files"`
	// SkippedCriteria counts criteria, on files that were not skipped, that were left out.
	SkippedCriteria int `json:"skipped_criteria"`
	OldFindings     int `json:"old_findings"`
	// Judged counts the criteria that are met on a model's word alone, and Blind those whose command ran no test.
	Judged int `json:"judged"`
	Blind  int `json:"blind"`
}

// Summary counts the report.
func (r Report) Summary() Summary {
	sum := Summary{Files: len(r.Files)}
	for _, file := range r.Files {
		if slices.ContainsFunc(file.Criteria, func(c Result) bool { return c.Fails }) {
			sum.Failing++
		}
		if file.Skipped != "" {
			sum.Skipped++
		}
		for _, c := range file.Criteria {
			sum.OldFindings += c.OldFindings
			switch {
			case c.Verdict == objectives.Skipped && file.Skipped == "":
				sum.SkippedCriteria++
			case c.Verdict == objectives.Met && c.Kind.IsJudged():
				sum.Judged++
			case c.Blind:
				sum.Blind++
			}
		}
	}
	return sum
}
