package shadow

import (
	"context"

	"goal-lsp/internal/tree"
)

// Run runs cmd in a fresh state of the mirror, with overlay (root-relative slash path to content)
// laid over it. An error means that the command could not run, or that ctx ended.
func (s *Shadow) Run(ctx context.Context, overlay map[string]string, cmd Command) (Outcome, error) {
	base := tree.Change{}
	for _, name := range cmd.Absent {
		base[name] = tree.File{Deleted: true}
	}
	for name, text := range overlay {
		base[name] = tree.File{Content: text}
	}
	held := s.Hold(base)
	defer held.Close()
	return held.Run(ctx, nil, cmd)
}
