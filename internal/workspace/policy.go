package workspace

import (
	"maps"
	"path"
	"slices"

	"goal-lsp/internal/scope"
	"goal-lsp/objectives"
)

// A Policy decides which files a model may see, for context, requests and coding agents alike. It is safe for concurrent use.
type Policy struct {
	file   string
	hidden hiddenFiles
	// listed holds the files that the run's context entries match, and spelled those that an entry spells out.
	listed  map[string]bool
	spelled []string
}

// Policy returns the policy of a run on f, whose path is "" if the run has no file. The hidden checks of the other
// objectives count as well as those of the run's own.
func (f File) Policy(project scope.Project, own, others []objectives.Objective, memo *Memo) *Policy {
	p := &Policy{file: f.Path, listed: map[string]bool{}, hidden: hiddenFiles{memo: memo}}
	for _, o := range own {
		for _, entry := range o.Context {
			p.spelled = append(p.spelled, path.Join(o.Dir(), entry))
		}
		for _, file := range memo.contextFiles(f, o) {
			p.listed[file] = true
		}
	}
	for _, o := range slices.Concat(own, others) {
		p.hidden.add(project, o, f.Path)
	}
	return p
}

// Listed returns, in no order, the files that the run's context entries match. They may be shown though git ignores them.
func (p *Policy) Listed() []string {
	return slices.Collect(maps.Keys(p.listed))
}

// Withholds says why a file with these bytes may not be shown, in words that follow its name, or returns "".
// isIgnored means that git ignores the file. For a link, ask about both of its ends.
func (p *Policy) Withholds(file, raw string, isIgnored bool) string {
	switch {
	case inFolder(file, isGitFolder):
		return "belongs to version control"
	case IsSecret(file, raw):
		return "looks like a secret"
	case file == p.file, slices.Contains(p.spelled, file):
		return ""
	case p.hidden.has(file, raw):
		return hiddenReason
	case scope.IsSettings(file) && path.Ext(file) != ".md": // These may hold a hidden command or a token.
		return "holds objectives or settings"
	case p.listed[file]:
		return ""
	case isIgnored:
		return "is ignored by git"
	case inFolder(path.Dir(file), isDependencyFolder):
		return dependencyReason
	}
	return ""
}

const (
	hiddenReason     = "belongs to a hidden check"
	dependencyReason = "is in a folder of dependencies"
)

// Lends reports whether one of the project's own files may be in a coding agent's copy. Dependencies may, so that tools work there.
func (p *Policy) Lends(file, raw string, isIgnored bool) bool {
	why := p.Withholds(file, raw, isIgnored && !p.IsInstalled(file))
	return why == "" || why == dependencyReason
}

// IsInstalled reports whether a path that git ignores may be in that copy too, as part of a folder of dependencies.
// A package's own files are not the user's secrets, whatever their names. Tox installs the project itself, tests and all.
func (p *Policy) IsInstalled(file string) bool {
	isBesidePackages := isDependencyFolder(path.Base(path.Dir(file)))
	return inFolder(file, isDependencyFolder) && path.Base(file) != ".tox" && !p.hidden.names(file) && (!isBesidePackages || !IsSecret(file, ""))
}

// Forbids says why a file that may be shown, or is new, may still not be written, or returns "".
// The bytes are the file's present ones.
func (p *Policy) Forbids(file, raw string, exists bool) string {
	switch {
	case IsSecret(file, raw):
		return "looks like a secret"
	case p.hidden.names(file), exists && p.hidden.has(file, raw):
		return hiddenReason
	}
	return ""
}
