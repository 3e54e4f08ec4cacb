// Package store is the ledger: personal objectives, runs with every candidate, cached verdicts and approvals, in SQLite.
// Any number of processes may share one database.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// A Store opens its database at first use, so that work which needs none is neither slowed nor stopped by it.
// It is safe for concurrent use.
type Store struct {
	path string
	// patience is how long to wait for another process's lock.
	patience time.Duration

	mu sync.Mutex
	// Reads have a connection of their own, so that they never queue behind a write that waits for another process.
	reader, writer *sql.DB
	// view is set in the store that [Store.Together] hands out.
	view *sql.Tx
}

// New returns the store at path, which may be ":memory:".
func New(path string) *Store { return &Store{path: path, patience: 5 * time.Second} }

// Close releases the database.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writer == nil {
		return nil
	}
	return errors.Join(s.reader.Close(), s.writer.Close())
}

// Revision changes whenever any process writes to a database that is not in memory.
func (s *Store) Revision() (int64, error) {
	revision, err := first(query(s, column[int64], `PRAGMA data_version`))
	if revision == nil {
		return 0, err
	}
	return *revision, err
}

// Verify checks that the database is sound and can be written.
func (s *Store) Verify() error {
	return s.write(func(tx *sql.Tx) error {
		// A read-only database lets a transaction begin, and refuses only a statement that could write.
		if _, err := tx.Exec(`DELETE FROM verdicts WHERE false`); err != nil {
			return err
		}
		var verdict string
		if err := tx.QueryRow(`PRAGMA quick_check(1)`).Scan(&verdict); err != nil || verdict == "ok" {
			return err
		}
		return errors.New("malformed: " + verdict)
	})
}

// An Error says why the database cannot be used, and what to do.
type Error struct {
	path string
	err  error
}

func (e *Error) Unwrap() error { return e.err }

// Error goes by SQLite's wording because the driver's error type does not exist in a build without cgo.
func (e *Error) Error() string {
	cause := strings.ReplaceAll(e.err.Error(), "\n", " ")
	mend := "set GOAL_DB to a file that you can write, or to :memory: to keep nothing"
	switch {
	case errors.Is(e.err, errNewer):
		mend = "upgrade goal-lsp, or set GOAL_DB to another file"
	case isBusy(e.err):
		mend = "close the program that holds it and try again"
	case errors.Is(e.err, errForeign), strings.Contains(cause, "not a database"), strings.Contains(cause, "malformed"):
		mend = "it was left as it is; move it aside, or set GOAL_DB to another file"
	}
	return fmt.Sprintf("the database %s cannot be used (%s): %s", e.path, cause, mend)
}

func isBusy(err error) bool { return err != nil && strings.Contains(err.Error(), "database is locked") }

func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	return &Error{s.path, err}
}

// write runs change in one transaction, which holds the write lock from its start.
func (s *Store) write(change func(*sql.Tx) error) error {
	if err := s.open(); err != nil {
		return s.explain(err)
	}
	return s.explain(transact(s.writer, func(tx *sql.Tx) error {
		// A newer release may have upgraded the database since it was opened.
		if _, err := version(tx); err != nil {
			return err
		}
		return change(tx)
	}))
}

func (s *Store) exec(statement string, args ...any) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(statement, args...)
		return err
	})
}

func transact(db *sql.DB, change func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // Also after a panic, which would keep the lock from every process.
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Together hands read a store in which every query sees the database as it was at one moment. It is only for reading.
func (s *Store) Together(read func(*Store) error) error {
	if err := s.open(); err != nil {
		return s.explain(err)
	}
	tx, err := s.reader.Begin()
	if err != nil {
		return s.explain(err)
	}
	defer func() { _ = tx.Rollback() }() // Nothing was written.
	return read(&Store{path: s.path, view: tx})
}

func (s *Store) rows(statement string, args ...any) (*sql.Rows, error) {
	if s.view != nil {
		return s.view.Query(statement, args...)
	}
	if err := s.open(); err != nil {
		return nil, err
	}
	return s.reader.Query(statement, args...)
}

// query returns one value for each row.
func query[T any](s *Store, scan func(*sql.Rows, *T) error, statement string, args ...any) ([]T, error) {
	rows, err := s.rows(statement, args...)
	if err != nil {
		return nil, s.explain(err)
	}
	defer func() { _ = rows.Close() }()
	all := []T{}
	for rows.Next() {
		var value T
		if err := scan(rows, &value); err != nil {
			return nil, s.explain(fmt.Errorf("malformed row: %w", err))
		}
		all = append(all, value)
	}
	return all, s.explain(rows.Err())
}

func column[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }

// first returns the first row, or nil when there is none.
func first[T any](all []T, err error) (*T, error) {
	if len(all) == 0 {
		return nil, err
	}
	return &all[0], err
}
