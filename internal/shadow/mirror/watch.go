package mirror

import (
	"context"
	"slices"
)

// WatchProject returns a function that lists, sorted, the project's own files that were changed, added or removed since.
func (m *Mirror) WatchProject(ctx context.Context) (changes func() ([]string, error), err error) {
	whole := m.config
	whole.Holds = nil
	before, err := whole.scanProject(ctx, len(m.real))
	return func() ([]string, error) {
		now, err := whole.scanProject(ctx, len(before))
		if err != nil {
			return nil, err
		}
		var changed []string
		for rel, e := range now {
			if !e.Mode.IsDir() && e.stat != before[rel].stat {
				changed = append(changed, rel)
			}
		}
		for rel, e := range before {
			if after, ok := now[rel]; !e.Mode.IsDir() && (!ok || after.Mode.IsDir()) {
				changed = append(changed, rel)
			}
		}
		slices.Sort(changed)
		return changed, nil
	}, err
}
