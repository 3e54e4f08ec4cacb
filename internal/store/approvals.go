package store

import "database/sql"

// A Command is a team objective's command, with the folder that it runs in, relative to the root.
type Command struct {
	Dir  string `json:"dir"`
	Text string `json:"command"`
}

// Approved returns the commands that the user has approved under the root.
func (s *Store) Approved(root string) ([]Command, error) {
	return query(s, func(rows *sql.Rows, c *Command) error { return rows.Scan(&c.Dir, &c.Text) },
		`SELECT dir, command FROM approvals WHERE root = ?`, root)
}

// Approve adds to the root's approved commands.
func (s *Store) Approve(root string, commands []Command) error {
	return s.write(func(tx *sql.Tx) error {
		for _, c := range commands {
			if _, err := tx.Exec(`INSERT OR IGNORE INTO approvals VALUES (?, ?, ?)`, root, c.Dir, c.Text); err != nil {
				return err
			}
		}
		return nil
	})
}

// Revoke withdraws every approval under the root.
func (s *Store) Revoke(root string) error {
	return s.exec(`DELETE FROM approvals WHERE root = ?`, root)
}
