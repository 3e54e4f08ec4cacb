package findings

import (
	"io/fs"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// readLines gives the lines of a file in the command's folder, or nil.
func readLines(folder fs.FS, name string) []string {
	if folder == nil {
		return nil
	}
	text, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil
	}
	return strings.Split(strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r\n", "\n"), "\n")
}

// configured reports whether a line of any of these files in the command's folder matches the setting.
func (t *tally) configured(setting *lazyregexp.Regexp, files ...string) bool {
	return slices.ContainsFunc(files, func(name string) bool {
		return slices.ContainsFunc(readLines(t.command.Folder, name), setting.MatchString)
	})
}
