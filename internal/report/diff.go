package report

import (
	"slices"
	"strings"

	"github.com/fatih/color"

	"goal-lsp/agent"
)

// Diff prints a patch: byte for byte to a pipe, for git apply, and in colour on a terminal.
func (s *Screen) Diff(patch string) {
	if !s.terminal || patch == "" {
		s.write(patch)
		return
	}
	s.write("\n")
	s.patch(patch, "")
}

func (s *Screen) patch(patch, indent string) {
	colours := map[string]color.Attribute{"file": color.Bold, "added": color.FgGreen, "removed": color.FgRed, "hunk": color.FgCyan}
	for _, line := range diffLines(patch) {
		if colour, marked := colours[line.Class]; marked {
			line.Text = s.paint(line.Text, colour)
		}
		s.write(indent + line.Text + "\n")
	}
}

// A diffLine is a line of a patch that is safe to show. Its class is file, hunk, added, removed or empty.
type diffLine struct{ Class, Text string }

func diffLines(patch string) []diffLine {
	// Of the lines that name a file, git's own start with "diff", "new" or "deleted".
	classes := map[byte]string{'+': "added", '-': "removed", '@': "hunk", 'd': "file", 'n': "file"}
	var lines []diffLine
	for line := range strings.Lines(patch) {
		// A later hunk of the same file follows an unchanged line.
		if n := len(lines); line[0] == '@' && n >= 2 && lines[n-1].Class == "added" {
			lines[n-2].Class, lines[n-1].Class = "file", "file"
		}
		lines = append(lines, diffLine{classes[line[0]], visible(line)})
	}
	return lines
}

// isWide reports whether a run touched more than its own file, so that what it shows must name the files.
func isWide(r agent.Report) bool {
	return slices.ContainsFunc(r.Files, func(c agent.FileChange) bool { return c.File != r.File }) ||
		slices.ContainsFunc(r.Iterations, func(it agent.Iteration) bool { return len(it.Files) > 0 })
}

// shownPatch drops the lines that name the file, in a run that has only one.
func shownPatch(r agent.Report, patch string) string {
	if at := strings.Index(patch, "\n@@"); at >= 0 && !isWide(r) {
		return patch[at+1:]
	}
	return patch
}

// Files lists changed files, one a line.
func (s *Screen) Files(indent string, changes []agent.FileChange) {
	colours := map[string]color.Attribute{"added": color.FgGreen, "modified": color.FgCyan, "deleted": color.FgRed}
	for _, c := range changes {
		s.write(indent + s.paint(c.Change, colours[c.Change]) + strings.Repeat(" ", max(1, len("modified  ")-len(c.Change))) + visible(c.File) + "\n")
	}
}
