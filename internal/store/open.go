package store

import (
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"time"

	_ "github.com/mattn/go-sqlite3" // the driver
)

// A released migration is never edited. The database's user_version counts those that it has had.
//
//go:embed migrations/*.sql
var migrations embed.FS

var steps, _ = fs.Glob(migrations, "migrations/*.sql")

// applicationID is "goal" in ASCII. It tells our database from another program's.
const applicationID = 0x676f616c

var (
	errNewer   = errors.New("it was written by a newer release")
	errForeign = errors.New("it belongs to another program")
)

// open connects unless it already has. A failure is not remembered: the next use tries again.
func (s *Store) open() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writer != nil {
		return nil
	}
	source, err := dataSource(s.path, s.patience)
	if err != nil {
		return err
	}
	writer := connect(source + "&_txlock=immediate")
	if err := prepare(writer, s.patience); err != nil {
		_ = writer.Close()
		return err
	}
	s.writer, s.reader = writer, writer
	if s.path != ":memory:" {
		s.reader = connect(source)
	}
	return nil
}

func connect(source string) *sql.DB {
	db, _ := sql.Open("sqlite3", source) // It only fails for an unknown driver.
	db.SetMaxOpenConns(1)
	return db
}

// dataSource creates the file, for its owner alone since it holds source code, and returns the driver's name for it.
func dataSource(path string, patience time.Duration) (string, error) {
	options := fmt.Sprintf("_busy_timeout=%d&_foreign_keys=on", patience.Milliseconds())
	if path == ":memory:" {
		return path + "?" + options, nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	// Only a new file is opened here: closing a second descriptor would drop the locks that SQLite holds on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return (&url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path), RawQuery: options}).String(), nil
}

// prepare brings the database up to date. It writes nothing to one that is not ours to change.
func prepare(db *sql.DB, patience time.Duration) error {
	if applied, err := version(db); err != nil || applied == len(steps) {
		return err
	}
	// The switch to WAL does not wait for a lock, so processes that create the database together must retry.
	for deadline := time.Now().Add(patience); ; time.Sleep(rand.N(20 * time.Millisecond)) {
		if _, err := db.Exec(`PRAGMA journal_mode = WAL`); err == nil {
			break
		} else if !isBusy(err) || time.Now().After(deadline) {
			return err
		}
	}
	return transact(db, func(tx *sql.Tx) error {
		applied, err := version(tx)
		if err != nil {
			return err
		}
		for _, step := range steps[applied:] {
			script, _ := migrations.ReadFile(step)
			if _, err := tx.Exec(string(script)); err != nil {
				return err
			}
		}
		_, err = tx.Exec(fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = %d`, applicationID, len(steps)))
		return err
	})
}

type rowReader interface {
	QueryRow(statement string, args ...any) *sql.Row
}

// version returns how many steps the database has had, or an error if it is not ours to change.
func version(db rowReader) (int, error) {
	var applied, owner, tables int
	err := db.QueryRow(`SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_user_version, pragma_application_id`).Scan(&applied, &owner, &tables)
	switch {
	case err != nil:
		return 0, err
	case applied < 0, owner != applicationID && (owner != 0 || tables > 0 || applied != 0):
		return 0, errForeign
	case applied > len(steps):
		return 0, errNewer
	}
	return applied, nil
}
