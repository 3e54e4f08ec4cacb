package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A project is one root that a session works in. Its states are the ids of records.
type project struct {
	Root string
	// Base is the state that the agent's changes are measured from. It is "" until one is recorded.
	Base string
	// Rested is the state in which the agent last handed over to the user.
	Rested string
	// Working means that the agent's turn is still going on, so that any change may be its own.
	Working bool
	// Owes means that the agent was let go with something unmet or unchecked. Its changes then stay its own.
	Owes bool

	// A record does not hold these, so they are noted when the agent's turn begins: the active personal objectives by
	// file, the settings files whose hook is on, and the text of git's exclude lists.
	Personal map[string]objectives.Objective
	Hooked   []string
	Excludes string
	// HasUserExcludes is false in an earlier release's session, whose Excludes is the repository's list alone.
	HasUserExcludes bool

	// Questioned holds the subjects of the suspicions that have had their one block.
	Questioned []string
	// Excused holds the states in which the agent was let go with something unmet. It is not blocked in them again.
	Excused []string
	// Verdicts are the latest, so that no state is evaluated twice.
	Verdicts []verdict

	runner   *runner.Runner
	recorder workspace.Recorder
}

// begin handles a session's start, which comes again on resume and compaction, and the user's prompts.
func (p *project) begin(ctx context.Context, m moment) error {
	isFirst := p.Base == ""
	if !isFirst && (m == start || p.Working) {
		return nil
	}
	err := p.noteSurroundings(ctx)
	if p.isIdle() {
		return err
	}
	p.Working = m == prompt
	now, recordErr := p.recorder.Record(ctx)
	base := now
	if recordErr == nil && p.Owes {
		base, recordErr = p.withUsersChanges(ctx, now)
	}
	if recordErr != nil {
		return fmt.Errorf("%s could not be recorded: %w", p.Root, recordErr)
	}
	if !p.Owes {
		p.Questioned, p.Excused, p.Verdicts = nil, nil, nil
	} else if slices.Contains(p.Excused, p.Rested) {
		p.Excused = withNew(p.Excused, now) // What the user did is no reason to block the agent again.
	}
	p.Base, p.Rested = base, now
	return err
}

func (p *project) noteSurroundings(ctx context.Context) (err error) {
	p.Hooked, p.Excludes, p.HasUserExcludes = hooked(p.Root), workspace.Excludes(ctx, p.Root), true
	p.Personal, err = p.runner.ActivePersonal(p.Root)
	return err
}

// unhooked lists the settings files whose hook is no longer on.
func (p *project) unhooked() []string {
	on := hooked(p.Root)
	return slices.DeleteFunc(slices.Clone(p.Hooked), func(file string) bool { return slices.Contains(on, file) })
}

// Watches reports whether a root is a project. A folder with no git and no objectives may be the user's whole home.
func Watches(root string) bool { return exists(root, ".git") || exists(root, ".goals") }

// isIdle reports whether there is nothing to watch.
func (p *project) isIdle() bool {
	return !exists(p.Root) || p.Base == "" && len(p.Personal) == 0 && !Watches(p.Root)
}

// withUsersChanges returns the base with what has changed since the agent rested.
func (p *project) withUsersChanges(ctx context.Context, now string) (string, error) {
	if now == p.Rested {
		return p.Base, nil
	}
	records, err := p.load(p.Base, p.Rested, now)
	if err != nil {
		return "", err
	}
	return p.recorder.Join(ctx, records[0], records[1], records[2])
}

func (p *project) load(ids ...string) (records []*workspace.Record, err error) {
	for _, id := range ids {
		record, err := p.recorder.Load(id)
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// look records the project at a stop, and returns "" if it is idle. With no start on record, the last commit stands in.
func (p *project) look(ctx context.Context) (now string, err error) {
	if p.Base == "" {
		_ = p.noteSurroundings(ctx) // The ledger's fault is told when the verdict cannot be recorded.
	}
	if p.isIdle() {
		return "", nil
	}
	if now, err = p.recorder.Record(ctx); err != nil || p.Base != "" {
		return now, err
	}
	record, err := p.recorder.Load(now)
	if err != nil {
		return "", err
	}
	if p.Base, err = p.recorder.RecordHead(ctx, record); err == nil && p.Base == "" {
		p.Base, p.Rested = now, now
		return "", errors.New("the session's start was not recorded and there is no git, so what the agent changed is unknown; later changes will be checked")
	}
	return now, err
}
