package workspace

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// minClippedBytes is the least that is worth showing of a file that does not fit.
const minClippedBytes = 200

// A Source is a read-only file shown to the models.
type Source struct {
	// Path is relative to the root.
	Path string
	// Text has LF line endings and no BOM.
	Text string
}

// Context gathers the files that the models see beside f, within maxBytes of text: what the objectives list under
// context and, if any lists nothing, f's paired file and the named ones. Unsaved buffers win over the disk. All paths
// are relative to the root.
//
// It leaves out f, secrets, what is not text, .git, and whatever lies outside the root. A file that a hidden
// command names is shown only if a context entry spells out its path.
func (f File) Context(objs []objectives.Objective, named []string, buffers map[string]string, maxBytes int) []Source {
	var sources []Source
	hidden := f.hiddenFiles(objs)
	seen := map[string]bool{f.Path: true}
	for _, name := range f.contextNames(objs, named) {
		resolved, err := rootFS(f.Root).resolve(name)
		if errors.Is(err, fs.ErrNotExist) {
			resolved, err = name, nil // It may be a buffer that was never saved.
		}
		if err != nil || seen[resolved] || inFolder(resolved, isGitFolder) || hidden.has(name) || hidden.has(resolved) {
			continue
		}
		seen[resolved] = true
		raw, isOpen := buffers[resolved]
		if isOpen {
			err = text.Validate(raw)
		} else {
			raw, err = readText(f.FS(), resolved)
		}
		if err != nil || IsSecret(name, "") || IsSecret(resolved, raw) {
			continue
		}
		clean := text.Clean(raw)
		if len(clean) > maxBytes {
			if maxBytes >= minClippedBytes {
				sources = append(sources, Source{Path: name, Text: text.Clip(clean, maxBytes)})
			}
			break
		}
		sources = append(sources, Source{Path: name, Text: clean})
		maxBytes -= len(clean)
	}
	return sources
}

func (f File) contextNames(objs []objectives.Objective, named []string) []string {
	var names []string
	wantsDefaults := len(objs) == 0
	for _, o := range objs {
		names = append(names, o.ContextFiles(ownFS{rootFS(f.Root)}, f.Path)...)
		wantsDefaults = wantsDefaults || len(o.Context) == 0
	}
	if !wantsDefaults {
		return names
	}
	if paired, ok := f.Paired(); ok {
		names = append(names, paired.Path)
	}
	for _, name := range named {
		if name = path.Clean(name); !inFolder(name, isDependencyFolder) {
			names = append(names, name)
		}
	}
	return names
}

func inFolder(name string, is func(folder string) bool) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), is)
}
