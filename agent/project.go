package agent

import (
	"context"

	"goal-lsp/internal/scope"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// A Project is a [Checker] for changes to any number of files. Its methods take the file that the objectives are for,
// which is "" in a run that has none. It is goal-lsp's own: other programs implement Checker.
type Project interface {
	// Check decides each criterion that is not judged, in the project as the change leaves it.
	Check(ctx context.Context, file string, objs []objectives.Objective, change tree.Change, start []objectives.Result) ([]objectives.Result, error)
	// Fix runs the objectives' fixers over a file of the change, and returns its text.
	Fix(ctx context.Context, file string, objs []objectives.Objective, change tree.Change) (string, error)
	// Blind reports whether the criterion's command passes even when a file of the change ends in a syntax error.
	Blind(ctx context.Context, o objectives.Objective, c objectives.Criterion, change tree.Change, broken string) (bool, error)
	// Context returns the read-only files that the objectives name for a model, beside these results.
	Context(objs []objectives.Objective, results []objectives.Result) []Source
	// Files returns the files that a model may see, and that a change may touch under those rules.
	Files(ctx context.Context, rules scope.Rules) (scope.Files, error)
	// Guards returns the objectives of another file than the run's. An error says why they cannot be used.
	Guards(file string) ([]objectives.Objective, error)
}

func (t Task) project(file string) Project {
	if t.Project != nil {
		return t.Project
	}
	return oneFile{t.Checker, file}
}

// oneFile is a Checker as a project that holds nothing but its file.
type oneFile struct {
	Checker
	file string
}

func (p oneFile) Check(ctx context.Context, _ string, objs []objectives.Objective, change tree.Change, start []objectives.Result) ([]objectives.Result, error) {
	return p.Checker.Check(ctx, objs, change[p.file].Content, start)
}

func (p oneFile) Fix(ctx context.Context, _ string, objs []objectives.Objective, change tree.Change) (string, error) {
	return p.Checker.Fix(ctx, objs, change[p.file].Content)
}

func (p oneFile) Blind(ctx context.Context, o objectives.Objective, c objectives.Criterion, change tree.Change, _ string) (bool, error) {
	return p.Checker.Blind(ctx, o, c, change[p.file].Content)
}

func (p oneFile) Files(context.Context, scope.Rules) (scope.Files, error) { return noOtherFiles{}, nil }

func (oneFile) Guards(string) ([]objectives.Objective, error) { return nil, nil }

type noOtherFiles struct{}

func (noOtherFiles) Files() []string { return nil }

func (noOtherFiles) Read(string) (string, bool) { return "", false }

func (noOtherFiles) Admit(file string, _ tree.File) scope.Answer {
	return scope.Answer{Refused: file + " is not the file that this run works on"}
}
