package lsp

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

type shareArguments struct {
	Name   string
	Files  oneOrMore
	DryRun bool `json:"dry_run"`
}

func (s *server) share(c call, args shareArguments) (any, error) {
	d := c.document
	if args.DryRun {
		return s.planShare(d, args)
	}
	s.followProject(rightNow)
	now, status, err := s.status(d)
	if err != nil {
		return nil, err
	}
	shared, err := s.runner.Share(d.file, now.text, args.Name, args.Files)
	if err != nil {
		return nil, err
	}
	s.keepVerdicts(d, stillAsked(now.verdicts, status), shared.Objective)
	s.say(protocol.MessageTypeInfo, fmt.Sprintf("Wrote %s, which covers %s. Commit it to share it.", shared.File.Path, words.Count(shared.Count, "file")))
	return fields{"path": shared.File.Path, "uri": string(s.snapshot(s.documentOf(shared.File)).uri), "count": shared.Count}, nil
}

// keepVerdicts moves the personal objective's verdicts to its new name. The objective's new file makes none of them stale.
func (s *server) keepVerdicts(d *document, earlier []verdict, shared objectives.Objective) {
	snapshot, err := s.runner.Snapshot(s.working, d.file.Root, time.Now())
	if err != nil {
		return
	}
	kept, asked := slices.Clone(earlier), definitions([]objectives.Objective{shared})
	for i := range kept {
		v := &kept[i]
		if id, isPersonal := strings.CutPrefix(v.ID, objectives.Personal+"/"); isPersonal {
			v.ID = shared.Name + "/" + id
			v.criterion = asked[v.ID]
		}
		if !v.moved {
			v.snapshot = snapshot.Around(d.file.Path)
		}
	}
	s.outdate(s.setVerdicts(d, kept)...)
}

// planShare answers what a prompt needs in order to check a name and globs as they are typed.
func (s *server) planShare(d *document, args shareArguments) (any, error) {
	now, err := s.read(d)
	if err != nil {
		return nil, err
	}
	plan := func(globs ...string) (runner.Shared, error) {
		return s.runner.PlanShare(d.file, now.text, args.Name, globs)
	}
	shared, err := plan(args.Files...)
	if err != nil {
		return nil, err
	}
	alone, _ := plan()
	own, ext := alone.Objective.Files[0], path.Ext(d.file.Path)
	suggestions := []fields{{"glob": own, "label": "This file", "count": 1}}
	last := 1
	for _, wider := range [][2]string{
		{own[:strings.LastIndexByte(own, '/')] + "/*" + ext, "Every " + ext + " file in this folder"},
		{"*" + ext, "Every " + ext + " file in the project"},
	} {
		if covered, _ := plan(wider[0]); ext != "" && covered.Count > last {
			suggestions, last = append(suggestions, fields{"glob": wider[0], "label": wider[1], "count": covered.Count}), covered.Count
		}
	}
	return fields{
		"name": shared.Objective.Name, "path": shared.File.Path, "count": shared.Count, "sample": shared.Sample,
		"name_error": messageOf(shared.NameError), "files_error": messageOf(shared.FilesError), "suggestions": suggestions,
	}, nil
}

func messageOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
