package store

import (
	"database/sql"
	"encoding/json"

	"goal-lsp/internal/tree"
)

// A Write is a delivery to the disk that has begun and is not over.
type Write struct {
	ID   int64  `json:"-"`
	Root string `json:"-"`
	// Run and Iteration name the candidate that is delivered.
	Run       int64 `json:"run"`
	Iteration int   `json:"iteration"`
	// Folders lists those that the write makes, each after its parent.
	Folders []string `json:"folders"`
	// Old and New have the same paths, and the files' own bytes.
	Old tree.Change `json:"-"`
	New tree.Change `json:"-"`
}

// BeginWrite records a write and sets its id.
func (s *Store) BeginWrite(w *Write) error {
	return s.write(func(tx *sql.Tx) error {
		if err := tx.QueryRow(`INSERT INTO writes VALUES (NULL, ?, ?) RETURNING id`, w.Root, encode(w)).Scan(&w.ID); err != nil {
			return err
		}
		for path, file := range w.New {
			if _, err := tx.Exec(`INSERT INTO written_files VALUES (?, ?, ?, ?)`, w.ID, path, nullIfDeleted(w.Old[path]), nullIfDeleted(file)); err != nil {
				return err
			}
		}
		return nil
	})
}

// EndWrite forgets a write.
func (s *Store) EndWrite(id int64) error { return s.exec(`DELETE FROM writes WHERE id = ?`, id) }

// EndInterruptedWrite forgets a write that a crash cut short. In the same transaction it adds a warning to the report
// of its run and, if the files have the new texts, notes the delivery and closes the offer.
func (s *Store) EndInterruptedWrite(w Write, delivered bool, warning string) error {
	return s.write(func(tx *sql.Tx) error {
		const appendTo = `UPDATE runs SET report = json_set(report, ?1, json_insert(coalesce(nullif(report -> ?1, 'null'), '[]'), '$[#]', ?2))`
		_, err := tx.Exec(appendTo+` WHERE id = ?3`, "$.warnings", warning, w.Run)
		if err == nil && delivered {
			_, err = tx.Exec(appendTo+`, offered = 0 WHERE id = ?3`, "$.delivered", w.Iteration, w.Run)
		}
		if err == nil {
			_, err = tx.Exec(`DELETE FROM writes WHERE id = ?`, w.ID)
		}
		return err
	})
}

// WrittenRoots lists the roots that have a write, whether or not its process lives.
func (s *Store) WrittenRoots() ([]string, error) {
	return query(s, column[string], `SELECT DISTINCT root FROM writes`)
}

// Writes returns the root's writes, oldest first.
func (s *Store) Writes(root string) ([]Write, error) {
	writes, err := query(s, func(rows *sql.Rows, w *Write) error {
		var details []byte
		if err := rows.Scan(&w.ID, &w.Root, &details); err != nil {
			return err
		}
		w.Old, w.New = tree.Change{}, tree.Change{}
		return json.Unmarshal(details, w)
	}, `SELECT id, root, details FROM writes WHERE root = ? ORDER BY id`, root)
	for _, w := range writes {
		if err != nil {
			break
		}
		_, err = query(s, func(rows *sql.Rows, path *string) error {
			var before, after sql.NullString
			err := rows.Scan(path, &before, &after)
			w.Old[*path] = tree.File{Content: before.String, Deleted: !before.Valid}
			w.New[*path] = tree.File{Content: after.String, Deleted: !after.Valid}
			return err
		}, `SELECT path, old_body, new_body FROM written_files WHERE write = ?`, w.ID)
	}
	return writes, err
}
