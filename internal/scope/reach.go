package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"goal-lsp/objectives"
)

// These marks stand in a word for what has no plain spelling.
const (
	// unknown is a value that only running the command would tell.
	unknown = "\x01"
	// rootMark is the absolute path of the root.
	rootMark = "\x02"
)

// maxCalls bounds the work on scripts that call each other in ever new ways.
const maxCalls = 50_000

// A Reach is what commands use of a project, as far as their text tells. A file in it may be one that does not exist yet.
type Reach struct {
	// Scripts are executed. Data is fed to a script or compared with its output. Config is named as a tool's configuration.
	Scripts, Data, Config []string
	// Suites are the tests that test runners find.
	Suites []Suite
	// folders are those that an interpreter searches for modules.
	folders []string
}

// A follower reads commands, and the scripts that they call, into a Reach.
type follower struct {
	Reach
	project Project
	calls   int
	// seen holds the scripts and targets that were read already.
	seen map[string]bool
}

// Follow reads a command of an objective through shell scripts, package.json and Makefiles.
// The command's GOAL_ variables stand for the file, or for any file if that is "".
func Follow(p Project, o objectives.Objective, command, file string) Reach {
	f := follower{project: p, seen: map[string]bool{}}
	variables := objectives.Variables(o.Dir(), file)
	for name := range variables {
		if file == "" {
			variables[name] = unknown
		}
	}
	f.shell(command, &shell{dir: o.Dir(), variables: variables})
	return f.Reach
}

// isFirstTime reports whether the key is new, and remembers it.
func (f *follower) isFirstTime(key ...string) bool {
	joined := strings.Join(key, "\x00")
	defer func() { f.seen[joined] = true }()
	return !f.seen[joined]
}

// place turns a word into a path from the root, which may hold wildcards and marks.
func (f *follower) place(dir, word string) string {
	if rest, ok := strings.CutPrefix(word, rootMark); ok {
		return path.Join(".", rest)
	}
	if strings.HasPrefix(word, unknown) {
		return word
	}
	if !path.IsAbs(word) {
		return path.Join(dir, word)
	}
	// The root's own path is not known here, so the longest tail that exists stands for an absolute path.
	for rest, more := path.Clean(word), true; more; {
		if _, rest, more = strings.Cut(rest, "/"); more && (f.project.Has(rest) || f.isFolder(rest)) {
			return rest
		}
	}
	return "."
}

// files returns what a word names: one path, or the existing files that its wildcards match.
func (f *follower) files(dir, word string) []string {
	place := f.place(dir, word)
	if f.project.Has(place) || !strings.ContainsAny(place, "*?[{"+unknown) {
		return []string{place}
	}
	// A word such as "$1" or "$dir/$name.py" could be any source.
	if strings.HasPrefix(place, unknown) && strings.Trim(stem(path.Base(place)), unknown+"*") == "" {
		return nil
	}
	glob := wildcards(place)
	return slices.DeleteFunc(slices.Clone(f.project.All()), func(file string) bool { return !doublestar.MatchUnvalidated(glob, file) })
}

func wildcards(place string) string {
	if rest, ok := strings.CutPrefix(place, unknown+"/"); ok {
		place = "**/" + rest
	} else if strings.HasPrefix(place, unknown) {
		place = "**/" + place
	}
	return strings.ReplaceAll(strings.ReplaceAll(place, "/"+unknown+"/", "/**/"), unknown, "*")
}

func (f *follower) isFolder(place string) bool { return len(Under(f.project, place)) > 0 }

// Under lists the project's files below a folder. The caller must not modify the list.
func Under(p Project, folder string) []string {
	all := p.All()
	if folder == "." {
		return all
	}
	first, _ := slices.BinarySearch(all, folder+"/")
	end, _ := slices.BinarySearch(all, folder+"0") // The digit follows the slash in ASCII.
	return all[first:end]
}

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
