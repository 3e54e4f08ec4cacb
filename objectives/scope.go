package objectives

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"goal-lsp/internal/text"
)

// Dir is the folder that holds the objective's .goals, relative to the root: "." for the root and for a personal
// objective. Globs, commands and schema paths are relative to it.
func (o Objective) Dir() string { return path.Dir(path.Dir(o.Path)) }

// Matches reports whether the objective applies to a file, given relative to the root. Only a glob that names
// .goals matches the files in it, since a forbidden pattern would otherwise be found in its own definition.
func (o Objective) Matches(file string) bool {
	if o.Path == "" {
		return true
	}
	file = relative(o.Dir(), file)
	if strings.HasPrefix(file, "../") {
		return false
	}
	isDefinition := path.Base(path.Dir(file)) == goalsFolder
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(anchor(glob), file) }
	selects := func(glob string) bool { return matches(glob) && (!isDefinition || strings.Contains(glob, goalsFolder)) }
	selected := len(o.Files) == 0 && !isDefinition || slices.ContainsFunc(o.Files, selects)
	return selected && !slices.ContainsFunc(o.Exclude, matches)
}

// Edits reports whether the objective's edit key covers a file, given relative to the root. A glob that matches a
// folder covers all that is in it.
func (o Objective) Edits(file string) bool {
	file = relative(o.Dir(), file)
	return !strings.HasPrefix(file, "../") && slices.ContainsFunc(o.Edit, func(glob string) bool {
		return doublestar.MatchUnvalidated(anchor(glob), file) || doublestar.MatchUnvalidated(path.Join(anchor(glob), "**", "*"), file)
	})
}

// ContextFiles lists the files of fsys, the root, that the objective's context names for a file: entry by entry,
// sorted within each. An entry that is the path of a file means that file alone.
func (o Objective) ContextFiles(fsys fs.FS, file string) []string {
	var asPath, asGlob []string
	for name, value := range Variables(o.Dir(), file) {
		asPath = append(asPath, "$"+name, value, "${"+name+"}", value)
		asGlob = append(asGlob, "$"+name, text.EscapeGlob(value), "${"+name+"}", text.EscapeGlob(value))
	}
	var files []string
	for _, entry := range o.Context {
		exact := path.Join(o.Dir(), strings.NewReplacer(asPath...).Replace(entry))
		glob := strings.NewReplacer(asGlob...).Replace(entry)
		if info, err := fs.Stat(fsys, exact); err == nil && info.IsDir() {
			glob += "/"
		} else if err == nil {
			files = append(files, exact)
			continue
		}
		// The only error is a bad pattern, which Parse refuses.
		found, _ := doublestar.Glob(fsys, path.Join(text.EscapeGlob(o.Dir()), anchor(glob)), doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		slices.Sort(found)
		files = append(files, found...)
	}
	return files
}

// Commands lists every shell command of the objective: the fixers, then those of the criteria.
func (o Objective) Commands() []string {
	commands := slices.Clone(o.Fix)
	for _, c := range o.Criteria {
		if c.Kind.IsCommand() {
			commands = append(commands, c.Text)
		}
	}
	return commands
}

// Shared turns a personal objective into a team objective of the root, for exactly that file and all of its lines.
// It does not validate the name; [Parse] does, given the result's Path and YAML.
func (o Objective) Shared(name, file string) Objective {
	o.Name, o.Path = name, goalsFolder+"/"+name+".yaml"
	o.Files, o.Exclude, o.Lines = []string{"./" + text.EscapeGlob(file)}, nil, Lines{}
	o.Criteria = slices.Clone(o.Criteria)
	for i, c := range o.Criteria {
		o.Criteria[i].ID = name + "/" + c.shortID()
	}
	return o
}

// Variables gives GOAL_FILE, GOAL_DIR and GOAL_STEM for a file as seen from dir. Both are relative to the root.
func Variables(dir, file string) map[string]string {
	// The leading ./ keeps a name from being read as a flag, or by go as an import path.
	local := "./" + relative(dir, file)
	folder, base := path.Split(local)
	stem := strings.TrimSuffix(base, path.Ext(base))
	if stem == "" {
		stem = base
	}
	return map[string]string{"GOAL_FILE": local, "GOAL_DIR": strings.TrimSuffix(folder, "/"), "GOAL_STEM": stem}
}

// relative rewrites a clean, root-relative file as seen from dir.
func relative(dir, file string) string {
	var up strings.Builder
	for dir = path.Clean(dir); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if below, ok := strings.CutPrefix(file, dir+"/"); ok {
			return up.String() + below
		}
		up.WriteString("../")
	}
	return up.String() + file
}
