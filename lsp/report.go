package lsp

import (
	"cmp"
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
	_, status, err := s.status(c.document)
	switch {
	case err != nil:
		return nil, err
	case args.Run != 0:
	case status.LastRun == nil:
		return nil, fmt.Errorf("%s has had no run to report on: run its objective first", status.File)
	default:
		args.Run = status.LastRun.Run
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
	file, err := s.scratch(fmt.Sprintf("%s.run-%d%s", path.Base(story.File), story.Run, report.StoryExtensions[format]), content.String())
	return fields{"run": story.Run, "format": format, "content": content.String(), "path": file}, err
}
