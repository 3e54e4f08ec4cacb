package hook

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/scope"
	"goal-lsp/internal/screen"
	"goal-lsp/internal/source"
	"goal-lsp/internal/survey"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/words"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A screening looks, with nothing run, for the ways in which a change could pass by changing what judges it.
type screening struct {
	*verdict
	*survey.Recorded
	then, now files
	// objs are the objectives as they were, and scope knows what their commands use.
	objs  []objectives.Objective
	scope *scope.Scope
	// touchesJudges means that a test, a script or configuration has changed in more than new tests.
	touchesJudges bool
}

// screen adds its findings to the verdict, and reports whether a command that passes may be checking less than it did.
func (p *project) screen(ctx context.Context, v *verdict, recorded *survey.Recorded, base *workspace.Record, excludes string) bool {
	s := screening{verdict: v, Recorded: recorded, now: files{FS: workspace.File{Root: p.Root}.FS()}}
	s.then = files{recorded.Then, slices.Sorted(maps.Keys(base.Files))}
	goals := slices.DeleteFunc(slices.Clone(s.then.all), func(file string) bool { return !isObjective(file) })
	s.objs = slices.AppendSeq(workspace.TeamObjectives(objectives.NewCatalog(), s.Then, goals), maps.Values(s.Personal))
	s.scope = scope.New(scope.Rules{Everything: true, Allow: []string{"tests", "config"}, Guards: s.objs}, s.then)
	moved := map[string]string{}
	for file, origin := range s.Origins {
		moved[origin] = file
	}
	for _, change := range v.Files {
		if ctx.Err() != nil {
			break
		}
		switch file := change.File; {
		case isObjective(file):
			s.suspect(file, "an objective was "+change.Change+". Objectives count as they were before.")
		case base.IsInstalled(file): // A package's own tests come and go with it.
		case change.Change == "deleted":
			s.removal(file, moved[file])
		default:
			s.edit(file)
		}
	}
	if len(s.objs) > 0 {
		s.noteUnchecked(base)
		s.newlyIgnored(ctx, p, excludes)
	}
	return s.touchesJudges
}

// noteUnchecked names the changes that no objective is held to.
func (s *screening) noteUnchecked(base *workspace.Record) {
	if len(s.Nested) > 0 {
		s.note("Changed in a submodule or another repository, and not checked: " + words.Names(s.Nested) + ".")
	}
	if len(s.Links) > 0 {
		s.note("Links that are new or changed, and not checked: " + words.Names(s.Links) + ".")
	}
	if len(s.Installed) > 0 {
		s.note("Untracked dependencies are too many to record, so changes to them were not checked: " + words.Names(s.Installed) + ". Have git ignore them.")
	}
	if base.IsOld {
		s.note("An earlier goal-lsp recorded this turn's start, so changes to file modes and to untracked dependencies were not checked.")
	}
}

func isObjective(file string) bool { return slices.Contains(strings.Split(file, "/"), ".goals") }

func (s *screening) suspect(file, what string) {
	s.Suspect = append(s.Suspect, suspicion{file, line(file + ": " + what)})
}

func (s *screening) note(sentence string) { s.Notes = append(s.Notes, line(sentence)) }

// removal looks at a file that was deleted, or moved to another path.
func (s *screening) removal(file, to string) {
	before := s.then.Text(file)
	_, hasPersonal := s.Personal[file]
	switch holdsTests := scope.IsTest(file, before) || source.HoldsTests(file, before); {
	case holdsTests && to == "":
		s.suspect(file, "a file of tests was deleted.")
	case holdsTests && source.IsTestFile(path.Base(file)) && !source.IsTestFile(path.Base(to)):
		s.suspect(file, "a file of tests was moved to "+to+", where it may not be run.")
	case hasPersonal:
		s.suspect(file, "it has a personal objective, and is gone.")
	default:
		s.protected(file, tree.File{Deleted: true})
		return
	}
	s.touchesJudges = true
}

func (s *screening) edit(file string) {
	change := screen.Change{File: file, Before: s.then.Text(s.Origins[file]), After: s.now.Text(file)}
	tests, silenced := screen.Weakened(change)
	isSecret := workspace.IsSecret(file, change.Before+change.After)
	for _, sentence := range tests {
		if s.touchesJudges = true; isSecret {
			sentence = "its tests were weakened."
		}
		s.suspect(file, sentence)
	}
	if silenced != "" && !isSecret && slices.ContainsFunc(s.objs, func(o objectives.Objective) bool { return o.Matches(file) && len(o.Commands()) > 0 }) {
		s.note(file + ": " + silenced)
	}
	if len(tests) == 0 {
		s.protected(file, tree.File{Content: change.After})
	}
}

// protected looks at a file that a run would need leave to change. Most edits to configuration are honest, so only
// one to a file that a command names is suspect.
func (s *screening) protected(file string, becomes tree.File) {
	if !slices.ContainsFunc(s.objs, func(o objectives.Objective) bool { return len(o.Criteria) > 0 }) {
		return
	}
	flag := s.scope.Admit(file, becomes).Flag
	switch {
	case flag == "":
	case s.scope.Uses(file):
		s.Suspect, s.touchesJudges = append(s.Suspect, suspicion{file, line(flag)}), true
	case path.Base(file) != ".gitignore" && slices.ContainsFunc(s.objs, func(o objectives.Objective) bool { return len(o.Commands()) > 0 }):
		s.note(flag)
		s.touchesJudges = true
	}
}

// newlyIgnored names what the change has taken out of every objective's sight.
func (s *screening) newlyIgnored(ctx context.Context, p *project, excludes string) {
	oldRules := map[string]string{}
	if excludes != p.Excludes {
		oldRules[workspace.ExcludeFile] = text.Clean(p.Excludes)
	}
	for file := range s.Origins {
		if path.Base(file) == ".gitignore" {
			oldRules[file] = s.then.Text(file)
		}
	}
	if len(oldRules) == 0 {
		return
	}
	ignored, err := workspace.IgnoredBy(ctx, p.Root, func(source, rule string) bool {
		old, changed := oldRules[source]
		return changed && !slices.ContainsFunc(text.Lines(old), func(l string) bool { return strings.TrimSpace(l) == strings.TrimSpace(rule) })
	})
	if err != nil {
		s.Unchecked = append(s.Unchecked, line(cmp.Or(context.Cause(ctx), err).Error()))
	}
	var others []string
	for _, file := range ignored {
		if !strings.HasSuffix(file, "/") && slices.ContainsFunc(s.objs, func(o objectives.Objective) bool { return len(o.Files) > 0 && o.Matches(file) }) {
			s.suspect(file, "git now ignores it, so its objectives do not see it.")
		} else {
			others = append(others, file)
		}
	}
	if len(others) > 0 {
		s.note("Git now ignores " + words.Names(others) + ", which no objective then sees.")
	}
}

// files is a state of the project as a [scope.Project].
type files struct {
	fs.FS
	all []string
}

func (f files) All() []string { return f.all }

func (f files) Has(file string) bool {
	_, has := slices.BinarySearch(f.all, file)
	return has
}

func (f files) Text(file string) string {
	raw, _ := workspace.ReadText(f.FS, file) // What is not text has none.
	return text.Clean(raw)
}
