package lsp

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"go.lsp.dev/protocol"
)

// reopenGrace is how long a run outlives the close of its file, since an editor reloads a file by closing and opening it.
// A rename is reported only after the close, so the run on a file that has gone gets renameGrace.
const (
	reopenGrace = time.Second
	renameGrace = 5 * time.Second
)

var errClosed = errors.New("the file was closed")

// DidClose stops what is being spent on the file, unless it is opened again at once. A run's best stays on offer.
func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	path, _ := pathOf(string(params.TextDocument.URI))
	s.mu.Lock()
	s.strays = slices.DeleteFunc(s.strays, func(stray string) bool { return stray == path })
	s.mu.Unlock()
	d, err := s.document(string(params.TextDocument.URI))
	if err != nil {
		return err
	}
	closing := make(chan struct{})
	s.change(d, func(now *state) {
		now.endClosing()
		now.open, now.text, now.saved, now.typed, now.closing = false, "", "", time.Time{}, closing
	})
	s.stopJobs(d, delivering, evaluating, onSave)
	run := s.snapshot(d).run()
	waitAndClose := func() {
		grace := reopenGrace
		if _, err := os.Lstat(path); err != nil {
			grace = renameGrace
		}
		select {
		case <-closing:
		case <-run.done:
		case <-time.After(grace):
		}
		s.closeForGood(d, closing)
	}
	if run == nil || !s.background(waitAndClose) {
		s.closeForGood(d, closing)
	}
	return nil
}

// closeForGood does nothing if the document has been opened since that close.
func (s *server) closeForGood(d *document, closing chan struct{}) {
	s.change(d, func(now *state) {
		if now.closing != closing {
			closing = nil
			return
		}
		if run := now.run(); run != nil {
			run.cancel(errClosed)
		}
		now.closed, now.advice = true, advice{}
		now.endClosing()
	})
	if closing != nil {
		s.outdate(s.setVerdicts(d, nil)...)
	}
}

func (now *state) endClosing() {
	if now.closing != nil {
		close(now.closing)
		now.closing = nil
	}
}

// awaitReopening returns once a document that was just closed is open again, or is closed for good, which is an error.
func (s *server) awaitReopening(d *document) error {
	if closing := s.snapshot(d).closing; closing != nil {
		<-closing
	}
	if s.snapshot(d).closed {
		return errClosed
	}
	return nil
}
