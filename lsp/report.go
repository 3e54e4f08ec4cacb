package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"goal-lsp/internal/report"
)

type reportArguments struct {
	Run    int64
	Format string
}

// report answers with a run's story, and with a file that holds it. An editor with no plugin is shown it, as Markdown by default.
func (s *server) report(c call, args reportArguments) (any, error) {
	if args.Run == 0 {
		var err error
		if args.Run, err = s.lastRun(c.document); err != nil {
			return nil, err
		}
	}
	story, err := s.runner.Story(args.Run)
	if err != nil {
		return nil, err
	}
	format := cmp.Or(args.Format, "markdown")
	if s.editor.plugin {
		format = cmp.Or(args.Format, "html")
	}
	var content strings.Builder
	if err := report.WriteStory(&content, format, story); err != nil {
		return nil, err
	}
	file, err := s.scratch(fmt.Sprintf("%s.run-%d%s", path.Base(cmp.Or(story.File, "project")), story.Run, report.StoryExtensions[format]), content.String())
	return fields{"run": story.Run, "format": format, "content": content.String(), "path": file}, err
}

// lastRun is the document's newest run or, for a project's home, the newest batch.
func (s *server) lastRun(d *document) (int64, error) {
	if d.isHome() {
		batches, err := s.runner.Batches(d.file.Root)
		if err == nil && batches.Last == 0 {
			err = errors.New("this project has had no batch to report on: fix an objective first")
		}
		return batches.Last, err
	}
	_, status, err := s.status(d)
	switch {
	case err != nil:
		return 0, err
	case status.LastRun == nil:
		return 0, fmt.Errorf("%s has had no run to report on: run its objective first", status.File)
	}
	return status.LastRun.Run, nil
}
