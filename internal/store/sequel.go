package store

import (
	"database/sql"

	"goal-lsp/objectives"
)

// A Sequel is what follows for a file when a run ends or a text is delivered. Its zero value changes nothing.
type Sequel struct {
	CloseOffers, ClearNotes bool
	// Status, unless it is empty, becomes that of the file's personal objective, with its reason.
	Status Status
	Reason string
	// Objective, unless it is nil, replaces the personal objective, whose lines then refer to Anchor.
	Objective *objectives.Objective
	Anchor    string
}

// Follow applies a sequel in one transaction.
func (s *Store) Follow(path string, sequel Sequel) error {
	return s.write(func(tx *sql.Tx) error { return sequel.apply(tx, path) })
}

func (s Sequel) apply(tx *sql.Tx, path string) (err error) {
	when := func(wanted bool, statement string, args ...any) {
		if wanted && err == nil {
			_, err = tx.Exec(statement, append(args, path)...)
		}
	}
	when(s.CloseOffers, `UPDATE runs SET offered = 0 WHERE offered AND path = ?`)
	when(s.ClearNotes, `DELETE FROM notes WHERE path = ?`)
	when(s.Objective != nil, `UPDATE objectives SET spec = ?, anchor = ?, updated_at = ? WHERE path = ?`, encode(s.Objective), s.Anchor, now())
	when(s.Status != "", `UPDATE objectives SET status = ?, reason = ?, updated_at = ? WHERE path = ?`, s.Status, s.Reason, now())
	return err
}
