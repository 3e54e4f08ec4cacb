package shadow

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/shadow/mirror"
)

// cacheVariable matches GOCACHE, XDG_CACHE_HOME, UV_CACHE_DIR, npm_config_cache, CCACHE_DIR and their like.
var cacheVariable = lazyregexp.New(`(?i)cache(_dir|_home|_folder)?$`)

// homeCaches are the caches that tools keep in the home folder, outside .cache.
var homeCaches = []string{
	".npm", ".bun/install/cache", ".yarn/berry/cache", ".local/share/pnpm/store", ".ccache",
	".m2/repository", ".ivy2/cache", ".nuget/packages", ".pub-cache",
}

// toolCaches returns the folders outside root that build tools need to write, parents first.
func toolCaches(env []string, root string) []string {
	home := lookup(env, "HOME")
	env = append(goSettings(env), env...)
	var caches []string
	add := func(create bool, parts ...string) {
		dir := mirror.Resolve(filepath.Join(parts...))
		if _, inRoot := mirror.Within(root, dir); inRoot || !filepath.IsAbs(dir) || dir == "/" || slices.Contains(scratchFolders, dir) {
			return
		}
		if create {
			_ = os.MkdirAll(dir, 0o700) // the tool would, but its parent will be read-only
		}
		if isFolder(dir) {
			caches = append(caches, dir)
		}
	}
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(value, "/") && cacheVariable.MatchString(name) {
			add(true, value)
		}
	}
	add(isFolder(home), home, ".cache")
	for _, cache := range homeCaches {
		add(false, home, cache)
	}
	goPath, _, _ := strings.Cut(lookup(env, "GOPATH"), ":")
	add(false, cmp.Or(goPath, filepath.Join(home, "go")), "pkg")
	cargo := cmp.Or(lookup(env, "CARGO_HOME"), filepath.Join(home, ".cargo"))
	add(false, cargo, "registry")
	add(false, cargo, "git")
	add(false, cmp.Or(lookup(env, "GRADLE_USER_HOME"), filepath.Join(home, ".gradle")))
	slices.Sort(caches)
	return slices.Compact(caches)
}
