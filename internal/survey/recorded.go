package survey

import (
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// Recorded is a state of the working tree that stands in for the base commit. The objectives are read from it too.
type Recorded struct {
	workspace.Difference
	// Personal maps files to their personal objectives. If such a file has changed, nothing about its objective is old.
	Personal map[string]objectives.Objective
	// Thorough runs a command that passes at the base too, since the change may have narrowed what it checks.
	Thorough bool
}

// withPersonal adds the file's personal objective, if it has one, to a folder's.
func (s *survey) withPersonal(file string, inScope []objectives.Objective) []objectives.Objective {
	if s.Recorded != nil {
		if o, has := s.Recorded.Personal[file]; has {
			return append([]objectives.Objective{o}, inScope...)
		}
	}
	return inScope
}

func isPersonal(o *objectives.Objective) bool { return o.Path == "" }
