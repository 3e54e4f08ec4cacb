package objectives

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxAlternatives bounds the product of a glob's {a,b} groups, each combination of which is tried in turn.
const maxAlternatives = 4096

// anchor rewrites a glob of the objective language as one that doublestar matches from the objective's folder.
func anchor(glob string) string {
	switch {
	case !strings.Contains(glob, "/"):
		return "**/" + glob
	case strings.HasSuffix(glob, "/"):
		glob += "**"
	}
	return path.Clean(glob)
}

func (p *parser) fileGlob(f field) string {
	glob := p.words(f)
	if path.IsAbs(glob) || slices.Contains(strings.Split(glob, "/"), "..") {
		p.report(f.value, "%.60q leaves the folder that holds .goals; write the glob relative to that folder", glob)
	}
	p.checkGlob(f, glob)
	return glob
}

func (p *parser) contextGlob(f field) string {
	glob := p.pathInRoot(f)
	p.checkGlob(f, glob)
	return glob
}

func (p *parser) checkGlob(f field, glob string) {
	alternatives := 1
	for _, group := range strings.Split(glob, "{")[1:] {
		alternatives = min(alternatives*(strings.Count(group, ",")+1), maxAlternatives+1)
	}
	switch {
	case !doublestar.ValidatePattern(glob):
		p.report(f.value, `%.60q is not a valid glob; close each [ and {, or put \ before it`, glob)
	case strings.HasPrefix(glob, "!"):
		p.report(f.value, `a glob cannot be negated with !; list files to leave out under "exclude"`)
	case alternatives > maxAlternatives:
		p.report(f.value, "this glob has more than %d alternatives; split it", maxAlternatives)
	}
}

// pathInRoot reads a path that may climb out of the objective's folder, but not out of the root.
func (p *parser) pathInRoot(f field) string {
	name := p.words(f)
	// How far a path may climb from GOAL_DIR depends on the file, so that is checked when it is read.
	variable := f.name == "context" && (strings.HasPrefix(name, "$GOAL_") || strings.HasPrefix(name, "${GOAL_"))
	absolute := path.IsAbs(name) || strings.HasPrefix(name, "~/") || strings.HasPrefix(name, `\\`) || strings.Index(name, ":") == 1
	if absolute || !variable && !fs.ValidPath(path.Join(Objective{Path: p.path}.Dir(), name)) {
		p.report(f.value, "%q path %.60q leaves the root; give a relative path inside the project", f.name, name)
	}
	return name
}
