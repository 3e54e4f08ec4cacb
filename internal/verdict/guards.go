package verdict

import (
	"slices"

	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// A Guard is the objectives that one file of a change is held to.
type Guard struct {
	// File is where they are checked before the change, and Later where after it. The two differ if the file moves.
	File, Later string
	Objectives  []objectives.Objective
	// IsNew means that the change adds File, which then has to meet them.
	IsNew bool
}

// Guards lists the guards of the edited files. Objectives follow a file that moves, so that it neither escapes them nor
// answers for what it already held. Those that only its new path has take it for a new file.
func Guards(edits []tree.Edit, objectivesOf func(file string) ([]objectives.Objective, error)) ([]Guard, error) {
	var all []Guard
	moves, followed := tree.Moves(edits), map[string][]objectives.Objective{}
	for _, edit := range edits {
		objs, err := objectivesOf(edit.File)
		if err != nil {
			return nil, err
		}
		guard := Guard{File: edit.File, Later: edit.File, Objectives: objs, IsNew: edit.Before.Deleted}
		if to := moves[edit.File]; to != "" {
			guard.Later, followed[to] = to, objs
		}
		all = append(all, guard)
	}
	for i, guard := range all {
		all[i].Objectives = slices.DeleteFunc(slices.Clone(guard.Objectives), func(o objectives.Objective) bool {
			return o.Path != "" && slices.ContainsFunc(followed[guard.File], func(old objectives.Objective) bool { return old.Path == o.Path })
		})
	}
	return all, nil
}

// Check checks the change by the guard's objectives. What a file met before, the change's new tests cannot meet for it.
func (g Guard) Check(change tree.Change, newTests []string, check func(tree.Change) ([]objectives.Result, error)) (results []objectives.Result, doubts []string, err error) {
	if g.IsNew {
		newTests = nil
	}
	return CheckBothWays(g.Objectives, change, newTests, check)
}
