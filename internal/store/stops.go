package store

import (
	"database/sql"
	"encoding/json"

	"goal-lsp/agent"
)

const keepStopsPerRoot = 200

// A Stop is the hook's verdict on a coding agent that wanted to stop. It has the form of a report whose run is 0.
// Its outcome is met, blocked, exhausted if the agent was let go with something unmet, or failed if something went unchecked.
type Stop struct {
	agent.Report
	// Session is the agent's own id for its conversation.
	Session string `json:"session"`
}

// AddStop records a verdict, and drops those that the ledger no longer retains.
func (s *Store) AddStop(root string, stop Stop) error {
	return s.exec(`INSERT INTO stops VALUES (NULL, ?, ?, ?);
		DELETE FROM stops WHERE started_at < ?;
		DELETE FROM stops WHERE id IN (SELECT id FROM stops WHERE root = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`,
		root, now(), encode(stop), now()-keepFor.Milliseconds(), root, keepStopsPerRoot)
}

// Stops returns the verdicts under the root, newest first.
func (s *Store) Stops(root string) ([]Stop, error) {
	return query(s, func(rows *sql.Rows, stop *Stop) error {
		var report []byte
		if err := rows.Scan(&report); err != nil {
			return err
		}
		return json.Unmarshal(report, stop)
	}, `SELECT report FROM stops WHERE root = ? ORDER BY id DESC`, root)
}
