package store

import (
	"database/sql"
	"encoding/json"

	"goal-lsp/agent"
)

const saveBatch = `INSERT OR REPLACE INTO batches VALUES (?, ?)`

// SaveBatch marks a run as a batch, and keeps its report.
func (s *Store) SaveBatch(run int64, report any) error { return s.exec(saveBatch, run, encode(report)) }

// EndBatch records a batch's outcome, its iterations and its report in one transaction.
// The outcome is saved with each iteration, so there must be at least one.
func (s *Store) EndBatch(r Run, iterations []agent.Iteration, report any) error {
	return s.write(func(tx *sql.Tx) error {
		for _, it := range iterations {
			if err := r.save(tx, &it); err != nil {
				return err
			}
		}
		_, err := tx.Exec(saveBatch, r.Report.Run, encode(report))
		return err
	})
}

// Batch reads a batch's report, and reports whether the run is one.
func (s *Store) Batch(run int64, report any) (found bool, err error) {
	rows, err := query(s, func(rows *sql.Rows, encoded *[]byte) error {
		if err := rows.Scan(encoded); err != nil {
			return err
		}
		return json.Unmarshal(*encoded, report)
	}, `SELECT report FROM batches WHERE run = ?`, run)
	return len(rows) > 0, err
}

// Batches returns the outlines of the root's newest batches that have ended, newest first.
func (s *Store) Batches(root string) ([]Run, error) {
	return s.outlines(`path = ? AND outcome != 'running' AND id IN (SELECT run FROM batches) ORDER BY id DESC LIMIT 10`, root)
}

// A Try is one run of a batch.
type Try struct {
	Report agent.Report
	// GivenUp says why its batch gave up on the work, or is empty.
	GivenUp string
}

// AddTry ties a run to the work that it is for.
func (s *Store) AddTry(run int64, key string) error {
	return s.exec(`INSERT INTO tries VALUES (?, ?, '')`, run, key)
}

// GiveUp records why a run's work is not to be tried again unasked.
func (s *Store) GiveUp(run int64, why string) error {
	return s.exec(`UPDATE tries SET given_up = ? WHERE run = ?`, why, run)
}

// ForgetTries keeps later batches from finding the runs that were made for the same work as these.
func (s *Store) ForgetTries(runs []int64) error {
	return s.exec(`UPDATE tries SET key = '' WHERE key IN (SELECT key FROM tries WHERE run IN (SELECT value FROM json_each(?)))`, encode(runs))
}

// Tries returns the runs that were made for some work, newest first.
func (s *Store) Tries(key string) ([]Try, error) {
	return query(s, func(rows *sql.Rows, try *Try) error {
		var run int64
		var report []byte
		if err := rows.Scan(&run, &report, &try.GivenUp); err != nil {
			return err
		}
		err := json.Unmarshal(report, &try.Report)
		try.Report.Run = run
		return err
	}, `SELECT run, report, given_up FROM tries JOIN runs ON id = run WHERE key = ? ORDER BY run DESC`, key)
}
