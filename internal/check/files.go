package check

import (
	"context"
	"slices"
	"sync"

	"goal-lsp/internal/scope"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// Files returns the session's snapshot as a run under the rules may see and change it. It reserves no mirror.
func (s *Session) Files(ctx context.Context, rules scope.Rules) (scope.Files, error) {
	if err := s.hold(ctx); err != nil {
		return nil, err
	}
	p := savedProject{s.texts(), sync.OnceValue(s.snapshot.Files)}
	return &scopedFiles{ctx: context.WithoutCancel(ctx), project: p, rules: rules, scope: scope.New(rules, p), keys: s.Secrets}, nil
}

// Saved returns a file's bytes in the session's snapshot, which [Session.Files] must have taken.
func (s *Session) Saved(file string) tree.File {
	raw, ok := s.texts().Raw(file)
	return tree.File{Content: raw, Deleted: !ok}
}

func (s *Session) texts() *workspace.Saved {
	if s.saved == nil {
		s.saved = &workspace.Saved{Root: s.Root, Snapshot: s.snapshot, Edited: s.edited}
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
	raw, _ := p.Raw(file)
	return text.Clean(raw)
}

type scopedFiles struct {
	ctx     context.Context
	project savedProject
	rules   scope.Rules
	scope   *scope.Scope
	keys    []string
}

func (f *scopedFiles) Files() []string {
	return slices.DeleteFunc(slices.Clone(f.project.All()), func(file string) bool { _, ok := f.Read(file); return !ok })
}

func (f *scopedFiles) Read(file string) (string, bool) {
	raw, ok := f.project.Raw(file)
	if !ok || workspace.IsSecret(file, raw) || HoldsKey(raw, f.keys) || scope.IsSettings(file) {
		return "", false
	}
	return text.Clean(raw), true
}

func (f *scopedFiles) Admit(file string, becomes tree.File) scope.Answer {
	if file == f.rules.File {
		return f.scope.Admit(file, becomes)
	}
	if answer := scope.RefusePath(file); answer.Refused != "" {
		return answer
	}
	if why := (workspace.File{Root: f.project.Root, Path: file}).Obstacle(f.ctx, f.project.Has(file)); why != "" {
		return scope.Never(file, why)
	}
	if _, ok := f.Read(file); !ok && f.project.Has(file) {
		return scope.Never(file, "may not be shown")
	}
	return f.scope.Admit(file, becomes)
}
