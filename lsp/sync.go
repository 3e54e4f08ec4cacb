package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"time"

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
		now.saved, now.unreported = "", nil
		now.endClosing()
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
		now.version, now.typed, s.keystroke = params.TextDocument.Version, time.Now(), time.Now()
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

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	d, err := s.document(string(params.TextDocument.URI))
	if err != nil {
		return err
	}
	if isObjectiveFile(d.file.Path) {
		s.outdate(s.allDocuments()...)
	}
	if d.file.IsTest() {
		s.dropAdvice(d.file.Root)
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

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.diskChanged()
	s.outdate(s.allDocuments()...)
	return nil
}
