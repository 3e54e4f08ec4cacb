package lsp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"goal-lsp/internal/runner"
)

// candidateArguments name a text in the ledger. With no run they mean the offer; with no iteration, what the run shows.
type candidateArguments struct {
	Run       int64
	Iteration *int
}

func (s *server) candidate(d *document, args candidateArguments) (state, runner.Candidate, error) {
	now, status, err := s.status(d)
	switch {
	case err != nil:
		return now, runner.Candidate{}, err
	case args.Run != 0:
	case status.Offer != nil:
		args.Run = status.Offer.Run
	case args.Iteration != nil && status.LastRun != nil:
		args.Run = status.LastRun.Run
	default:
		return now, runner.Candidate{}, fmt.Errorf("nothing is ready to review for %s: run its objective, or name a run from its history", d.file.Path)
	}
	candidate, err := s.runner.Candidate(args.Run, args.Iteration)
	if err == nil && candidate.File.Abs() != d.file.Abs() && !changesFromElsewhere(candidate, d) {
		err = fmt.Errorf("run %d is of %s, not of this file", args.Run, subjectOf(candidate))
	}
	return now, candidate, err
}

// changesFromElsewhere reports whether the document is among the other files of a candidate, and so has its run in its history.
func changesFromElsewhere(c runner.Candidate, d *document) bool {
	_, changes := c.Others[d.file.Path]
	return changes && c.File.Root == d.file.Root
}

func subjectOf(c runner.Candidate) string {
	if c.File == runner.WholeProject(c.File.Root) {
		return "the project"
	}
	return c.File.Path
}

// scratch writes a file for the user to look at, in place of the last one. An editor with no plugin is asked to show it.
func (s *server) scratch(name, content string) (file string, err error) {
	dir := filepath.Join(s.runner.Settings.Cache, "preview")
	file = filepath.Join(dir, name)
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
		return "", err
	}
	if !s.editor.plugin {
		s.background(func() {
			if s.show(uri.File(file), 0) != nil {
				s.say(protocol.MessageTypeInfo, "Open "+file)
			}
		})
	}
	return file, nil
}

// show asks even an editor that does not advertise it: Helix does not, and can.
func (s *server) show(target uri.URI, line int) error {
	ctx, cancel := context.WithTimeout(s.root, echoTimeout)
	defer cancel()
	params := &protocol.ShowDocumentParams{URI: target, TakeFocus: new(true)}
	if line > 0 {
		at := protocol.Position{Line: uint32(line - 1)}
		params.Selection = &protocol.Range{Start: at, End: at}
	}
	shown, err := s.client.ShowDocument(ctx, params)
	if err == nil && (shown == nil || !shown.Success) {
		err = errors.New("the editor did not show it")
	}
	return err
}

func (s *server) apply(c call, args candidateArguments) (any, error) {
	return s.deliver(c.document, args, s.runner.Apply)
}

func (s *server) restore(c call, args candidateArguments) (any, error) {
	return s.deliver(c.document, args, s.runner.Restore)
}

// deliver answers at once, since a merged text has to be checked first, and announces the end.
func (s *server) deliver(d *document, args candidateArguments, how func(context.Context, runner.Candidate, runner.Destination) (runner.Delivery, error)) (any, error) {
	_, candidate, err := s.candidate(d, args)
	if err != nil {
		return nil, err
	}
	return fields{"run": candidate.Run, "iteration": candidate.Iteration}, s.spawn(d, delivering, func(j *job) {
		j.report("applying")
		to := s.buffersOf(d)
		delivery, err := how(j.ctx, candidate, to)
		j.forget()
		message := "applied"
		if err != nil {
			message = fmt.Sprintf("Not applied: %s.", s.inWords(d, candidate.Run, explainUndelivered(err, candidate.Run)))
			s.say(protocol.MessageTypeWarning, message)
		} else if now := s.snapshot(d); now.run() == nil && candidate.File.Abs() == d.file.Abs() {
			s.publishNow(s.takeDelivery(d, delivery)...)
		}
		if caveat := to.caveat(delivery); caveat != "" {
			message = "Applied. " + s.inWords(d, candidate.Run, caveat)
			s.say(protocol.MessageTypeWarning, message)
		}
		j.end(message)
		s.announce("goal/delivered", d, fields{
			"run": candidate.Run, "iteration": candidate.Iteration, "applied": err == nil, "files": to.written, "message": message,
		})
		if err == nil {
			s.adviseOn(d, candidate, delivery.Objectives)
		}
	})
}

func (s *server) discard(c call, args candidateArguments) (any, error) {
	if _, candidate, err := s.candidate(c.document, args); err == nil && changesFromElsewhere(candidate, c.document) {
		return nil, s.runner.DiscardRun(candidate.Run)
	}
	return nil, s.runner.Discard(c.document.file, args.Run)
}

func (s *server) history(c call, args candidateArguments) (any, error) {
	reports, err := s.runner.History(c.document.file)
	answers := []reportAnswer{}
	for _, r := range reports {
		if args.Run == 0 || r.Run == args.Run {
			answers = append(answers, s.describeRun(r))
		}
	}
	return answers, err
}
