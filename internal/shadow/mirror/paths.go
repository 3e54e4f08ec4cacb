package mirror

import "path/filepath"

// Within returns the slash path of name relative to dir, if name is dir or lies below it.
func Within(dir, name string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, name)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	return filepath.ToSlash(rel), true
}

// Resolve follows the links in as much of a path as exists.
func Resolve(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	name = filepath.Clean(name)
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(Resolve(parent), filepath.Base(name))
	}
	return name
}
