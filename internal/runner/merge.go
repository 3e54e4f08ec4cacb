package runner

import (
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

// merge returns the user's clean files with the candidate in them, and with only the user's own edits kept: another
// iteration of the same run that was delivered earlier gives way. A file in conflict is listed, and gets the candidate's text.
func (r *Runner) merge(c Candidate, users tree.Change) (merged tree.Change, conflicts []string) {
	merged, from := c.after(), r.editedFrom(c, users)
	for _, file := range merged.Files() {
		if both, ok := tree.Merge(from[file], c.asText(file, users), merged[file]); ok {
			merged[file] = both
		} else {
			conflicts = append(conflicts, file)
		}
	}
	return merged, conflicts
}

// asText takes the run's own file to be empty where it is missing, as the ledger does.
func (c Candidate) asText(file string, users tree.Change) tree.File {
	return tree.File{Content: users[file].Content, Deleted: users[file].Deleted && file != c.File.Path}
}

// usersOwn returns the user's clean files less what the candidate's run has put into them.
func (r *Runner) usersOwn(c Candidate, users tree.Change) tree.Change {
	own, from := c.before(), r.editedFrom(c, users)
	for file, original := range own {
		var ok bool
		if own[file], ok = tree.Merge(from[file], c.asText(file, users), original); !ok {
			own[file] = c.asText(file, users)
		}
	}
	return own
}

// editedFrom returns, for each file, the text of the run that the user went on from. Since a delivery can be undone,
// that is the nearest of the run's start and its deliveries.
func (r *Runner) editedFrom(c Candidate, users tree.Change) tree.Change {
	nearest := c.before()
	for _, iteration := range c.record.Delivered {
		delivered, err := r.candidate(&c.record, iteration)
		for file, was := range delivered.after() {
			now, has := users[file]
			if err == nil && has && (was == now || distance(was.Content, now.Content) < distance(nearest[file].Content, now.Content)) {
				nearest[file] = was
			}
		}
	}
	return nearest
}

// distance counts the lines that a diff takes out or puts in.
func distance(a, b string) (lines int) {
	for _, h := range text.Diff(a, b) {
		lines += h.End - h.Start + len(h.New)
	}
	return lines
}
