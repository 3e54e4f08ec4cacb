package agent

import (
	"maps"
	"slices"
	"strings"

	"goal-lsp/internal/scope"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

// In the loop a candidate is a change to the user's project. It always holds the run's own file, and any other only
// where that differs from the user's.

// changeOf puts a text of the run's file together with a change to others.
func (l *loop) changeOf(own string, others tree.Change) tree.Change {
	if l.noFile {
		return others.Then(nil)
	}
	return others.Then(tree.Change{l.brief.File: {Content: own}})
}

// others lists, sorted, the files of a change beside the run's own.
func (l *loop) others(change tree.Change) []string {
	return slices.DeleteFunc(change.Files(), func(file string) bool { return file == l.brief.File })
}

// give makes the change the attempt's candidate.
func (l *loop) give(a *attempt, change tree.Change) *attempt {
	a.change, a.Text, a.Others, a.Files = change, new(change[l.brief.File].Content), nil, nil
	if len(l.others(change)) > 0 {
		a.Others, a.Files = change.Without(l.brief.File), l.listing(change)
	}
	return a
}

// changed reports whether the attempt differs from what the user has.
func (l *loop) changed(a *attempt) bool { return !maps.Equal(a.change, l.start) }

// isEmpty reports whether the attempt leaves nothing to judge: an empty file or, in a run with no file, no change.
func (l *loop) isEmpty(a *attempt) bool { return blank(a.text()) && (!l.noFile || len(a.change) == 0) }

// listing says what a change does to each file that it does not leave as the user has it.
func (l *loop) listing(change tree.Change) []FileChange {
	all := []FileChange{}
	for _, edit := range l.edits(l.start, change) {
		if edit.File == l.brief.File && l.isNewFile() {
			edit.Before.Deleted = true
		}
		all = append(all, FileChange{edit.File, edit.Kind()})
	}
	return all
}

func (l *loop) isNewFile() bool {
	_, exists := l.files.Read(l.brief.File)
	return l.Text == "" && !exists
}

// edits lists the files in which two candidates differ.
func (l *loop) edits(before, after tree.Change) []tree.Edit {
	var all []tree.Edit
	for _, file := range before.Then(after).Files() {
		if edit := (tree.Edit{File: file, Before: l.with(before).file(file), After: l.with(after).file(file)}); edit.Before != edit.After {
			all = append(all, edit)
		}
	}
	return all
}

func (l *loop) otherEdits(before, after tree.Change) []tree.Edit {
	return l.edits(before.Without(l.brief.File), after.Without(l.brief.File))
}

// A changedProject is the files that a model may see, as a candidate leaves them.
type changedProject struct {
	saved  scope.Files
	change tree.Change
}

func (l *loop) with(change tree.Change) changedProject { return changedProject{l.files, change} }

func (p changedProject) Files() []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.saved.Files(), p.change.Files()))))
	return slices.DeleteFunc(all, func(file string) bool { return p.change[file].Deleted })
}

func (p changedProject) Read(file string) (string, bool) {
	if becomes, changed := p.change[file]; changed {
		return becomes.Content, !becomes.Deleted
	}
	return p.saved.Read(file)
}

func (p changedProject) file(name string) tree.File {
	content, exists := p.Read(name)
	return tree.File{Content: content, Deleted: !exists}
}

// rules are the brief's scope. A selection keeps a run to its own file.
func (l *loop) rules() scope.Rules {
	b := l.brief
	rules := scope.Rules{File: b.File, Everything: l.noFile, Edit: b.Edit, Allow: b.Allow, Pursued: slices.Clone(b.Pursued), Guards: b.Guards}
	if b.selection().Start > 0 {
		for i := range rules.Pursued {
			rules.Pursued[i].Edit = nil
		}
	}
	return rules
}

// admit lays what is in scope of a proposal over the base, and says why the rest was dropped.
func (l *loop) admit(proposed tree.Change) (change tree.Change, dropped []string) {
	change = l.base.change.Then(nil)
	for _, file := range proposed.Files() {
		becomes, users := proposed[file], l.with(nil).file(file)
		_, isChanged := change[file]
		switch {
		case file == l.brief.File && !becomes.Deleted:
			change[file] = becomes
		case file != l.brief.File && becomes == users && (isChanged || !users.Deleted):
			delete(change, file)
		default:
			answer := l.files.Admit(file, becomes)
			if other := clash(change, file); other != "" && !becomes.Deleted {
				answer = scope.Answer{Refused: file + " and " + other + " cannot both be files, since one lies inside the other"}
			}
			if answer.Refused != "" {
				dropped = append(dropped, strings.TrimSuffix(text.OneLine(answer.Refused, 300), "."))
			} else if becomes != users {
				change[file] = becomes
			}
			if answer.Outside {
				l.need(file)
			}
		}
	}
	return change, dropped
}

// clash returns a file of the change that lies inside the given one, or has it inside, or "" if there is none.
func clash(change tree.Change, file string) string {
	for _, other := range change.Files() {
		if !change[other].Deleted && (strings.HasPrefix(file, other+"/") || strings.HasPrefix(other, file+"/")) {
			return other
		}
	}
	return ""
}

// maxNeeds bounds the files that a run offers to go on with.
const maxNeeds = 10

func (l *loop) need(file string) {
	if !slices.Contains(l.needs, file) && len(l.needs) < maxNeeds {
		l.needs = append(l.needs, file)
	}
}

// needNamed takes note of the files outside the scope that a sentence names, by their path or the end of it.
func (l *loop) needNamed(sentence string) {
	named := " " + strings.NewReplacer("`", " ", "'", " ", `"`, " ", "(", " ", ")", " ", ",", " ", ":", " ", ";", " ", ". ", " ", "./", "").Replace(sentence+" ")
	for _, file := range l.files.Files() {
		base := file[strings.LastIndexByte(file, '/')+1:]
		isNamed := strings.Contains(named, " "+file+" ") && strings.ContainsAny(file, "./") || strings.Contains(named, " "+base+" ") && strings.Contains(base, ".")
		if isNamed && l.files.Admit(file, l.with(nil).file(file)).Outside {
			l.need(file)
		}
	}
}
