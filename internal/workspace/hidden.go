package workspace

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"goal-lsp/objectives"
)

// hiddenFiles is what the commands of hidden criteria seem to name. It errs on the side of hiding.
type hiddenFiles struct {
	// commands have their variables expanded and their quotes removed.
	commands []string
	// words may be files, globs or Python modules, relative to wherever the command has moved by then.
	words []string
	// folders are root-relative. None holds the file under work, since a command such as `go test .` hides nothing.
	folders []string
	// listed are the files that a context entry spells out.
	listed []string
}

func (f File) hiddenFiles(objs []objectives.Objective) hiddenFiles {
	var h hiddenFiles
	for _, o := range objs {
		for _, entry := range o.Context {
			h.listed = append(h.listed, path.Join(o.Dir(), entry))
		}
		replacements := []string{`"`, "", `'`, "", `\ `, " "}
		for name, value := range objectives.Variables(o.Dir(), f.Path) {
			replacements = append(replacements, "$"+name, value, "${"+name+"}", value)
		}
		for _, c := range o.Criteria {
			if c.Hidden {
				h.add(strings.NewReplacer(replacements...).Replace(c.Text), o.Dir(), f.Path)
			}
		}
	}
	return h
}

func (h *hiddenFiles) add(command, dir, target string) {
	h.commands = append(h.commands, command)
	endsWord := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(";&|()<>=:`", r) }
	for word := range strings.FieldsFuncSeq(command, endsWord) {
		word = strings.TrimSuffix(word, "/...")
		place := path.Join(dir, word)
		h.words = append(h.words, path.Clean(word), place)
		if place != "." && !strings.HasPrefix(target, place+"/") {
			h.folders = append(h.folders, place+"/")
		}
	}
}

func (h hiddenFiles) has(file string) bool {
	if slices.Contains(h.listed, file) {
		return false
	}
	module := "." + strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".") + "."
	isNamedBy := func(word string) bool {
		return strings.HasSuffix("/"+file, "/"+word) ||
			strings.ContainsAny(word, "*?[{") && doublestar.MatchUnvalidated("**/"+word, file) ||
			path.Ext(file) == ".py" && namesModule(word, module)
	}
	// Splitting into words breaks a path that holds a space.
	isSpeltIn := func(command string) bool {
		return strings.Contains(file, " ") && strings.Contains(command, path.Base(file))
	}
	return slices.ContainsFunc(h.words, isNamedBy) || slices.ContainsFunc(h.commands, isSpeltIn) ||
		slices.ContainsFunc(h.folders, func(folder string) bool { return strings.HasPrefix(file, folder) })
}

// namesModule reports whether a dotted word, such as tests.holdout.Case, names a module or something in it.
// The module has a dot at each end.
func namesModule(word, module string) bool {
	dotted := "." + word + "."
	for end := 2; end < min(len(dotted), len(module)); end++ {
		if dotted[end] == '.' && strings.HasSuffix(module, dotted[:end+1]) {
			return true
		}
	}
	return false
}
