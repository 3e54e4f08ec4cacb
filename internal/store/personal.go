package store

import (
	"database/sql"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"goal-lsp/objectives"
)

// A Status is where a personal objective stands.
type Status string

// The statuses.
const (
	Active Status = "active"
	Paused Status = "paused"
	Done   Status = "done"
)

// Personal is a file's personal objective, with its state across runs.
type Personal struct {
	Objective objectives.Objective
	// Anchor is the file's text when the objective was last saved. The objective's lines refer to it.
	Anchor         string
	Status         Status
	Reason         string
	IterationsUsed int
	ActiveMS       int64
	UpdatedAt      time.Time
}

// Personal returns the file's personal objective, or nil.
func (s *Store) Personal(path string) (*Personal, error) {
	return first(query(s, func(rows *sql.Rows, p *Personal) error {
		var spec []byte
		var updated int64
		if err := rows.Scan(&spec, &p.Anchor, &p.Status, &p.Reason, &p.IterationsUsed, &p.ActiveMS, &updated); err != nil {
			return err
		}
		p.UpdatedAt = time.UnixMilli(updated).UTC()
		return json.Unmarshal(spec, &p.Objective)
	}, `SELECT spec, anchor, status, reason, iterations_used, active_ms, updated_at FROM objectives WHERE path = ?`, path))
}

// SetPersonal gives the file a new, active objective, with fresh counters and no notes.
func (s *Store) SetPersonal(path string, o objectives.Objective, anchor string) error {
	return s.exec(`INSERT OR REPLACE INTO objectives VALUES (?, ?, ?, 'active', '', 0, 0, ?); DELETE FROM notes WHERE path = ?`,
		path, encode(o), anchor, now(), path)
}

// UpdatePersonal changes the file's objective and keeps its status and counters.
func (s *Store) UpdatePersonal(path string, o objectives.Objective, anchor string) error {
	return s.Follow(path, Sequel{Objective: &o, Anchor: anchor})
}

// SetStatus changes the status of the file's objective, if it has one.
func (s *Store) SetStatus(path string, status Status, reason string) error {
	return s.Follow(path, Sequel{Status: status, Reason: reason})
}

// ClearPersonal forgets the file's objective and notes. Its runs stay in the ledger.
func (s *Store) ClearPersonal(path string) error {
	return s.exec(`DELETE FROM objectives WHERE path = ?; DELETE FROM notes WHERE path = ?`, path, path)
}

// PersonalUnder lists the files under the root that have an objective, by root-relative path.
func (s *Store) PersonalUnder(root string) ([]string, error) {
	return query(s, column[string], `SELECT replace(substr(path, length(?1) + 1), ?2, '/') FROM objectives
		WHERE substr(path, 1, length(?1)) = ?1 ORDER BY path`, inside(root), string(filepath.Separator))
}

// AnchoredTo lists the files whose objective was last saved with exactly this text.
func (s *Store) AnchoredTo(text string) ([]string, error) {
	return query(s, column[string], `SELECT path FROM objectives WHERE anchor = ?`, text)
}

// Notes returns the user's notes on the file, oldest first.
func (s *Store) Notes(path string) ([]string, error) {
	return query(s, column[string], `SELECT body FROM notes WHERE path = ? ORDER BY id`, path)
}

// AddNote adds a note on the file.
func (s *Store) AddNote(path, body string) error {
	return s.exec(`INSERT INTO notes (path, body) VALUES (?, ?)`, path, body)
}

// Rename moves all that is kept about a file, or about every file in a folder, to a path under root.
func (s *Store) Rename(from, to, root string) error {
	const (
		moved = ` SET path = ?2 || substr(path, length(?1) + 1)`
		where = ` WHERE path = ?1 OR substr(path, 1, length(?3)) = ?3`
	)
	return s.write(func(tx *sql.Tx) error {
		args := []any{from, to, inside(from)}
		// An objective that is overwritten takes its notes with it.
		if _, err := tx.Exec(`DELETE FROM notes WHERE ?1 != ?2 AND path IN
			(SELECT ?2 || substr(path, length(?1) + 1) FROM objectives`+where+`)`, args...); err != nil {
			return err
		}
		for _, table := range []string{"objectives", "notes"} {
			if _, err := tx.Exec(`UPDATE OR REPLACE `+table+moved+where, args...); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`UPDATE runs`+moved+`, root = ?4`+where, append(args, root)...)
		return err
	})
}

// inside is how every path in the folder starts.
func inside(folder string) string {
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(folder, separator) + separator
}

func now() int64 { return time.Now().UnixMilli() }

// encode is for values that are plain data, which always marshal.
func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
