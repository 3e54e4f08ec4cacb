package workspace

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/text"
)

// A project is a folder of the root from which a language's tools run. Its methods take names relative to it.
type project struct {
	root string
	dir  string
}

// nearest returns the closest folder above the file that holds one of the markers, or else the root.
func (f File) nearest(markers ...string) (p project, found bool) {
	for p = (project{f.Root, path.Dir(f.Path)}); !p.has(markers...); p.dir = path.Dir(p.dir) {
		if p.dir == "." {
			return p, false
		}
	}
	return p, true
}

// has reports whether any of the files exists.
func (p project) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return isFile(rootFS(p.root), path.Join(p.dir, name)) })
}

// entry names the first entry of a folder that matches the pattern, or gives "". A link counts, wherever it points.
func (p project) entry(folder, pattern string) string {
	entries, _ := fs.ReadDir(rootFS(p.root), path.Join(p.dir, folder))
	for _, entry := range entries {
		if matched, _ := path.Match(pattern, entry.Name()); matched {
			return path.Join(folder, entry.Name())
		}
	}
	return ""
}

// read gives "" for a file that is missing or is not text, since neither says anything about the project.
func (p project) read(name string) string {
	content, _ := readText(rootFS(p.root), path.Join(p.dir, name))
	return content
}

// local turns a root-relative file into a name in the project; "" if it lies outside.
func (p project) local(file string) string {
	if name, ok := strings.CutPrefix(file, p.dir+"/"); ok || p.dir == "." {
		return name
	}
	return ""
}

// suggest makes a command of the project run from the root. It gives "" for one that this machine cannot run.
func (p project) suggest(command string) string {
	if command = p.runnable(command); p.dir == "." || command == "" {
		return command
	}
	return "cd " + quote(p.dir) + " && " + command
}

// quote makes a relative path one word of a shell command, and never a flag.
func quote(name string) string {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return text.ShellWord(name)
}
