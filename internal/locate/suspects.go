package locate

import (
	"slices"

	"goal-lsp/internal/source"
)

// A Suspect is a function in which the fault may lie.
type Suspect struct {
	Path string
	// Header is the line that holds its name.
	Header int
}

// Suspects lists the functions, outside tests, that the failures lead to nearly as strongly as to any. The likeliest is first.
func Suspects(p Project, c Clues) (all []Suspect) {
	best := 0.0
	for _, b := range follow(p, c).ranked() {
		if b.reach == 0 || b.file.isTest() || b.owner == nil || b.owner.Kind != source.Function {
			continue
		}
		if best = max(best, b.score); b.score < best/2 {
			break
		}
		if s := (Suspect{b.file.path, b.owner.Header}); !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	return all
}
