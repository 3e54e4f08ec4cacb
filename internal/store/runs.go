package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// The ledger's retention. A run goes, with its candidates, once it is too old or its file has too many newer ones.
// Cached verdicts go at the same age.
const (
	keepFor     = 90 * 24 * time.Hour
	keepPerFile = 50
)

// A Run is a run as the ledger keeps it.
type Run struct {
	Root, Path string
	// Original is the user's text when the run began.
	Original        string
	Pursued, Guards []objectives.Objective
	// OneOff means that the run's personal objective is not the file's stored one.
	OneOff bool
	// Offered means that it has a text which was neither delivered nor discarded.
	Offered bool
	// Snapshot identifies the project, around the run's file, on which its results hold. It is empty if they need none, or it is unknown.
	Snapshot string
	// Delivered lists the iterations that have been put into the file.
	Delivered []int
	// NoFile means that the run has no file of its own. Path is then its root, or the test file that it was started from.
	NoFile bool
	// Edit and Allow widen the scope that the pursued objectives give.
	Edit, Allow []string
	// Guarded maps each other file that a candidate touched to a stamp of that file's objectives.
	Guarded map[string]string
	// Originals holds those files as the run began. It is for saving alone; see [Store.Change].
	Originals tree.Change
	// Report comes from the ledger without its iterations; see [Store.Iterations].
	Report agent.Report
}

// File is the run's path, relative to its root.
func (r Run) File() string {
	file, _ := filepath.Rel(r.Root, r.Path) // Both are absolute.
	return filepath.ToSlash(file)
}

// PursuesStored reports whether the run works on the file's stored personal objective.
func (r Run) PursuesStored() bool {
	return !r.OneOff && len(r.Pursued) > 0 && r.Pursued[0].Name == objectives.Personal
}

type storedObjective struct {
	Path  string          `json:"path"`
	Guard bool            `json:"guard"`
	Spec  json.RawMessage `json:"spec"`
}

func (r Run) encodeObjectives() string {
	var all []storedObjective
	for guard, objs := range [][]objectives.Objective{r.Pursued, r.Guards} {
		for _, o := range objs {
			all = append(all, storedObjective{o.Path, guard == 1, json.RawMessage(encode(o))})
		}
	}
	return encode(all)
}

// A storedReport is the report column: the run report, and what only the ledger needs to know of it.
type storedReport struct {
	*agent.Report
	Snapshot  *string            `json:"snapshot"`
	Delivered *[]int             `json:"delivered"`
	NoFile    *bool              `json:"no_file"`
	Edit      *[]string          `json:"edit"`
	Allow     *[]string          `json:"allow"`
	Guarded   *map[string]string `json:"guarded"`
}

func (r *Run) stored() *storedReport {
	return &storedReport{&r.Report, &r.Snapshot, &r.Delivered, &r.NoFile, &r.Edit, &r.Allow, &r.Guarded}
}

func (r Run) encodeReport() string {
	r.Report.Iterations = []agent.Iteration{}
	return encode(r.stored())
}

// BeginRun records a new run, sets its id, and makes the personal objective that it pursues active. It also drops what the ledger no longer retains.
func (s *Store) BeginRun(r *Run) error {
	return s.write(func(tx *sql.Tx) error {
		err := tx.QueryRow(`INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, 0, ?, ?, ?, ?) RETURNING id`,
			r.Root, r.Path, r.OneOff, r.Report.Outcome, now(), r.encodeObjectives(), r.encodeReport(), r.Original).Scan(&r.Report.Run)
		if err == nil && r.PursuesStored() {
			err = Sequel{Status: Active}.apply(tx, r.Path)
		}
		if err != nil {
			return err
		}
		_, err = tx.Exec(`
			DELETE FROM runs WHERE started_at < ?;
			DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE `+ofPath+` ORDER BY id DESC LIMIT -1 OFFSET ?);
			DELETE FROM verdicts WHERE created_at < ?`,
			now()-keepFor.Milliseconds(), r.Path, keepPerFile, now()-keepFor.Milliseconds())
		return err
	})
}

