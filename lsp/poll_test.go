package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"goal-lsp/internal/config"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

// An idle poll must cost the sum of the open files and the objectives, and not their product. Allocations stand in for time.
func TestAnIdlePollReadsNoObjective(t *testing.T) {
	const buffers, goals = 50, 100
	root := t.TempDir()
	write := func(n int, content string) {
		if err := os.WriteFile(filepath.Join(root, ".goals", fmt.Sprintf("g%d.yaml", n)), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(filepath.Join(root, ".goals"), 0o755); err != nil {
		t.Fatal(err)
	}
	for n := range goals {
		write(n, "criteria: [{forbid: bad}]\n")
	}
	s := &server{documents: map[string]*document{}, outdated: map[*document]bool{}}
	s.runner = runner.New(config.Settings{Database: filepath.Join(t.TempDir(), "goals.db")})
	defer s.runner.Close()
	for n := range buffers {
		s.documentOf(workspace.File{Root: root, Path: fmt.Sprintf("d%d/f%d.py", n%10, n)}).open = true
	}
	var seen watch
	s.poll(&seen)
	clear(s.outdated)
	if allocations := testing.AllocsPerRun(3, func() { s.poll(&seen) }); allocations > buffers*goals || len(s.outdated) > 0 {
		t.Errorf("an idle poll made %v allocations and outdated %d files", allocations, len(s.outdated))
	}
	write(7, "criteria: [{forbid: worse}]\n")
	if s.poll(&seen); len(s.outdated) != buffers {
		t.Errorf("a changed objective outdated %d files", len(s.outdated))
	}
}
