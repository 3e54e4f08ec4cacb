package words

import "strings"

// A Backlog is what is known of some team objectives across a project.
type Backlog struct {
	// Findings are in that many Files. Shared counts those of the commands that fail for all their files at once.
	Findings, Files, Shared int
	// Undecided counts the files on which a check could not tell.
	Undecided int
	// Covers means that there is any file to ask about. Patterns and Judged say that there are such criteria.
	Covers, Patterns, Judged bool
	// AwaitsCommands and AwaitsJudge mean that no check of the whole project has decided such criteria. A batch is not one.
	AwaitsCommands, AwaitsJudge bool
	// Stale means that something has changed since that check, and Blind that a command passed with no test run.
	Stale, Blind bool
}

// And joins all but the counts of findings and files, which two objectives may share.
func (b Backlog) And(other Backlog) Backlog {
	b.Undecided = max(b.Undecided, other.Undecided)
	b.Covers, b.Patterns, b.Judged = b.Covers || other.Covers, b.Patterns || other.Patterns, b.Judged || other.Judged
	b.AwaitsCommands, b.AwaitsJudge = b.AwaitsCommands || other.AwaitsCommands, b.AwaitsJudge || other.AwaitsJudge
	b.Stale, b.Blind = b.Stale || other.Stale, b.Blind || other.Blind
	return b
}

// MayHaveWork is false only where it is known that nothing is left to fix.
func (b Backlog) MayHaveWork() bool {
	return b.Findings+b.Shared+b.Undecided > 0 || b.AwaitsCommands || b.AwaitsJudge || b.Stale
}

// String gives "12 findings in 5 files", "met" or "patterns met; commands wait for a check".
func (b Backlog) String() string {
	var parts []string
	if b.Findings > 0 {
		parts = append(parts, Count(b.Findings, "finding")+" in "+Count(b.Files, "file"))
	}
	if b.Shared > 0 {
		parts = append(parts, Count(b.Shared, "failure")+" in the project as a whole")
	}
	switch doubts := b.doubts(); {
	case len(doubts) > 0 && len(parts) == 0 && b.Patterns:
		return strings.Join(append([]string{"patterns met"}, doubts...), "; ")
	case len(parts)+len(doubts) > 0:
		return strings.Join(append(parts, doubts...), "; ")
	case !b.Covers:
		return "no file is covered"
	case b.Blind:
		return "passes, but a command proves nothing"
	case b.Judged:
		return "met, in a model's view"
	}
	return "met"
}

func (b Backlog) doubts() (all []string) {
	switch {
	case b.AwaitsCommands && b.AwaitsJudge:
		all = append(all, "commands and judged criteria wait for a check")
	case b.AwaitsCommands:
		all = append(all, "commands wait for a check")
	case b.AwaitsJudge:
		all = append(all, "judged criteria wait for a check")
	}
	if b.Undecided > 0 {
		all = append(all, "cannot tell for "+Count(b.Undecided, "file"))
	}
	if b.Stale {
		all = append(all, "changed since the last check")
	}
	return all
}
