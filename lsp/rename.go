package lsp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
)

// DidRenameFiles follows each rename after the one before it.
func (s *server) DidRenameFiles(_ context.Context, params *protocol.RenameFilesParams) error {
	renamed := make(chan struct{})
	s.mu.Lock()
	earlier := s.renamed
	s.renamed = renamed
	s.mu.Unlock()
	follow := func() {
		defer close(renamed)
		<-earlier
		for _, rename := range params.Files {
			from, fromErr := pathOf(rename.OldURI)
			to, toErr := pathOf(rename.NewURI)
			if fromErr != nil || toErr != nil {
				continue
			}
			s.stopRenamed(from, to)
			if err := s.runner.Rename(from, to, s.folderOf(to)); err != nil {
				s.say(protocol.MessageTypeWarning, err.Error())
			}
		}
		s.outdate(s.allDocuments()...)
	}
	if !s.background(follow) {
		close(renamed)
	}
	return nil
}

// awaitRenames lets a command on a file's new name find what was kept under the old one.
func (s *server) awaitRenames() {
	s.mu.Lock()
	renamed := s.renamed
	s.mu.Unlock()
	<-renamed
}

// stopRenamed ends the runs on a file, or on the files of a folder, that has moved, and names that as the cause.
func (s *server) stopRenamed(from, to string) {
	for _, d := range s.allDocuments() {
		now := s.snapshot(d)
		path, _ := pathOf(string(now.uri))
		rest, within := strings.CutPrefix(path, from)
		if run := now.run(); run != nil && within && (rest == "" || os.IsPathSeparator(rest[0])) {
			s.change(d, func(*state) { s.moves[path] = to + rest })
			name, _ := filepath.Rel(s.folderOf(to), to+rest)
			run.cancel(fmt.Errorf("the file was renamed to %s", filepath.ToSlash(name)))
		}
	}
}

// followMove lets the buttons at the end of such a run, which still have the old name, reach the file.
func (s *server) followMove(spelled string) string {
	path, _ := pathOf(spelled)
	s.mu.Lock()
	moved := s.moves[path]
	s.mu.Unlock()
	if _, err := os.Lstat(path); moved != "" && err != nil {
		return moved
	}
	return spelled
}
