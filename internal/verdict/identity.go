package verdict

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
)

// identity is all that two findings must share in order to be one, wherever in their file they lie.
func identity(f evidence.Finding) string {
	switch f.Kind {
	case evidence.FailedTest:
		return f.Test.ID()
	case evidence.Reported:
		return f.File + ": " + f.Key
	}
	return f.Key
}

// A placed finding has what its file's text says of it. For a file that the change did not touch, that is nothing.
type placed struct {
	evidence.Finding
	*fileText
	paired bool
}

// A fileText is one version of a touched file.
type fileText struct {
	lines []string
	// follow maps a line to where it is in the later version, and enclosing to the declaration around it.
	follow    func() func(int) int
	enclosing func() func(int) string
}

func newFileText(file, clean, later string) *fileText {
	return &fileText{
		lines:     text.Lines(clean),
		follow:    sync.OnceValue(func() func(int) int { return text.LineMap(clean, later) }),
		enclosing: sync.OnceValue(func() func(int) string { return source.Enclosing(file, clean) }),
	}
}

// hasLine is false where the text says nothing of the finding.
func (f placed) hasLine() bool {
	return f.fileText != nil && f.Kind == evidence.Reported && len(f.Namesakes) == 0 && f.Line >= 1 && f.Line <= len(f.lines)
}

func (f placed) lineText() string {
	if !f.hasLine() {
		return ""
	}
	return strings.Join(strings.Fields(f.lines[f.Line-1]), "")
}

func (f placed) declaration() string {
	if !f.hasLine() {
		return ""
	}
	return f.enclosing()(f.Line)
}

func (f placed) laterLine() string {
	if !f.hasLine() {
		return strconv.Itoa(f.Line)
	}
	return strconv.Itoa(f.follow()(f.Line))
}

// pairings are tried in order on the findings that are still unpaired. Each gives a finding a key, and pairs an earlier and
// a later finding whose keys are equal. It passes over a finding whose key is nil.
var pairings = []func(f placed) []string{
	// A finding that stayed where it was goes first, so that of two equal ones the copy is the new one.
	func(f placed) []string { return []string{identity(f.Finding), f.lineText(), f.laterLine()} },
	func(f placed) []string { return []string{identity(f.Finding), f.lineText()} },
	func(f placed) []string { return []string{identity(f.Finding), f.declaration()} },
	// Linters put what they say of a whole file on its first line.
	func(f placed) []string {
		return keyIf(f.Line == 1 && f.Kind == evidence.Reported && f.isWholeFile(), identity(f.Finding))
	},
	// A declaration that moved to another file takes its findings along.
	func(f placed) []string { return keyIf(f.declaration() != "", f.Key, f.lineText(), f.declaration()) },
}

func keyIf(holds bool, parts ...string) []string {
	if !holds {
		return nil
	}
	return parts
}

func (f placed) isWholeFile() bool {
	message := strings.ToLower(f.Message)
	return slices.ContainsFunc([]string{"file", "module", "package"}, func(word string) bool { return strings.Contains(message, word) })
}

// match pairs the findings of two results, and returns those that are left of each. They are counted: a second equal one is new.
func match(was, now []evidence.Finding, change Change) (gone, added []evidence.Finding) {
	if len(was) == 0 || len(now) == 0 {
		return slices.Clone(was), slices.Clone(now)
	}
	before, after := place(was, change, true), place(now, change, false)
	for _, key := range pairings {
		waiting := map[string][]*placed{}
		for _, f := range before {
			if parts := key(*f); parts != nil {
				k := strings.Join(parts, "\x00")
				waiting[k] = append(waiting[k], f)
			}
		}
		for _, f := range after {
			if k := strings.Join(key(*f), "\x00"); len(waiting[k]) > 0 {
				f.paired, waiting[k][0].paired, waiting[k] = true, true, waiting[k][1:]
			}
		}
		isPaired := func(f *placed) bool { return f.paired }
		if before, after = slices.DeleteFunc(before, isPaired), slices.DeleteFunc(after, isPaired); len(before) == 0 || len(after) == 0 {
			break
		}
	}
	return unplace(before), unplace(after)
}

func place(all []evidence.Finding, change Change, earlier bool) []*placed {
	texts := map[string]*fileText{}
	result := make([]*placed, len(all))
	for i, f := range all {
		if _, read := texts[f.File]; !read {
			switch before, after, touched := change.texts(f.File); {
			case !touched:
				texts[f.File] = nil
			case earlier:
				texts[f.File] = newFileText(f.File, before, after)
			default:
				texts[f.File] = newFileText(f.File, after, after)
			}
		}
		result[i] = &placed{Finding: f, fileText: texts[f.File]}
	}
	return result
}

func unplace(all []*placed) []evidence.Finding {
	var findings []evidence.Finding
	for _, f := range all {
		findings = append(findings, f.Finding)
	}
	return findings
}

// renamed gives evidence the later names of its files, also where a suite is named after its file or its Python module.
func renamed(e evidence.Evidence, names map[string]string) evidence.Evidence {
	if len(names) == 0 {
		return e
	}
	follow := func(file *string, labels ...*string) {
		later, moved := names[*file]
		if !moved {
			return
		}
		module := func(name string) string {
			return strings.ReplaceAll(strings.TrimSuffix(name, path.Ext(name)), "/", ".")
		}
		for _, label := range labels {
			*label = strings.NewReplacer(*file, later, module(*file), module(later)).Replace(*label)
		}
		*file = later
	}
	e.Findings, e.Passed = slices.Clone(e.Findings), slices.Clone(e.Passed)
	for i := range e.Findings {
		switch f := &e.Findings[i]; {
		case f.Kind == evidence.Crash:
			follow(&f.File, &f.Key)
		case f.Test.File != "":
			follow(&f.Test.File, &f.Test.Suite)
			follow(&f.File)
		default:
			follow(&f.File, &f.Test.Suite)
		}
	}
	for i := range e.Passed {
		follow(&e.Passed[i].File, &e.Passed[i].Suite)
	}
	return e
}
