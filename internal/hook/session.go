package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

const (
	// keepFor is how long a session's records outlast its last event.
	keepFor  = 14 * 24 * time.Hour
	lockPoll = 10 * time.Millisecond
)

// A session is what the hook remembers of one conversation. It has a folder in the cache, which one call holds at a time.
type session struct {
	Projects []*project
	// Blocks counts the stops in a row that were blocked.
	Blocks int
	// Last is the answer to the latest stop.
	Last answered

	runner *runner.Runner
	event  Event
	folder string
	depth  Depth
}

// A Depth says how far [Answer] may go.
type Depth int

// At Recall, an event that needs a new evaluation changes nothing and gives [ErrNotEvaluated].
const (
	Recall Depth = iota
	Evaluate
)

// ErrNotEvaluated means that the agent wants to stop in a state that has no verdict yet.
var ErrNotEvaluated = errors.New("the change has not been evaluated")

// Answer decides on an event that [Event.Matters]. When ctx ends, it answers with what it knows by then.
func Answer(ctx context.Context, r *runner.Runner, e Event, depth Depth) (Reply, error) {
	all := filepath.Join(r.Settings.Cache, "sessions")
	key := cmp.Or(e.Session, workspace.Root(e.Folders[0], ""))
	s := &session{runner: r, event: e, depth: depth, folder: filepath.Join(all, fmt.Sprintf("%.16x", sha256.Sum256([]byte(key))))}
	unlock, err := s.open(ctx)
	if err != nil {
		return Reply{}, err
	}
	defer unlock()
	if len(s.Projects) == 0 {
		prune(all)
	}
	s.enter(e.Folders)
	var reply Reply
	switch _, m, _ := e.sender(); m {
	case reload:
		return s.reload(), nil
	case stop:
		if reply, err = s.stop(ctx); err != nil {
			return reply, err
		}
	default:
		for _, p := range s.Projects {
			err = errors.Join(err, p.begin(ctx, m))
		}
	}
	return reply, errors.Join(err, s.save())
}

// reload keeps the hook in force to the end of a turn that removed it, so that the stop is still checked.
func (s *session) reload() Reply {
	if slices.ContainsFunc(s.Projects, func(p *project) bool { return p.Working && len(p.unhooked()) > 0 }) {
		return Reply{Block: "goal-lsp's hook was removed or turned off while the agent was at work, so it stays on in this session."}
	}
	return Reply{}
}

func (s *session) stateFile() string { return filepath.Join(s.folder, "state.json") }

func (s *session) open(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return nil, fmt.Errorf("%w; set XDG_CACHE_HOME to a folder that you can write", err)
	}
	lock := flock.New(filepath.Join(s.folder, "lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, fmt.Errorf("waiting for another call of the hook: %w", err)
	}
	unlock = func() { _ = lock.Close() }
	state, err := os.ReadFile(s.stateFile())
	if err == nil {
		err = json.Unmarshal(state, s)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		unlock()
		return nil, fmt.Errorf("the record of this session cannot be read (%w); start a new session", err)
	}
	return unlock, nil
}

func (s *session) save() error {
	state, err := json.Marshal(s)
	if err == nil {
		err = workspace.WriteWhole(s.stateFile(), state)
	}
	if err != nil {
		return err
	}
	var needed []string
	for _, p := range s.Projects {
		needed = append(needed, p.Base, p.Rested)
	}
	workspace.Recorder{Folder: s.folder}.KeepOnly(needed...)
	return nil
}

// enter adds the projects of the folders. One that the agent has left is still checked.
func (s *session) enter(folders []string) {
	s.Projects = slices.DeleteFunc(s.Projects, func(p *project) bool { return p.Base == "" || !exists(p.Root) })
	for _, folder := range folders {
		root := workspace.Root(folder, "")
		if !exists(root, ".git") {
			if slices.ContainsFunc(s.Projects, func(p *project) bool { return workspace.Root(folder, p.Root) == p.Root }) {
				continue
			}
			root = nearestGoals(root)
		}
		if !slices.ContainsFunc(s.Projects, func(p *project) bool { return p.Root == root }) {
			s.Projects = append(s.Projects, &project{Root: root})
		}
	}
	for _, p := range s.Projects {
		p.runner, p.recorder = s.runner, workspace.Recorder{Root: p.Root, Folder: s.folder}
	}
}

// nearestGoals is the root of a folder outside git: the nearest that has objectives, or else the folder itself.
func nearestGoals(folder string) string {
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(dir, ".goals") {
			return dir
		}
	}
	return folder
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// prune removes the sessions that have long been idle. What it cannot remove only takes room.
func prune(sessions string) {
	entries, _ := os.ReadDir(sessions)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.RemoveAll(filepath.Join(sessions, entry.Name()))
		}
	}
}
