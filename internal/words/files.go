package words

import (
	"cmp"
	"slices"
	"strings"

	"goal-lsp/agent"
)

// namesShown is how many files a line names before it counts the rest.
const namesShown = 3

// Names gives "a.go", "a.go and b.go" and "a.go, b.go and 4 more files".
func Names(files []string) string {
	if len(files) > namesShown {
		return strings.Join(files[:namesShown-1], ", ") + " and " + Count(len(files)-namesShown+1, "more file")
	}
	if last := len(files) - 1; last > 0 {
		return strings.Join(files[:last], ", ") + " and " + files[last]
	}
	return strings.Join(files, "")
}

// Changes is [Names] for changed files, and marks those that are new or deleted.
func Changes(changes []agent.FileChange) string {
	var files []string
	for _, c := range changes {
		files = append(files, c.File+map[string]string{"added": " (new)", "deleted": " (deleted)"}[c.Change])
	}
	return Names(files)
}

// Subject says in a few words what a run was on: its file and how many others it changed, or else the project.
func Subject(r agent.Report) string {
	if r.IsBatch && len(r.Files) > 0 {
		return Count(len(r.Files), "file") + ", as a batch"
	} else if r.IsBatch {
		return "the project, as a batch"
	}
	others := slices.DeleteFunc(slices.Clone(r.Files), func(c agent.FileChange) bool { return c.File == r.File })
	if len(others) > 0 {
		return r.File + " and " + Count(len(others), "more file")
	}
	return cmp.Or(r.File, "the project")
}
