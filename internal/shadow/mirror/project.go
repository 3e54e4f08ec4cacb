package mirror

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// scanProject lists what belongs in the copy. It does not ask git: checks need ignored files
// too, and a linked node_modules or .venv would lead them back to the real tree.
func (c Config) scanProject(ctx context.Context, expected int) (listing, error) {
	for _, glob := range c.Exclude {
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("%q is not a valid glob; correct it in the setting checks.exclude", glob)
		}
	}
	return scan(ctx, c.Root, expected, c.chooser())
}

func (c Config) chooser() func(rel string, e entry) choice {
	cache, _ := Within(c.Root, c.Cache)
	return func(rel string, e entry) choice {
		name := path.Base(rel)
		switch {
		case name == ".git", rel == cache, e.Mode&fs.ModeIrregular != 0, c.excludes(rel, name), c.Holds != nil && !c.Holds(rel):
			return omit
		case isCache(e) && (!c.Mounted || isBytecode(e) || !isSetUp(e.path)):
			return omit
		case e.isLink() && name == "target" && isTagged(e.path):
			return omit // sharing cargo's output would make the user's next build run the candidate
		}
		return enter
	}
}

func (c Config) excludes(rel, name string) bool {
	return slices.ContainsFunc(c.Exclude, func(glob string) bool {
		glob = strings.TrimSuffix(glob, "/")
		if !strings.Contains(glob, "/") {
			return doublestar.MatchUnvalidated(glob, name)
		}
		return doublestar.MatchUnvalidated(strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/"), rel)
	})
}

// isCache reports whether e is a folder of build output, of which the project and the copy each keep their own.
func isCache(e entry) bool {
	return e.Mode.IsDir() && (isBytecode(e) || isTagged(e.path))
}

func isBytecode(e entry) bool { return strings.HasSuffix(e.path, "/__pycache__") }

// isSetUp reports whether a tagged folder holds what a check cannot make again: Meson's configuration, or the
// environments that tox downloaded. These name their own absolute path, so a copy works only where it is mounted there.
func isSetUp(dir string) bool {
	entries, _ := fs.Glob(os.DirFS(dir), "*/pyvenv.cfg")
	return exists(dir+"/meson-private") || len(entries) > 0 && !exists(dir+"/.rustc_info.json")
}

func exists(name string) bool {
	_, err := lstat(name)
	return err == nil
}

// holdsTestResults reports whether a cache is pytest's, whose list of failures decides what --lf and --sw run.
func holdsTestResults(cache entry) bool { return !isBytecode(cache) && exists(cache.path+"/v/cache") }

// toxResults are the same lists under tox, which puts them inside a cache that is worth keeping.
var toxResults = Globs{{pattern: ".tox/*/.pytest_cache/v/cache/*", prefix: ".tox"}}

// isTagged reports whether a folder calls itself a cache. Virtual environments do too, and are none.
func isTagged(dir string) bool { return exists(dir+"/CACHEDIR.TAG") && !exists(dir+"/pyvenv.cfg") }

// isMarker reports whether a file of that name has a say in [isTagged].
func isMarker(name string) bool { return name == "CACHEDIR.TAG" || name == "pyvenv.cfg" }

func (c Config) checkSize(files listing) error {
	var total int64
	for _, e := range files {
		if e.Mode.IsRegular() {
			total += e.Size
		}
	}
	if total <= c.MaxBytes {
		return nil
	}
	sizes := map[string]int64{}
	for rel, e := range files {
		if e.Mode.IsRegular() {
			top, _, _ := strings.Cut(rel, "/")
			sizes[top] += e.Size
		}
	}
	biggest := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b))
	})
	biggest = biggest[:min(3, len(biggest))]
	for i, name := range biggest {
		biggest[i] = fmt.Sprintf("%s (%s)", name, byteSize(sizes[name]))
	}
	return fmt.Errorf("%s holds %s, more than the %s that is copied for checks; the biggest parts are %s: list what checks do not need in the setting checks.exclude",
		c.Root, byteSize(total), byteSize(c.MaxBytes), strings.Join(biggest, ", "))
}

func byteSize(n int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if scale := int64(1) << (30 - 10*i); n >= scale {
			return fmt.Sprintf("%.1f %s", float64(n)/float64(scale), unit)
		}
	}
	return fmt.Sprintf("%d B", n)
}

// linkTarget says where the copy of a link points: into the copy if the link points into the
// project, and otherwise to the same place.
func (c Config) linkTarget(link string) (string, error) {
	written, err := os.Readlink(link)
	if err != nil {
		return "", err
	}
	dir, target := filepath.Dir(link), written
	if !filepath.IsAbs(written) {
		// Not filepath.Join: ".." after a link must not be cancelled against it.
		target = dir + string(filepath.Separator) + written
	}
	parent, name := filepath.Split(target)
	target = filepath.Join(Resolve(parent), name)
	if _, inside := Within(c.Root, target); inside {
		return filepath.Rel(dir, target)
	}
	if _, inside := Within(c.Root, Resolve(target)); inside { // it comes back through another link
		return filepath.Rel(dir, Resolve(target))
	}
	return target, nil
}
