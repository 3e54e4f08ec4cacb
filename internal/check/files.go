package check

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"goal-lsp/internal/scope"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// nearFiles is how many files are searched for each prompt of a run that is one of many.
const nearFiles = 64

// Files returns the session's snapshot as a run under the rules may see and change it. It reserves no mirror.
func (s *Session) Files(ctx context.Context, rules scope.Rules) (scope.Files, error) {
	if err := s.hold(ctx); err != nil {
		return nil, err
	}
	saved := s.savedTexts()
	project := savedProject{saved, s.all}
	others := s.others(rules.File)
	policy := workspace.File{Root: s.Root, Path: rules.File}.Policy(project, slices.Concat(rules.Pursued, rules.Guards), others, &s.memo)
	listed := policy.Listed()
	if rules.File != "" {
		listed = append(listed, rules.File)
	}
	for _, file := range listed {
		saved.Include(file)
	}
	// Any objective may come to guard a candidate, by a file that this touches.
	rules.Guards = slices.Concat(rules.Guards, others)
	f := &scopedFiles{
		ctx: context.WithoutCancel(ctx), project: project, file: rules.File, scope: scope.New(rules, project), policy: policy, keys: s.Secrets,
	}
	f.shown = sync.OnceValue(func() []string { return f.list(listed) })
	f.isOneOfMany = s.pin != nil && rules.File != "" && !rules.IsWide()
	return f, nil
}

// Saved returns a file's bytes in the session's snapshot, which [Session.Files] must have taken.
func (s *Session) Saved(file string) tree.File {
	if !s.hasState() {
		return tree.File{Deleted: true}
	}
	raw, ok := s.savedTexts().Raw(file)
	return tree.File{Content: raw, Deleted: !ok}
}

func (s *Session) savedTexts() *workspace.Saved {
	if s.saved == nil {
		s.saved = s.texts.Fork()
	}
	return s.saved
}

// noteDrift records what has moved on disk since a snapshot that can no longer be replaced, as its texts are in use.
func (s *Session) noteDrift(ctx context.Context) error {
	now, _, err := s.Snapshot(ctx)
	if err == nil {
		s.Drifted = append(s.Drifted, s.snapshot.Moved(now.With(s.edited))...)
	}
	return err
}

// A savedProject is a snapshot as a [scope.Project].
type savedProject struct {
	*workspace.Saved
	all func() []string
}

func (p savedProject) Has(file string) bool { return p.Snapshot.Has(file) }
func (p savedProject) All() []string        { return p.all() }
func (p savedProject) Text(file string) string {
	raw, ok := p.Raw(file)
	if !ok { // A command may run a script that git ignores, or one behind a link.
		raw, _ = workspace.ReadText(workspace.File{Root: p.Root}.FS(), file)
	}
	return text.Clean(raw)
}

// scopedFiles implements [scope.Files].
type scopedFiles struct {
	// ctx is for the questions to git, which outlive the call that made this value.
	ctx     context.Context
	project savedProject
	file    string
	scope   *scope.Scope
	policy  *workspace.Policy
	keys    []string
	shown   func() []string
	// isOneOfMany marks a run on one file of a pinned engine, which cannot afford to read the project.
	isOneOfMany bool
	// sights maps a name to its sight, and obstacles maps it to what on disk is in the way. Both keep the first answer.
	sights, obstacles sync.Map
}

// A sight is whether a name may be shown.
type sight struct {
	// file is the name with no links.
	file string
	// withheld is why not, in words that follow the name.
	withheld string
}

func once[T any](answers *sync.Map, name string, ask func(string) T) T {
	answer, known := answers.Load(name)
	if !known {
		answer, _ = answers.LoadOrStore(name, ask(name))
	}
	return answer.(T)
}

func (f *scopedFiles) Files() []string { return slices.Clone(f.shown()) }

// Near implements [scope.Neighbourhood]: the files next to the run's own in the sorted list, and its test or source.
func (f *scopedFiles) Near() []string {
	all := f.project.All()
	if !f.isOneOfMany || len(all) <= nearFiles {
		return nil
	}
	at, _ := slices.BinarySearch(all, f.file)
	first := max(0, min(at-nearFiles/2, len(all)-nearFiles))
	near := append(slices.Clone(all[first:first+nearFiles]), f.file)
	if paired, ok := (workspace.File{Root: f.project.Root, Path: f.file}).Paired(); ok {
		near = append(near, paired.Path)
	}
	slices.Sort(near)
	return slices.DeleteFunc(slices.Compact(near), f.isUnlisted)
}

func (f *scopedFiles) isUnlisted(name string) bool {
	return once(&f.sights, name, f.look) != sight{file: name}
}

// list leaves out links, so that no file is listed twice. It has to read every file, since a secret can have any name.
func (f *scopedFiles) list(listed []string) []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.project.All(), listed))))
	var readers sync.WaitGroup
	for part := range slices.Chunk(all, len(all)/runtime.GOMAXPROCS(0)+1) {
		readers.Go(func() {
			for _, name := range part {
				once(&f.sights, name, f.look)
			}
		})
	}
	readers.Wait()
	return slices.DeleteFunc(all, f.isUnlisted)
}

func (f *scopedFiles) Read(name string) (string, bool) {
	seen := once(&f.sights, name, f.look)
	if seen.withheld != "" {
		return "", false
	}
	raw, ok := f.project.Raw(seen.file)
	return text.Clean(raw), ok
}

// look finds no text for a file that git ignores, unless the context has included it.
func (f *scopedFiles) look(name string) sight {
	file := name
	raw, ok := f.project.Raw(name)
	if !ok {
		if file, ok = f.project.Resolve(name); ok && file != name {
			raw, ok = f.project.Raw(file)
		}
		ok = ok && file != name
	}
	switch {
	case !ok:
		return sight{withheld: "is not a text file of at most 1 MiB"}
	case HoldsKey(raw, f.keys):
		return sight{withheld: "holds a model key"}
	case file != name && f.policy.Withholds(name, raw, false) != "":
		return sight{withheld: "is a link that may not be shown"}
	}
	return sight{file: file, withheld: f.policy.Withholds(file, raw, f.project.IsIgnored(file))}
}

func (f *scopedFiles) Admit(file string, becomes tree.File) scope.Answer {
	if file == f.file && file != "" {
		return f.scope.Admit(file, becomes)
	}
	if answer := scope.RefusePath(file); answer.Refused != "" {
		return answer
	}
	if why := once(&f.obstacles, file, f.obstacle); why != "" {
		return scope.Never(file, why)
	}
	return f.scope.Admit(file, becomes)
}

func (f *scopedFiles) obstacle(file string) string {
	exists := f.project.Has(file)
	why := workspace.File{Root: f.project.Root, Path: file}.Obstacle(f.ctx, exists)
	if why == "" && exists {
		why = once(&f.sights, file, f.look).withheld
	}
	raw, _ := f.project.Raw(file)
	return cmp.Or(why, f.policy.Forbids(file, raw, exists))
}
