package check

import (
	"io"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"goal-lsp/internal/lazyregexp"
)

// midPath matches a text after which a slash continues a path.
var midPath = lazyregexp.New(`[\pL\pN_.)\]}~/\\-]$`)

// relative takes the root off the paths that start with it, which keeps prompts short and the same on every machine.
// With the root /app, src/app/main.ts is left alone.
func relative(output, root string) string {
	root += string(filepath.Separator)
	if strings.Contains(output, "file://") {
		rootURL := url.URL{Scheme: "file", Path: filepath.ToSlash(root)}
		output = strings.NewReplacer(rootURL.String(), "file://", "file://"+root, "file://").Replace(output)
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(output, root)
		if out.WriteString(before); !found {
			return out.String()
		}
		if midPath.MatchString(before[max(0, len(before)-utf8.UTFMax):]) {
			out.WriteString(root)
		}
		output = after
	}
}

// A relativeWriter applies [relative] to whole lines.
type relativeWriter struct {
	to   io.Writer
	root string
}

func (w relativeWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.to, relative(string(p), w.root))
	return len(p), err
}

// manifests mark a folder from which a tool may run, and print paths relative to.
var manifests = []string{"package.json", "go.mod", "Cargo.toml", "pyproject.toml", "pom.xml", "Makefile", "tsconfig.json"}

// resolver maps a printed path to the files that it might mean: the file at that path from the command's folder,
// and the files whose paths end in it. It depends on the invocation alone, so a run and `check` read a path alike.
func (t *Trial) resolver(q Question, steps script) func(string) []string {
	dirs := []string{path.Join(q.Objective.Dir(), steps.dir), q.Objective.Dir(), "."}
	if strings.Contains(q.Criterion.Text, "GOAL_") {
		dirs = slices.Insert(dirs, 2, path.Dir(q.File))
	}
	return func(printed string) []string {
		if printed = filepath.ToSlash(printed); filepath.IsAbs(printed) {
			printed = relative(printed, filepath.ToSlash(t.session.Root)) // A report's paths have not been through it.
		}
		if printed = path.Clean(printed); path.IsAbs(printed) {
			return nil
		}
		namesakes := t.endingIn(printed)
		for _, dir := range dirs {
			if exact := path.Join(dir, printed); t.exists(exact) {
				// Where the path fits as it is, another file counts only if a tool may have run in that file's project.
				return append([]string{exact}, slices.DeleteFunc(namesakes, func(file string) bool {
					return file == exact || !steps.changesFolder && !isGoTest(printed) && !t.isProject(strings.TrimSuffix(file, printed))
				})...)
			}
		}
		return namesakes
	}
}

// isGoTest marks the names that go test prints with no folder, wherever they are.
func isGoTest(printed string) bool {
	return strings.HasSuffix(printed, "_test.go") && !strings.Contains(printed, "/")
}

func (t *Trial) endingIn(printed string) []string {
	for strings.HasPrefix(printed, "../") {
		printed = printed[len("../"):]
	}
	candidates := slices.Clone(t.session.named(path.Base(printed)))
	for file := range t.change {
		if path.Base(file) == path.Base(printed) && !t.session.snapshot.Has(file) {
			candidates = append(candidates, file)
		}
	}
	slices.Sort(candidates)
	return slices.DeleteFunc(candidates, func(file string) bool { return !t.has(file) || !strings.HasSuffix("/"+file, "/"+printed) })
}

func (t *Trial) isProject(dir string) bool {
	return dir != "" && slices.ContainsFunc(manifests, func(name string) bool { return t.has(path.Join(dir, name)) })
}

// exists also finds the files that git ignores, such as generated code.
func (t *Trial) exists(name string) bool {
	if !fs.ValidPath(name) || t.has(name) {
		return t.has(name)
	}
	if !strings.ContainsAny(name, "./") { // Most words that are offered are no paths, and are not worth a look at the disk.
		return false
	}
	info, err := fs.Stat(t.session.held.FS(), name)
	return err == nil && !info.IsDir()
}
