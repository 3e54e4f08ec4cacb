package runner

import (
	"context"

	"goal-lsp/internal/workspace"
)

// Disk is the destination for a file that no editor holds.
type Disk struct{ workspace.File }

// Text implements [Destination].
func (d Disk) Text() (string, error) { return d.Read() }

// Replace implements [Destination].
func (d Disk) Replace(_ context.Context, from, to string) error {
	if now, err := d.Read(); err != nil {
		return err
	} else if now != from {
		return ErrChanged
	}
	return d.Write(to)
}