// SaveRun records the run as it stands, with the iteration that it has just finished, if any.
// In the same transaction it charges the new iteration and time to the personal objective that the run pursues.
func (s *Store) SaveRun(r Run, finished *agent.Iteration) error {
	return s.write(func(tx *sql.Tx) error { return r.save(tx, finished) })
}

// EndRun records the run's outcome, its offer and what follows from them, in one transaction.
func (s *Store) EndRun(r Run, sequel Sequel) error {
	return s.write(func(tx *sql.Tx) error {
		if err := r.save(tx, nil); err != nil {
			return err
		}
		return sequel.apply(tx, r.Path)
	})
}

func (r Run) save(tx *sql.Tx, finished *agent.Iteration) error {
	id, used := r.Report.Run, 0
	if finished != nil {
		if finished.Generated() {
			used = 1
		}
		if _, err := tx.Exec(`INSERT INTO iterations VALUES (?, ?, ?, ?)`, id, finished.N, encode(finished), finished.Text); err != nil {
			return err
		}
		if err := saveChange(tx, id, finished.N, r.Originals, finished.Others); err != nil {
			return err
		}
	}
	if r.PursuesStored() {
		if _, err := tx.Exec(`UPDATE objectives SET iterations_used = iterations_used + ?, updated_at = ?,
			active_ms = active_ms + ? - (SELECT report ->> 'duration_ms' FROM runs WHERE id = ?)
			WHERE path = (SELECT path FROM runs WHERE id = ?)`, used, now(), r.Report.DurationMS, id, id); err != nil {
			return err
		}
	}
	_, err := tx.Exec(`UPDATE runs SET outcome = ?, offered = ?, objectives = ?, report = ? WHERE id = ?`,
		r.Report.Outcome, r.Offered, r.encodeObjectives(), r.encodeReport(), id)
	return err
}

// SetStrength adds to the report of a run that has ended.
func (s *Store) SetStrength(run int64, strength agent.Strength) error {
	return s.exec(`UPDATE runs SET report = json_set(report, '$.strength', json(?)) WHERE id = ?`, encode(strength), run)
}

// CloseOffers marks every text that is on offer for the file as dealt with.
func (s *Store) CloseOffers(path string) error {
	return s.exec(`UPDATE runs SET offered = 0 WHERE path = ? AND offered`, path)
}

// Offers returns the file's runs that have a text on offer.
func (s *Store) Offers(path string) ([]Run, error) { return s.runs(`path = ? AND offered`, path) }

// LastMet returns the file's newest run that met its stored objectives, or nil.
func (s *Store) LastMet(path string) (*Run, error) {
	return first(s.runs(`path = ? AND outcome = 'met' AND NOT one_off AND report ->> 'best' > 0 ORDER BY id DESC LIMIT 1`, path))
}

// Run returns the run with that id, or nil.
func (s *Store) Run(id int64) (*Run, error) { return first(s.runs(`id = ?`, id)) }

const (
	// ofPath leaves out the runs with no file that a batch made. They share its path, and would hide it or crowd it out.
	ofPath = `path = ? AND NOT (path = root AND id IN (SELECT run FROM tries))`

	newestRun   = ofPath + ` ORDER BY id DESC LIMIT 1`
	newestOffer = `path = ? AND offered AND outcome != 'running' ORDER BY id DESC LIMIT 1`
)

// LastRun returns the file's newest run, or nil.
func (s *Store) LastRun(path string) (*Run, error) { return first(s.runs(newestRun, path)) }

// Offer returns the file's newest finished run that has a text on offer, or nil.
func (s *Store) Offer(path string) (*Run, error) { return first(s.runs(newestOffer, path)) }

