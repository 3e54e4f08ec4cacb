package runner

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A Board follows where all of a root's files stand on the team's objectives. It decides patterns and schemas by itself,
// and only for the files that have changed. Commands and judged criteria wait for [Board.Check]. It is safe for concurrent use.
type Board struct {
	runner *Runner
	root   string
	latest atomic.Pointer[Overview]

	// mu guards the rest.
	mu sync.Mutex
	// disk is the project at the last look, and snapshot is that with the edited buffers.
	disk, snapshot tree.Snapshot
	// goals is the [GoalsStamp] of the objectives, for a .goals that git ignores.
	goals      string
	files      []string
	objectives []objectives.Objective
	mistakes   objectives.Mistakes
	// tracks holds what is known of each objective, by its path.
	tracks map[string]*track
}

// A track is what a board knows of one objective, as it is written now.
type track struct {
	objectives.Objective
	definition string
	// files are those that it covers, sorted.
	files []string
	// inspected holds the patterns and schemas that keep a file from meeting it.
	inspected map[string][]objectives.Result
	// checked is nil until its commands and judged criteria have been asked for.
	checked *checked
}

// NewBoard returns a board that has not looked at the root yet.
func (r *Runner) NewBoard(root string) *Board {
	b := &Board{runner: r, root: root}
	b.latest.Store(&Overview{})
	return b
}

// Overview returns what the last look found. It never waits.
func (b *Board) Overview() *Overview { return b.latest.Load() }

// Refresh looks at the user's buffers, and at the disk as it was at some moment since the given one. While nothing
// changes it returns the same overview. A root with no team objective is listed, and none of its files is read.
func (b *Board) Refresh(ctx context.Context, since time.Time) (*Overview, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := b.refresh(ctx, since)
	return b.Overview(), err
}

func (b *Board) refresh(ctx context.Context, since time.Time) (err error) {
	defer func() {
		if err != nil {
			b.disk, b.snapshot, b.goals = tree.Snapshot{}, tree.Snapshot{}, "" // The next look starts afresh.
		}
	}()
	if len(b.objectives)+len(b.mistakes) == 0 {
		if err := b.list(ctx); err != nil || len(b.objectives)+len(b.mistakes) == 0 {
			return err
		}
	}
	edited := b.runner.edited(b.root)
	disk, err := b.runner.project(b.root).disk.Take(ctx, since)
	if err != nil {
		return err
	}
	snapshot, goals := disk.With(edited), GoalsStamp(b.definitions())
	moved, written := b.snapshot.Moved(snapshot), b.disk.Moved(disk)
	if len(moved)+len(written) == 0 && goals == b.goals {
		return nil
	}
	reshapes := func(file string) bool {
		return b.disk.Has(file) != disk.Has(file) || path.Base(path.Dir(file)) == ".goals"
	}
	engine := b.runner.Engine(b.root)
	if goals != b.goals || slices.ContainsFunc(written, reshapes) {
		if err := b.list(ctx); err != nil {
			return err
		}
		moved = append(moved, b.retrack(engine)...)
	}
	b.disk, b.snapshot, b.goals = disk, snapshot, goals
	if err := b.inspect(ctx, engine, append(moved, b.underSchemas(written)...), edited); err != nil {
		return err
	}
	b.latest.Store(b.overview())
	return nil
}

func (b *Board) list(ctx context.Context) (err error) {
	if b.files, err = workspace.Files(ctx, b.root, nil); err == nil {
		b.objectives, b.mistakes = b.runner.objectivesAmong(b.root, b.files)
	}
	return err
}

// definitions gives a file beside each .goals folder, which is how [GoalsStamp] is told of the folders.
func (b *Board) definitions() []workspace.File {
	files := []workspace.File{WholeProject(b.root)}
	for _, o := range b.objectives {
		files = append(files, workspace.File{Root: b.root, Path: path.Dir(o.Path)})
	}
	return files
}

