package store

import (
	"database/sql"

	"goal-lsp/internal/tree"
)

func saveChange(tx *sql.Tx, run int64, n int, originals, change tree.Change) error {
	for file, becomes := range change {
		if _, err := tx.Exec(`INSERT OR IGNORE INTO originals VALUES (?, ?, ?); INSERT INTO changes VALUES (?, ?, ?, ?)`,
			run, file, nullIfDeleted(originals[file]), run, n, file, nullIfDeleted(becomes)); err != nil {
			return err
		}
	}
	return nil
}

func nullIfDeleted(f tree.File) sql.NullString {
	return sql.NullString{String: f.Content, Valid: !f.Deleted}
}

// Change returns the files that an iteration changes beside its run's own: as the run began, and as the iteration leaves them.
func (s *Store) Change(run int64, n int) (before, after tree.Change, err error) {
	edits, err := query(s, func(rows *sql.Rows, edit *tree.Edit) error {
		return rows.Scan(&edit.File, &edit.Before.Deleted, &edit.Before.Content, &edit.After.Deleted, &edit.After.Content)
	}, `SELECT path, originals.body IS NULL, ifnull(originals.body, ''), changes.body IS NULL, ifnull(changes.body, '')
		FROM changes JOIN originals USING (run, path) WHERE run = ? AND n = ?`, run, n)
	before, after = tree.Change{}, tree.Change{}
	for _, edit := range edits {
		before[edit.File], after[edit.File] = edit.Before, edit.After
	}
	return before, after, err
}