// Latest returns the outlines of [Store.LastRun] and [Store.Offer].
func (s *Store) Latest(path string) (last, offer *Run, err error) {
	if last, err = first(s.outlines(newestRun, path)); last != nil {
		offer, err = first(s.outlines(newestOffer, path))
	}
	return last, offer, err
}

// RunsOf returns the file's runs and those of others that changed it, newest first.
func (s *Store) RunsOf(path string) ([]Run, error) {
	return s.runs(`path = ? OR id IN (SELECT run FROM originals JOIN runs ON id = run WHERE root || '/' || originals.path = ?) ORDER BY id DESC`, path, path)
}

// RunsIn returns the runs of every file under the root, newest first, less those that a batch made.
func (s *Store) RunsIn(root string) ([]Run, error) {
	return s.runs(`root = ? AND id NOT IN (SELECT run FROM tries) ORDER BY id DESC`, root)
}

// Running returns the outlines of the runs that have no outcome yet, whether or not their process lives.
func (s *Store) Running() ([]Run, error) { return s.outlines(`outcome = 'running'`) }

// An outline is a run less its objectives and its text, which cost too much to read at every keystroke. It must not be saved.
func (s *Store) outlines(where string, args ...any) ([]Run, error) {
	return query(s, scanRun, `SELECT id, root, path, one_off, offered, '[]', report, '' FROM runs WHERE `+where, args...)
}

func (s *Store) runs(where string, args ...any) ([]Run, error) {
	return query(s, scanRun, `SELECT id, root, path, one_off, offered, objectives, report, original FROM runs WHERE `+where, args...)
}

func scanRun(rows *sql.Rows, r *Run) error {
	var id int64
	var specs, report []byte
	if err := rows.Scan(&id, &r.Root, &r.Path, &r.OneOff, &r.Offered, &specs, &report, &r.Original); err != nil {
		return err
	}
	var stored []storedObjective
	if err := errors.Join(json.Unmarshal(specs, &stored), json.Unmarshal(report, r.stored())); err != nil {
		return err
	}
	for _, entry := range stored {
		o, err := objectives.Parse(entry.Path, entry.Spec)
		if err != nil {
			return err
		}
		if entry.Guard {
			r.Guards = append(r.Guards, o)
		} else {
			r.Pursued = append(r.Pursued, o)
		}
	}
	r.Report.Run = id
	r.nameFile()
	return nil
}

// nameFile makes the report follow a rename, as the row does. One from schema 1 lists no files, and changed only its own.
func (r *Run) nameFile() {
	report := &r.Report
	if report.Files == nil {
		if report.Files = []agent.FileChange{}; r.Offered || report.Shown() > 0 {
			report.Files = append(report.Files, agent.FileChange{File: report.File, Change: "modified"})
		}
	}
	if r.Path == r.Root {
		return
	}
	for i, changed := range report.Files {
		if changed.File == report.File {
			report.Files[i].File = r.File()
		}
	}
	report.File = r.File()
}

// Iterations returns the run's iterations from 1 on, without their texts.
func (s *Store) Iterations(run int64) ([]agent.Iteration, error) {
	return query(s, func(rows *sql.Rows, it *agent.Iteration) error {
		var record []byte
		if err := rows.Scan(&record); err != nil {
			return err
		}
		return json.Unmarshal(record, it)
	}, `SELECT record FROM iterations WHERE run = ? AND n > 0 ORDER BY n`, run)
}

// WithText lists the run's iterations that have a text.
func (s *Store) WithText(run int64) ([]int, error) {
	return query(s, column[int], `SELECT n FROM iterations WHERE run = ? AND body NOT NULL`, run)
}

// Text returns an iteration's text, or nil if there is no such iteration or its reply held no candidate.
func (s *Store) Text(run int64, n int) (*string, error) {
	return first(query(s, column[string], `SELECT body FROM iterations WHERE run = ? AND n = ? AND body NOT NULL`, run, n))
}
