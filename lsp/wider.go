package lsp

import (
	"cmp"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
)

// staysHome reports whether a change is to nothing but the document and, if that is a test, the source that it tests.
func staysHome(d *document, files []agent.FileChange) bool {
	source, paired := d.file.Paired()
	return !slices.ContainsFunc(files, func(f agent.FileChange) bool {
		return f.Change == "deleted" || f.File != d.file.Path && (!paired || !d.file.IsTest() || f.File != source.Path)
	})
}

// reach gives "3 files" or the name of the one other file, and "" for a change to the document alone.
func reach(d *document, diffs []runner.FileDiff) string {
	switch {
	case len(diffs) > 1:
		return words.Count(len(diffs), "file")
	case len(diffs) == 1 && diffs[0].File != d.file.Path:
		return diffs[0].File
	}
	return ""
}

func widenTitle(needs []string) string {
	if len(needs) == 1 {
		return "Let it change " + needs[0]
	}
	return "Let it change " + words.Count(len(needs), "other file")
}

// editGlobs takes a file that the last run asked for by its name, which may look like a glob, as pages/[id].tsx does.
func editGlobs(edit []string, last *agent.Report) []string {
	globs := slices.Clone(edit)
	for i, glob := range globs {
		if last != nil && slices.Contains(last.Needs, glob) {
			globs[i] = text.EscapeGlob(glob)
			if strings.HasPrefix(glob, "!") { // It would be read as a negation.
				globs[i] = `\` + globs[i]
			}
		}
	}
	return globs
}

// testCommand is the document's own test command, or else its project's.
func testCommand(d *document) string {
	return cmp.Or(d.file.TestCommand(), runner.WholeProject(d.file.Root).TestCommand())
}
