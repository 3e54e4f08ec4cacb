package lsp

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
)

// batchArguments name a batch. With no run they mean the one on offer.
type batchArguments struct {
	Run int64
	// Files, unless it is nil, keeps only that part of the batch.
	Files oneOrMore
}

type deliveredNotice struct {
	rootTarget
	Run     int64        `json:"run"`
	Applied bool         `json:"applied"`
	Files   []fileAnswer `json:"files"`
	Message string       `json:"message"`
}

func (p *project) result(args batchArguments) (runner.Candidate, error) {
	root := p.home.file.Root
	if args.Run == 0 {
		batches, err := p.runner.Batches(root)
		if args.Run = batches.Offer; err == nil && args.Run == 0 {
			err = errors.New("no batch is ready to review: fix an objective first")
		}
		if err != nil {
			return runner.Candidate{}, err
		}
	}
	candidate, err := p.runner.Candidate(args.Run, nil)
	switch {
	case err != nil:
		return candidate, err
	case candidate.File != p.home.file:
		return candidate, fmt.Errorf("run %d is not a batch of this project", args.Run)
	case len(candidate.Others) == 0:
		return candidate, fmt.Errorf("run %d changes no file", args.Run)
	case args.Files == nil:
		return candidate, nil
	case len(args.Files) == 0:
		return candidate, errors.New("every file is left out: keep one, or discard the batch")
	}
	for _, file := range args.Files {
		if _, changes := candidate.Others[file]; !changes {
			return candidate, fmt.Errorf("run %d does not change %s", args.Run, file)
		}
	}
	return candidate.Only(args.Files...), nil
}

func (s *server) previewWorkspace(c call, args batchArguments) (any, error) {
	candidate, err := c.project.result(args)
	if err != nil {
		return nil, err
	}
	return onView{s.buffersOf(c.document)}.preview(candidate, fmt.Sprintf("%s.run-%d.diff", filepath.Base(candidate.File.Root), candidate.Run))
}

// applyWorkspace answers at once, since the change may have to be checked again first.
func (s *server) applyWorkspace(c call, args batchArguments) (any, error) {
	p := c.project
	candidate, err := p.result(args)
	if err != nil {
		return nil, err
	}
	return runAnswer{candidate.Run}, p.begin(delivering, func(j *job) {
		j.report("applying")
		to := s.buffersOf(p.home)
		delivery, err := s.runner.Apply(j.ctx, candidate, to)
		severity, caveat := protocol.MessageTypeInfo, to.caveat(delivery)
		message := strings.TrimSpace(fmt.Sprintf("Applied to %s. %s", words.Count(len(to.written), "file"), caveat))
		switch {
		case err != nil:
			severity, message = protocol.MessageTypeWarning, fmt.Sprintf("Not applied: %s.", explainUndelivered(err, candidate.Run))
		case len(to.written) == 0:
			message = "The files have this change already."
		case caveat != "":
			severity = protocol.MessageTypeWarning
		}
		_, _ = p.refreshBoard(lately(s, p.home.file.Root)) // The next look mends what this one misses.
		message = plainLine(words.Sentence(message, nil))
		p.conclude(j, severity, message)
		s.tell("goal/workspaceDelivered", deliveredNotice{p.target(c.uri), candidate.Run, err == nil, to.written, message})
	})
}

func (s *server) discardWorkspace(c call, args struct{ Run int64 }) (any, error) {
	candidate, err := c.project.result(batchArguments{Run: args.Run})
	if err != nil {
		return nil, err
	}
	defer c.project.touch()
	return nil, s.runner.DiscardRun(candidate.Run)
}
