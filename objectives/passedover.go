package objectives

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// maxOtherFiles bounds the search of one .goals, which may hold a large folder of fixtures.
const maxOtherFiles = 200

var (
	// setAside matches the names of notes, of editors' own files, and of objectives that were put out of use.
	setAside = lazyregexp.New(`(?i)^[.#]|^readme|~$|\.(md|rst|bak|orig|rej|old|tmp|sw[a-p]|disabled|off|example|sample)$`)
	// objectiveKey matches the start of an objective's key in a file that need not parse, TOML included.
	objectiveKey = lazyregexp.New(`(?m)^((criteria|objective) *[:=]|\[\[criteria\]\])`)
)

// Warnings lists, for every .goals from dir up to the root, the [Warnings] of its objectives, and the files that look
// like objectives and are not read. Unlike the mistakes of [Catalog.InScope], they stop nothing.
func (c *Catalog) Warnings(fsys fs.FS, dir string) Mistakes {
	var all Mistakes
	for dir = path.Clean(dir); ; dir = path.Dir(dir) {
		folder := path.Join(dir, goalsFolder)
		entries, _ := readFolder(fsys, folder) // InScope reports a folder that cannot be read.
		var defined []Objective
		for _, entry := range entries {
			if _, ok := objectiveName(entry.Name()); ok {
				d := c.load(fsys, path.Join(folder, entry.Name()), entry)
				all, defined = append(all, d.warnings...), append(defined, d.objective)
			}
		}
		if len(defined) < len(entries) {
			all = append(all, passedOver(fsys, folder, defined)...)
		}
		if dir == path.Dir(dir) {
			return all
		}
	}
}

func passedOver(fsys fs.FS, folder string, defined []Objective) (all Mistakes) {
	room := maxOtherFiles
	// What cannot be listed or read cannot be told from a schema or a script.
	_ = fs.WalkDir(fsys, folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == folder {
			return nil //nolint:nilerr // The walk goes on with the rest.
		}
		name, wellNamed := objectiveName(entry.Name())
		inSubfolder := path.Dir(file) != folder
		switch aside := setAside.MatchString(entry.Name()); {
		case room == 0:
			return fs.SkipAll
		case aside && entry.IsDir():
			return fs.SkipDir
		case aside, entry.IsDir(), wellNamed && !inSubfolder:
			return nil
		}
		room--
		data, _ := readDefinition(fsys, file, entry)
		if !looksLikeObjective(data) || slices.ContainsFunc(defined, func(o Objective) bool { return o.names(entry.Name()) }) {
			return nil
		}
		name, _, _ = strings.Cut(name, ".")
		cause := "only a name that ends in .yaml or .yml, in lower case, is read; make it"
		if inSubfolder {
			cause = "the folders inside .goals are not read; move it to"
		}
		all = append(all, Mistake{file, 1, 1, fmt.Sprintf("this objective is not checked: %s %s/%s.yaml", cause, folder, name)})
		return nil
	})
	return all
}

func looksLikeObjective(data []byte) bool {
	root := new(parser).tree(data)
	for i := 0; root != nil && i < len(root.Content); i += 2 {
		if key := root.Content[i].Value; key == "criteria" || key == "objective" {
			return true
		}
	}
	return objectiveKey.MatchString(string(data))
}

// names reports whether the objective uses a file of that name: as a schema, as context or in a command.
func (o Objective) names(base string) bool { return bytes.Contains(o.YAML(), []byte("/"+base)) }
