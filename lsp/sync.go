package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"goal-lsp/objectives"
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
	d, err := s.document(opened.URI)
	if err != nil {
		return nil, err
	}
	s.change(d, func(now *state) {
		now.uri, now.open, now.version, now.lost, now.status = uri.URI(opened.URI), true, opened.Version, nil, ""
		now.setText(opened.Text)
	})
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
		for _, c := range params.ContentChanges {
			switch {
			case c.Text == nil:
				now.lost = errors.New("a change had no text")
			case c.Range == nil:
				now.lost = nil
				now.setText(*c.Text)
			default:
				start, end := positionOffset(now.text, c.Range.Start), positionOffset(now.text, c.Range.End)
				now.setText(now.text[:min(start, end)] + *c.Text + now.text[max(start, end):])
			}
		}
	})
	s.outdate(d)
	return nil, nil
}

func (now *state) setText(content string) {
	now.text = content
	now.edit.observe(content)
}

func (s *server) loseSync(spelled string, why error) {
	if d, err := s.document(spelled); err == nil {
		s.change(d, func(now *state) { now.lost = why })
	}
}

// DidClose stops what is being spent on the file. A run's best stays on offer.
func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	d, err := s.document(string(params.TextDocument.URI))
	if err != nil {
		return err
	}
	s.change(d, func(now *state) { now.open, now.text = false, "" })
	s.stopJobs(d)
	s.outdate(s.setVerdicts(d, nil)...)
	return nil
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	d, err := s.document(string(params.TextDocument.URI))
	if err != nil {
		return err
	}
	s.background(func() {
		if isObjectiveFile(d.file.Path) {
			s.outdate(s.allDocuments()...)
		}
		now, status, err := s.status(d)
		if err != nil || status.Running() {
			return
		}
		// An objective whose commands are not approved has a diagnostic that says so.
		watching := slices.DeleteFunc(specs(status), func(o objectives.Objective) bool {
			return !o.OnSave || len(awaitingApproval(o, status)) > 0
		})
		if len(watching) > 0 {
			s.evaluate(d, now.text, onSave, func(ctx context.Context) ([]objectives.Result, error) {
				return s.runner.Check(ctx, d.file, now.text, watching)
			})
		}
	})
	return nil
}

func (s *server) DidRenameFiles(_ context.Context, params *protocol.RenameFilesParams) error {
	for _, rename := range params.Files {
		from, fromErr := pathOf(rename.OldURI)
		to, toErr := pathOf(rename.NewURI)
		if err := errors.Join(fromErr, toErr); err != nil {
			return err
		}
		s.background(func() {
			if err := s.runner.Rename(from, to, s.folderOf(to)); err != nil {
				s.say(protocol.MessageTypeWarning, err.Error())
			}
			s.outdate(s.allDocuments()...)
		})
	}
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.outdate(s.allDocuments()...)
	return nil
}
