package runner

import (
	"path/filepath"
	"strings"

	"goal-lsp/internal/workspace"
)

// Rename moves what is kept about a file or a folder to its new path. A run on it is stopped first, and leaves its best on offer.
func (r *Runner) Rename(from, to, fallbackRoot string) error {
	root := workspace.Root(filepath.Dir(to), fallbackRoot)
	from, to = resolve(from), resolve(to)
	var moving []*Run
	r.mu.Lock()
	for path, run := range r.live {
		if path == from || strings.HasPrefix(path, from+string(filepath.Separator)) {
			moving = append(moving, run)
		}
	}
	r.mu.Unlock()
	for _, run := range moving {
		run.Stop()
		run.Wait()
	}
	return r.store.Rename(from, to, resolve(root))
}

// resolve follows the links in as much of a path as still exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
