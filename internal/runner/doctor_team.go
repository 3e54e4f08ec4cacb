package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

func (d *doctor) objectives(ctx context.Context) Diagnosis {
	team, err := d.team()
	switch {
	case err != nil:
		return diagnose(Fail, err.Error(), "check that the project's folders can be read")
	case len(team.mistakes) > 0:
		return Diagnosis{Status: Fail, Detail: team.mistakes.Error(), Mend: "correct each mistake; until then no run starts on the files below it"}
	case len(team.objectives) == 0:
		return Diagnosis{Status: OK, Detail: "no team objectives in " + d.root + "; `goal-lsp init` writes a first one"}
	}
	files, err := workspace.Files(ctx, d.root, nil)
	if err != nil {
		return diagnose(Fail, err.Error(), "check that the project's folders can be read")
	}
	for _, o := range team.objectives {
		at := slices.IndexFunc(files, o.Matches)
		if at < 0 {
			return Diagnosis{Status: Warn, Detail: o.Path + " matches no file", Mend: "correct its files and exclude, which start at the folder that holds .goals"}
		}
		if entry := d.idleContext(o); entry != "" {
			return Diagnosis{
				Status: Warn, Detail: fmt.Sprintf("the context %q of %s names no file that a model may see", entry, o.Path),
				Mend: "correct the path, which starts at the folder that holds .goals; secrets and binaries are never shown",
			}
		}
		if err := d.runner.Engine(d.root).Ready(ctx, []objectives.Objective{o}, files[at]); err != nil {
			return diagnose(Warn, err.Error(), "correct the command")
		}
	}
	return Diagnosis{Status: OK, Detail: "valid: " + strings.Join(slices.Compact(slices.Sorted(slices.Values(names(team.objectives)))), ", ")}
}

// idleContext returns a context entry that shows the models nothing, whichever file they work on.
func (d *doctor) idleContext(o objectives.Objective) string {
	for _, entry := range o.Context {
		o.Context = []string{entry}
		shown := workspace.File{Root: d.root, Path: o.Path}.Context([]objectives.Objective{o}, nil, nil, text.MaxBytes)
		if len(shown) == 0 && !strings.Contains(entry, "GOAL_") {
			return entry
		}
	}
	return ""
}

func (d *doctor) trust(context.Context) Diagnosis {
	team, err := d.team()
	if err != nil {
		return unchecked("the objectives cannot be read", "mend the objectives first")
	}
	all := commandsOf(team.objectives)
	switch waiting, err := d.runner.Unapproved(d.root, team.objectives); {
	case err != nil:
		return unchecked("the database cannot be used", "mend the database first")
	case len(waiting) > 0:
		return Diagnosis{
			Status: Warn, Detail: fmt.Sprintf("team commands not approved: %d of %d", len(waiting), len(all)),
			Mend: "read them with `goal-lsp trust --list`, and approve them with `goal-lsp trust`",
		}
	case len(all) == 0:
		return Diagnosis{Status: OK, Detail: "no team commands to approve"}
	}
	return Diagnosis{Status: OK, Detail: "every team command is approved"}
}
