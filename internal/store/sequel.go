package store

import (
	"database/sql"

	"goal-lsp/objectives"
)

// A Sequel is what follows for a file when a run ends or a text is delivered. Its zero value changes nothing.
type Sequel struct {
	// Close lists the runs whose offers are dealt with.
	Close      []int64
	ClearNotes bool
	// Delivery, unless it is nil, is a run whose list of delivered iterations has grown.
	Delivery *Run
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
	when(len(s.Close) > 0, `UPDATE runs SET offered = 0 WHERE id IN (SELECT value FROM json_each(?)) AND path = ?`, encode(s.Close))
	if run := s.Delivery; run != nil {
		when(true, `UPDATE runs SET report = json_set(report, '$.delivered', json(?)) WHERE id = ? AND path = ?`, encode(run.Delivered), run.Report.Run)
	}
	when(s.ClearNotes, `DELETE FROM notes WHERE path = ?`)
	when(s.Objective != nil, `UPDATE objectives SET spec = ?, anchor = ?, updated_at = ? WHERE path = ?`, encode(s.Objective), s.Anchor, now())
	when(s.Status != "", `UPDATE objectives SET status = ?, reason = ?, updated_at = ? WHERE path = ?`, s.Status, s.Reason, now())
	return err
}
