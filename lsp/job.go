package lsp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/protocol"

	"goal-lsp/agent"
	"goal-lsp/internal/text"
)

// A job is background work on a document or on a project's home, which the editor shows as progress and can cancel.
type job struct {
	*server
	document *document
	kind     jobKind
	token    protocol.String
	ctx      context.Context
	// cancel ends ctx, with a cause that a run gives as its reason.
	cancel context.CancelCauseFunc
	// done is closed once the job has sent all that it will.
	done chan struct{}
	// shown asks the editor, once, to show the job, and reports whether it will.
	shown func() bool

	// progress is a run's. The server's mutex guards it.
	progress *agent.Progress
}

type jobKind int

const (
	running jobKind = iota
	delivering
	evaluating
	onSave
	// planting is the trial of a delivered change's strength.
	planting
	// fixing is a batch. Stopping it ends its runs, and what they found is still checked together.
	fixing
)

// spawn puts a job on the document before it returns, so that the next message can stop it, and does its work in the background.
func (s *server) spawn(d *document, kind jobKind, work func(*job)) error {
	ctx, cancel := context.WithCancelCause(s.working)
	j := &job{server: s, document: d, kind: kind, ctx: ctx, cancel: cancel, done: make(chan struct{})}
	j.shown = sync.OnceValue(j.begin)
	s.change(d, func(now *state) {
		s.tokens++
		j.token = protocol.String(fmt.Sprintf("goal-%d", s.tokens))
		now.jobs, now.closed = append(slices.Clone(now.jobs), j), false
	})
	release := func() { j.forget(); close(j.done) }
	if !s.background(func() { defer release(); work(j) }) {
		release()
		return errors.New("the server is shutting down")
	}
	return nil
}

func (j *job) stop() { j.cancel(nil) }

func (j *job) begin() bool {
	if !j.editor.progress {
		return false
	}
	ctx, cancel := context.WithTimeout(j.root, echoTimeout)
	defer cancel()
	if j.client.WorkDoneProgressCreate(ctx, &protocol.WorkDoneProgressCreateParams{Token: j.token}) != nil {
		return false
	}
	name := j.document.file.Path
	if j.document.isHome() {
		name = filepath.Base(j.document.file.Root)
	}
	j.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Goal: " + text.OneLine(name, 60), Cancellable: new(true)})
	return true
}

func (j *job) report(message string) {
	if j.shown() {
		j.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: new(plainLine(message)), Cancellable: new(true)})
	}
}

// forget takes the job off its document, which it does ahead of its last words, so that the editor's reply to them finds it gone.
func (j *job) forget() {
	j.stop()
	j.change(j.document, func(now *state) {
		now.jobs = slices.DeleteFunc(slices.Clone(now.jobs), func(other *job) bool { return other == j })
	})
}

// end closes the job's progress with a last word.
func (j *job) end(message string) {
	if j.shown() {
		j.send(&protocol.WorkDoneProgressEnd{Kind: "end", Message: new(text.OneLine(message, 200))})
	}
}

func (j *job) send(value any) {
	encoded, _ := protocol.Marshal(value) // The progress types are plain data.
	j.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: j.token, Value: encoded})
}

// run returns the job that is a run, or nil.
func (now state) run() *job { return now.job(running) }

// job returns the first job of that kind, or nil.
func (now state) job(kind jobKind) *job {
	if i := slices.IndexFunc(now.jobs, func(j *job) bool { return j.kind == kind }); i >= 0 {
		return now.jobs[i]
	}
	return nil
}

// stopJobs stops the document's jobs of the given kinds, or all of them.
func (s *server) stopJobs(d *document, kinds ...jobKind) {
	for _, j := range s.snapshot(d).jobs {
		if len(kinds) == 0 || slices.Contains(kinds, j.kind) {
			j.stop()
		}
	}
}

// endJobs stops the document's jobs and waits for their last words. It reports whether one was a run.
func (s *server) endJobs(ctx context.Context, d *document) (ran bool, err error) {
	now := s.snapshot(d)
	for _, j := range now.jobs {
		j.stop()
	}
	for _, j := range now.jobs {
		select {
		case <-j.done:
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
	return now.run() != nil, nil
}

func (s *server) WorkDoneProgressCancel(_ context.Context, params *protocol.WorkDoneProgressCancelParams) error {
	documents := s.allDocuments()
	for _, p := range s.allProjects() {
		documents = append(documents, p.home)
	}
	for _, d := range documents {
		for _, j := range s.snapshot(d).jobs {
			if params.Token == j.token {
				j.stop()
			}
		}
	}
	return nil
}

// notify sends under the root context, so that a stopped job can still say so.
func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.root, method, params); err != nil {
		slog.Debug("a notification was not sent", "method", method, "err", err)
	}
}

// say shows one short line. More would stop Neovim at a prompt.
func (s *server) say(severity protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: severity, Message: "Goal: " + plainLine(message)})
}
