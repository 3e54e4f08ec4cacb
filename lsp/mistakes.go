package lsp

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

func isObjectiveFile(file string) bool {
	return path.Base(path.Dir(file)) == ".goals" && (path.Ext(file) == ".yaml" || path.Ext(file) == ".yml")
}

// addMistakes marks what is wrong in a file of .goals: in its text, beside its neighbours, and in what it refers to.
func (s *server) addMistakes(sheet *sheet, file workspace.File) {
	o, err := objectives.Parse(file.Path, []byte(sheet.clean))
	mistakes, _ := errors.AsType[objectives.Mistakes](err)
	if saved, _ := file.Read(); err == nil {
		_, onDisk := objectives.Parse(file.Path, []byte(saved))
		_, inScope := s.runner.Team(workspace.File{Root: file.Root, Path: path.Dir(file.Path)})
		// What the saved text alone has wrong, the buffer has mended.
		own, _ := errors.AsType[objectives.Mistakes](onDisk)
		mistakes = slices.DeleteFunc(inScope, func(m objectives.Mistake) bool { return m.Path != file.Path || slices.Contains(own, m) })
		s.addIdleReferences(sheet, file.Root, o)
	}
	sheet.addMistakes(protocol.DiagnosticSeverityError, mistakes)
	sheet.addMistakes(protocol.DiagnosticSeverityWarning, objectives.Warnings(file.Path, []byte(sheet.clean)))
}

// addPassedOver marks a file in .goals that looks like an objective and is not read.
func (s *server) addPassedOver(sheet *sheet, file workspace.File) {
	if dir, _, found := strings.Cut("/"+file.Path, "/.goals/"); found {
		warnings := s.runner.Warnings(file.Root, path.Join(".", dir))
		sheet.addMistakes(protocol.DiagnosticSeverityWarning, slices.DeleteFunc(warnings, func(m objectives.Mistake) bool { return m.Path != file.Path }))
	}
}

func (s *sheet) addMistakes(severity protocol.DiagnosticSeverity, mistakes objectives.Mistakes) {
	for _, mistake := range mistakes {
		s.add(mistake.Line, severity, "objective-file", mistake.Message)
		if mistake.Line >= 1 && mistake.Line <= len(s.lines) {
			at, runes := &s.diagnostics[len(s.diagnostics)-1].Range, []rune(s.lines[mistake.Line-1])
			at.Start.Character = min(at.End.Character, utf16Length(string(runes[:min(max(mistake.Column-1, 0), len(runes))])))
		}
	}
}

// addIdleReferences marks a schema that cannot be used, and a glob that matches no file.
func (s *server) addIdleReferences(sheet *sheet, root string, o objectives.Objective) {
	lineOf := func(spelled string) int {
		return 1 + max(0, slices.IndexFunc(sheet.lines, func(line string) bool {
			return strings.Contains(line, spelled) && !strings.HasPrefix(strings.TrimSpace(line), "#")
		}))
	}
	engine := s.runner.Engine(root)
	for _, c := range o.Criteria {
		if err := engine.Usable(o, c); err != nil {
			sheet.add(lineOf(c.Text), protocol.DiagnosticSeverityError, "objective-file", err.Error())
		}
	}
	if len(o.Files) == 0 {
		return
	}
	snapshot, err := s.runner.Snapshot(s.working, root, lately(s, root))
	files := snapshot.Files()
	for _, glob := range o.Files {
		alone := objectives.Objective{Path: o.Path, Files: []string{glob}}
		if err == nil && !slices.ContainsFunc(files, alone.Matches) {
			message := fmt.Sprintf("%q matches no file; globs start at the folder that holds .goals", glob)
			sheet.add(lineOf(glob), protocol.DiagnosticSeverityWarning, "objective-file", message)
		}
	}
}

// A brokenAnswer is a mistake in an objective file, with its place.
type brokenAnswer struct {
	Path    string `json:"path"`
	URI     string `json:"uri"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func (s *server) broken(root string, mistakes objectives.Mistakes) []brokenAnswer {
	all := []brokenAnswer{}
	for _, m := range mistakes {
		d := s.documentOf(workspace.File{Root: root, Path: m.Path})
		all = append(all, brokenAnswer{m.Path, string(s.snapshot(d).uri), m.Line, m.Column, m.Message})
	}
	return all
}

// open asks the editor to show a file, for a lens or an action that has no other way to.
func (s *server) open(c call, args struct{ Line int }) (any, error) {
	target := s.snapshot(c.document).uri
	s.background(func() {
		if s.show(target, args.Line) != nil {
			s.say(protocol.MessageTypeInfo, "Open "+c.document.file.Path)
		}
	})
	return nil, nil
}