// retrack gives each objective a track, which starts empty if the objective is new or has changed.
// It returns the files that an objective did not cover before.
func (b *Board) retrack(engine *check.Engine) (added []string) {
	earlier := b.tracks
	b.tracks = map[string]*track{}
	for _, o := range b.objectives {
		t, definition := earlier[o.Path], definitionOf(o)
		if t == nil || t.definition != definition {
			t = &track{Objective: o, definition: definition, inspected: map[string][]objectives.Result{}}
		}
		// Only a namesake can hide an objective, and looking for one reads every folder.
		mayBeHidden := len(b.mistakes) > 0 || slices.ContainsFunc(b.objectives, func(other objectives.Objective) bool {
			return other.Name == o.Name && other.Path != o.Path
		})
		var files []string
		for _, file := range b.files {
			if o.Matches(file) && (!mayBeHidden || engine.Covers(&o, file)) {
				if files = append(files, file); !t.covers(file) {
					added = append(added, file)
				}
			}
		}
		t.files, b.tracks[o.Path] = files, t
		maps.DeleteFunc(t.inspected, func(file string, _ []objectives.Result) bool { return !t.covers(file) })
	}
	return added
}

// definitionOf is equal for two objectives that are written alike.
func definitionOf(o objectives.Objective) string {
	encoded, _ := json.Marshal(o) // Objectives always encode.
	return string(encoded)
}

func (t *track) covers(file string) bool {
	_, found := slices.BinarySearch(t.files, file)
	return found
}

func (t *track) has(wanted func(objectives.Kind) bool) bool {
	return slices.ContainsFunc(t.Criteria, func(c objectives.Criterion) bool { return c.Kind != objectives.Improve && wanted(c.Kind) })
}

// underSchemas lists the files that are held to a schema, if any of the written files may be one or a part of one.
func (b *Board) underSchemas(written []string) (files []string) {
	for _, t := range b.tracks {
		for _, c := range t.Criteria {
			if c.Kind == objectives.Schema && slices.ContainsFunc(written, func(file string) bool { return path.Ext(file) == path.Ext(c.Text) }) {
				files = append(files, t.files...)
			}
		}
	}
	return files
}

// inspect decides the files' patterns and schemas again. It reads each file once, and only if it has any.
func (b *Board) inspect(ctx context.Context, engine *check.Engine, files []string, edited tree.Change) error {
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if err := ctx.Err(); err != nil {
			return err
		}
		read := sync.OnceValues(func() (string, error) {
			if buffer, isEdited := edited[file]; isEdited {
				return text.Clean(buffer.Content), nil
			}
			return workspace.Searchable(engine.Goals, file)
		})
		for _, t := range b.tracks {
			if delete(t.inspected, file); !t.has(check.Inspects) || !t.covers(file) {
				continue
			}
			// No pattern applies to what is not text, or is gone.
			if clean, err := read(); err == nil || errors.Is(err, fs.ErrPermission) {
				t.inspect(engine, file, clean, err)
			}
		}
	}
	return nil
}

func (t *track) inspect(engine *check.Engine, file, clean string, unreadable error) {
	var results []objectives.Result
	for i, c := range t.Criteria {
		r := objectives.Result{ID: c.ID, Kind: c.Kind, Optional: c.Optional, Verdict: objectives.Skipped}
		switch {
		case !check.Inspects(c.Kind):
		case unreadable != nil:
			r.Verdict, r.Reason = objectives.Unknown, "the file cannot be read: "+unreadable.Error()
		default:
			r = engine.Inspect(check.Question{Objective: &t.Objective, Criterion: &t.Criteria[i], File: file, Text: clean})
		}
		results = append(results, r)
	}
	if !agent.Met(t.Objective, results) {
		t.inspected[file] = slices.DeleteFunc(results, func(r objectives.Result) bool {
			return r.Optional || r.Verdict == objectives.Met || r.Verdict == objectives.Skipped
		})
	}
}
