// Package check is the one engine that decides criteria with no model, for runs, `check` and the editor alike.
//
// An [Engine] knows a project. A [Session] holds one snapshot of it in a mirror. A [Trial] is one change to that
// snapshot, and runs each distinct command once. What a criterion means is up to its kind, which is one value in one file.
package check

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"goal-lsp/internal/shadow"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// An Engine serves one piece of work on one project, since it reads each schema once. It is safe for concurrent use.
type Engine struct {
	// Root is absolute, with links resolved.
	Root   string
	Shadow *shadow.Shadow
	// Goals is the root that objectives and schemas are read from.
	Goals   fs.FS
	Catalog *objectives.Catalog
	// Snapshot returns the project as it is now, and the edited buffers that this includes.
	Snapshot func(context.Context) (tree.Snapshot, tree.Change, error)
	// Secrets are the model keys, as [shadow.Secrets] lists them. No file that holds one is shown to a model.
	Secrets []string

	// schemas maps a schema's path to a function that compiles it once, and scopes maps a folder to its objectives.
	schemas, scopes sync.Map
	// pin is nil unless [Engine.Pin] made the engine.
	pin *pin
}

// New returns an engine for the files on disk.
func New(root string, sh *shadow.Shadow) *Engine {
	disk := &workspace.Snapshotter{Root: root}
	return &Engine{
		Root: root, Shadow: sh, Goals: workspace.File{Root: root}.FS(), Catalog: objectives.NewCatalog(), Secrets: shadow.Secrets(nil),
		Snapshot: func(ctx context.Context) (tree.Snapshot, tree.Change, error) {
			snapshot, err := disk.Take(ctx, time.Now())
			return snapshot, nil, err
		},
	}
}

// A Question asks for one criterion's verdict on one file.
type Question struct {
	Objective *objectives.Objective
	Criterion *objectives.Criterion
	File      string
	// Text is the file's clean text. A command does not need it, since it finds the file in the mirror.
	Text string
	// Since may be set for a kind that [Conducts] an experiment, which is then about one change to many files.
	Since *Since
}

// Since describes a change from a base.
type Since struct {
	// Files are all those that the question is asked for.
	Files []string
	// Before returns the clean text that any file had at the base, if it has changed.
	Before func(file string) (clean string, changed bool)
}

// A kind says how the criteria of one [objectives.Kind] are decided. It has one of inspect, read and conduct.
type kind struct {
	// inspect decides a criterion from the file's text.
	inspect func(e *Engine, q Question) objectives.Result
	// read decides a criterion from its command's executions, and asks next for as many as it needs.
	read func(c objectives.Criterion, next func() (execution, error)) (objectives.Result, error)
	// conduct decides a criterion by an experiment of its own, on the file that subject names.
	conduct func(ctx context.Context, t *Trial, q Question) (objectives.Result, error)
	subject func(e *Engine, q Question) string

	// The rest may be nil.

	// ready returns an error if no text could meet the criterion.
	ready func(e *Engine, q Question) error
	// against holds a result to the start's, which is nil where there is none.
	against func(c objectives.Criterion, r objectives.Result, start *objectives.Result) objectives.Result
	// explains lists the project files that would help a model with a result that is not met.
	explains func(q Question, r objectives.Result) []string
	// readsProject marks an inspection whose result depends on other files.
	readsProject bool
}

var kinds = map[objectives.Kind]kind{
	objectives.Run:     runKind,
	objectives.Measure: measureKind,
	objectives.Catches: catchesKind,
	objectives.Match:   patternKind,
	objectives.Forbid:  patternKind,
	objectives.Schema:  schemaKind,
}

// Inspects reports whether [Engine.Inspect] decides the kind.
func Inspects(k objectives.Kind) bool { return kinds[k].inspect != nil }

// Conducts reports whether the kind runs its command on texts of its own making. Since a base it looks only at what
// changed, so it has no earlier result to be compared with.
func Conducts(k objectives.Kind) bool { return kinds[k].conduct != nil }

// IsPerFile reports whether a command criterion is decided for each file by itself.
func IsPerFile(c objectives.Criterion) bool { return RunsPerFile(c.Text) || Conducts(c.Kind) }

// Work identifies all that is done to answer a command's question. Questions on one criterion with the same work have one result.
func (e *Engine) Work(q Question) string {
	if subject := kinds[q.Criterion.Kind].subject; subject != nil {
		return q.Invocation() + subject(e, q)
	}
	return q.Invocation()
}

// ReadsProject reports whether any of the objectives' checks depends on more than the file's own text.
func ReadsProject(objs []objectives.Objective) bool {
	return slices.ContainsFunc(Questions(objs, ""), func(q Question) bool {
		k := kinds[q.Criterion.Kind]
		return k.inspect == nil || k.readsProject
	})
}

// Inspect decides a criterion that needs neither a command nor a model.
func (e *Engine) Inspect(q Question) objectives.Result {
	r := kinds[q.Criterion.Kind].inspect(e, q)
	r.Optional = q.Criterion.Optional
	return r
}

// Against holds a result to the start's, as a measure's share needs. With a nil start, such a criterion is skipped.
func Against(c objectives.Criterion, r objectives.Result, start *objectives.Result) objectives.Result {
	if against := kinds[c.Kind].against; against != nil {
		return against(c, r, start)
	}
	return r
}

// Questions asks for each of the objectives' criteria that needs no model.
func Questions(objs []objectives.Objective, file string) []Question {
	var all []Question
	for i := range objs {
		for j, c := range objs[i].Criteria {
			if !c.Kind.IsJudged() {
				all = append(all, Question{Objective: &objs[i], Criterion: &objs[i].Criteria[j], File: file})
			}
		}
	}
	return all
}

// Covers reports whether a team objective applies to the file, and no nearer one of its name hides it.
func (e *Engine) Covers(o *objectives.Objective, file string) bool {
	return o.Matches(file) && slices.ContainsFunc(e.inScope(path.Dir(file)), func(nearest objectives.Objective) bool { return nearest.Path == o.Path })
}

// inScope returns the team objectives that apply in a folder.
func (e *Engine) inScope(dir string) []objectives.Objective {
	return once(&e.scopes, dir, func(dir string) []objectives.Objective {
		return workspace.TeamObjectives(e.Catalog, e.Goals, []string{dir + "/"})
	})
}

// HoldsKey reports whether the text contains one of the model keys. Short ones are placeholders for local servers.
func HoldsKey(text string, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return len(key) >= 12 && strings.Contains(text, key) })
}
