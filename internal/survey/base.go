package survey

import (
	"context"
	"io/fs"
	"slices"
	"sync"

	"goal-lsp/agent"
	"goal-lsp/internal/evaluate"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A base is the commit that the working tree is compared with.
type base struct {
	root, commit string
	tree         fs.FS
	// origins maps each changed file to its path at the base, which is "" for a new file. Renamed maps back.
	origins, renamed map[string]string
	rewind           func() (evaluate.Rewind, error)
	// texts holds the files that have been read from tree, each by a git process.
	texts sync.Map
}

func openBase(ctx context.Context, root, ref string) (b *base, err error) {
	b = &base{root: root, renamed: map[string]string{}}
	if b.commit, b.origins, err = workspace.Changed(ctx, root, ref); err != nil {
		return nil, err
	}
	for file, origin := range b.origins {
		if origin != "" && origin != file {
			b.renamed[origin] = file
		}
	}
	b.rewind = sync.OnceValues(func() (evaluate.Rewind, error) { return b.undoChanges(ctx) })
	b.tree, err = workspace.AtRef(ctx, root, b.commit)
	return b, err
}

func (b *base) changed(file string) bool {
	_, changed := b.origins[file]
	return changed
}

// read returns a file of the base, unless it is missing or over the size limit.
func (b *base) read(name string) (raw string, ok bool) {
	if known, ok := b.texts.Load(name); ok {
		return known.(string), true
	}
	data, err := fs.ReadFile(b.tree, name)
	if err != nil {
		return "", false
	}
	b.texts.Store(name, string(data))
	return string(data), true
}

// before returns the clean text that a changed file had, if it had one.
func (b *base) before(file string) (clean string, ok bool) {
	if b == nil || b.origins[file] == "" {
		return "", false
	}
	raw, ok := b.read(b.origins[file])
	return text.Clean(raw), ok && text.Validate(raw) == nil
}

// undoChanges leaves a file that is too large to read as it is now.
func (b *base) undoChanges(ctx context.Context) (evaluate.Rewind, error) {
	rewind := evaluate.Rewind{Restored: map[string]string{}}
	names, err := workspace.Deleted(ctx, b.root, b.commit)
	for file, origin := range b.origins {
		if origin == file {
			names = append(names, file)
		} else {
			rewind.Absent = append(rewind.Absent, file)
		}
	}
	slices.Sort(rewind.Absent)
	for _, name := range names {
		if raw, ok := b.read(name); ok {
			rewind.Restored[name] = raw
		}
	}
	return rewind, err
}

// compare keeps of a result only what is new since it was as given. What could not be decided is never old.
// Findings that name no file are in the given one.
func (b *base) compare(c objectives.Criterion, was, now objectives.Result, file string) Result {
	r := Result{Result: now}
	identified := identifiedOnly(now.Findings)
	switch {
	case now.Verdict != objectives.Unmet, now.TimedOut, now.Unbuilt && !was.Unbuilt:
	case len(identified) > 0 && now.Value == nil:
		r.Findings = agent.NewFindings(was.Findings, b.untouchedFirst(identified, file))
		r.Old, r.OldFindings = len(r.Findings) == 0, len(identified)-len(r.Findings)
	case was.Verdict == objectives.Unmet && len(identifiedOnly(was.Findings)) == 0:
		alone := []objectives.Objective{{Criteria: []objectives.Criterion{c}}}
		if agent.Regression(alone, []objectives.Result{was}, []objectives.Result{now}) == "" {
			r.Old, r.OldFindings, r.Findings = true, 1, nil
		}
	}
	return r
}

func identifiedOnly(all []objectives.Finding) []objectives.Finding {
	return slices.DeleteFunc(slices.Clone(all), func(f objectives.Finding) bool { return f.Key == "" })
}

// untouchedFirst orders findings so that, of several identical ones, those on the changed lines count as the new ones.
func (b *base) untouchedFirst(all []objectives.Finding, file string) []objectives.Finding {
	var untouched, touched []objectives.Finding
	written := map[string]map[int]bool{}
	for _, f := range all {
		name := f.File
		if name == "" {
			name = file
		}
		if written[name] == nil {
			written[name] = b.writtenLines(name)
		}
		if written[name][f.Line] {
			touched = append(touched, f)
		} else {
			untouched = append(untouched, f)
		}
	}
	return append(untouched, touched...)
}

// writtenLines gives the lines of a file, counted from 1, that were added or changed.
func (b *base) writtenLines(file string) map[int]bool {
	lines := map[int]bool{}
	if !b.changed(file) {
		return lines
	}
	before, _ := b.before(file)
	now, _ := workspace.File{Root: b.root, Path: file}.Read() // Without a text, the findings only keep their order.
	growth := 0
	for _, h := range text.Diff(before, text.Clean(now)) {
		for i := range h.New {
			lines[h.Start+growth+i+1] = true
		}
		growth += len(h.New) - (h.End - h.Start)
	}
	return lines
}
