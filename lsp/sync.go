package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// The notifications here run on the connection's reader, in order. They call neither the editor nor the database.

type textDocument struct {
	URI     string
	Version int32
	Text    string
}

func (s *server) didOpen(data []byte) (any, error) {
	var params struct{ TextDocument textDocument }
	if err := json.Unmarshal(data, &params); err != nil {
		return nil, err
	}
	opened := params.TextDocument
	d, err := s.opening(opened.URI)
	if err != nil {
		return nil, err
	}
	s.change(d, func(now *state) {
		now.uri, now.version = uri.URI(opened.URI), opened.Version
		now.open, now.closed, now.lost, now.status = true, false, nil, ""
		now.setText(opened.Text, true)
		now.saved = ""
	})
	s.noteSaved(d)
	s.outdate(d)
	return nil, nil
}

func (s *server) didChange(data []byte) (any, error) {
	var params struct {
		TextDocument   textDocument
		ContentChanges []struct {
			Range *protocol.Range
			Text  *string
		}
	}
	if err := json.Unmarshal(data, &params); err != nil {
		s.loseSync(params.TextDocument.URI, errors.New("a change could not be read"))
		return nil, err
	}
	d, err := s.document(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	s.change(d, func(now *state) {
		if !now.open {
			return
		}
		now.version = params.TextDocument.Version
		for i, c := range params.ContentChanges {
			last := i == len(params.ContentChanges)-1
			switch {
			case c.Text == nil:
				now.lost = errors.New("a change had no text")
			case c.Range == nil:
				now.lost = nil
				now.setText(*c.Text, last)
			default:
				now.setText(applyEdits(now.text, []protocol.TextEdit{{Range: *c.Range, NewText: *c.Text}}), last)
			}
		}
	})
	s.outdate(d)
	return nil, nil
}

func (now *state) setText(content string, whole bool) {
	now.text = content
	now.edit.observe(content, whole)
}

// loseSync keeps the server from editing a buffer whose text it no longer knows.
func (s *server) loseSync(spelled string, why error) {
	if d, err := s.document(spelled); err == nil {
		s.change(d, func(now *state) { now.open, now.lost = true, why })
		s.outdate(d)
	}
}

// DidClose stops what is being spent on the file. A run's best stays on offer.
func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	path, _ := pathOf(string(params.TextDocument.URI))
	s.mu.Lock()
	s.strays = slices.DeleteFunc(s.strays, func(stray string) bool { return stray == path })
	s.mu.Unlock()
	d, err := s.document(string(params.TextDocument.URI))
	if err != nil {
		return err
	}
	s.change(d, func(now *state) { now.open, now.closed, now.text, now.saved = false, true, "", "" })
	s.stopJobs(d)
	s.outdate(s.setVerdicts(d, nil)...)
	return nil
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	d, err := s.document(string(params.TextDocument.URI))
	if err != nil {
		return err
	}
	if isObjectiveFile(d.file.Path) {
		s.outdate(s.allDocuments()...)
	}
	saved, err := s.read(d)
	if err != nil {
		return err
	}
	s.change(d, func(now *state) { now.saved = now.text })
	s.diskChanged()
	s.stopJobs(d, onSave)
	return s.spawn(d, onSave, func(j *job) { j.checkOnSave(saved.text) })
}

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

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.diskChanged()
	s.outdate(s.allDocuments()...)
	return nil
}
