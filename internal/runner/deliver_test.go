package runner

import (
	"context"
	"path/filepath"
	"testing"

	"goal-lsp/internal/config"
	"goal-lsp/internal/store"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// A ledgerBreaker is a destination after whose write the ledger no longer works.
type ledgerBreaker struct {
	Disk
	ledger *store.Store
}

func (b ledgerBreaker) Write(ctx context.Context, from, to tree.Change) error {
	if err := b.Disk.Write(ctx, from, to); err != nil {
		return err
	}
	return b.ledger.Close()
}

func TestARestoreThatLandedSucceedsThoughTheLedgerFails(t *testing.T) {
	t.Parallel()
	r := New(config.Settings{Database: filepath.Join(t.TempDir(), "goals.db"), Cache: t.TempDir()})
	if err := r.store.Verify(); err != nil {
		t.Fatal(err)
	}
	file := workspace.File{Root: t.TempDir(), Path: "a.txt"}
	c := Candidate{File: file, Text: "restored\n", record: store.Run{Root: file.Root, Path: file.Abs()}}
	_, err := r.Restore(t.Context(), c, ledgerBreaker{NewDisk(file), r.store})
	if saved, _ := file.Read(); saved != c.Text || err != nil {
		t.Errorf("the file has %q and the error is %v, want %q and none", saved, err, c.Text)
	}
}
