package lsp

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/uri"

	"goal-lsp/internal/batch"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

// settleTime gathers a burst of changes into one look at a project, and one notification.
const settleTime = 250 * time.Millisecond

// A project is a root that is followed as a whole.
type project struct {
	*server
	// home stands for the root where a document is needed: it has the root's URI, and the jobs on the whole.
	home  *document
	board *runner.Board
	// nudged wakes the project's goroutine, and changed has it tell the editor.
	nudged  chan struct{}
	changed atomic.Bool
	// searched means that a command has had the whole root searched for objectives.
	searched atomic.Bool
	// starting keeps two jobs on the whole from starting side by side.
	starting sync.Mutex

	// marking guards shown, which is the overview that the editor's marks were made from.
	marking sync.Mutex
	shown   *runner.Overview

	// The server's mutex guards the rest.

	// marked holds a fingerprint of the marks of each file that has them while it is not open. It is replaced, never changed.
	marked map[string]string
	// batch is nil unless one is under way. abandon ends it without checking its results.
	batch   *batch.Progress
	abandon context.CancelFunc
	// proposal is a batch that the editor could not ask the user about.
	proposal *proposal
}

// A rootTarget says which project one of our notifications is about.
type rootTarget struct {
	Root string `json:"root"`
	// URI is that of the command which led to it.
	URI string `json:"uri,omitempty"`
}

func (p *project) target(spelled string) rootTarget { return rootTarget{string(p.home.uri), spelled} }

func (d *document) isHome() bool { return d.file == runner.WholeProject(d.file.Root) }

func isFolder(spelled string) bool {
	path, _ := pathOf(spelled)
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// followFolders follows the project of each workspace folder.
func (s *server) followFolders() {
	s.background(func() {
		s.mu.Lock()
		folders := slices.Clone(s.folders)
		s.mu.Unlock()
		for _, folder := range folders {
			if isFolder(folder) {
				_, _ = s.projectAt(folder) // A folder always has a root.
			}
		}
	})
}

// projectAt returns the project that holds a file or a folder, and follows it from then on.
func (s *server) projectAt(spelled string) (*project, error) {
	path, err := pathOf(spelled)
	if err != nil {
		return nil, err
	}
	root := workspace.Root(path, s.folderOf(filepath.Join(path, ".goals")))
	if !isFolder(path) {
		d, err := s.document(spelled)
		if err != nil {
			return nil, err
		}
		root = d.file.Root
	}
	home := &document{runner.WholeProject(root), state{uri: uri.File(spellingOf(root, path))}}
	s.mu.Lock()
	p, known := s.projects[root]
	if !known {
		p = &project{server: s, home: home, board: s.runner.NewBoard(root), nudged: make(chan struct{}, 1)}
		p.shown, s.projects[root] = p.board.Overview(), p
	}
	s.mu.Unlock()
	if !known {
		p.nudge()
		s.background(p.follow)
	}
	return p, nil
}

// spellingOf returns the root as a path in it spells it, which may be by way of a link.
func spellingOf(root, path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if resolved, _ := filepath.EvalSymlinks(path); resolved == root {
			return path
		}
	}
	return root
}

func (s *server) allProjects() []*project {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.projects))
}

// followed returns the root's project, or nil.
func (s *server) followed(root string) *project {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.projects[root]
}

func (p *project) nudge() {
	select {
	case p.nudged <- struct{}{}:
	default:
	}
}

// projectChanged has the editor told, soon, that the root's status is no longer the same.
func (s *server) projectChanged(root string) {
	if p := s.followed(root); p != nil {
		p.changed.Store(true)
		p.nudge()
	}
}

// follow is the project's goroutine. It keeps the marks true, and tells the editor of changes.
func (p *project) follow() {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	var last lookout
	for {
		select {
		case <-p.working.Done():
			return
		case <-ticker.C:
		case <-p.nudged:
		}
		surviving(func() { p.look(&last) })
		if p.changed.Swap(false) {
			p.tell("goal/workspaceChanged", p.target(""))
		}
		select {
		case <-p.working.Done():
		case <-time.After(settleTime):
		}
	}
}

// A lookout is what the last look at a project saw.
type lookout struct {
	goals, ledger string
	batches       runner.Batches
	// checkout is when git last wrote its index.
	checkout time.Time
}

// look does nothing while the user types. In a project with no team objective, it only sees whether a .goals has come.
func (p *project) look(last *lookout) {
	p.mu.Lock()
	typing := time.Since(p.keystroke) < typingPause
	p.mu.Unlock()
	if typing {
		p.nudge()
		return
	}
	root := p.home.file.Root
	if !hasObjectives(p.board.Overview()) {
		files := []workspace.File{p.home.file}
		for _, d := range p.allDocuments() {
			if d.file.Root == root && p.snapshot(d).open {
				files = append(files, d.file)
			}
		}
		was := last.goals
		if last.goals = runner.GoalsStamp(files); last.goals == was {
			return
		}
	}
	since := lately(p.server, root)
	if index, err := os.Stat(filepath.Join(root, ".git", "index")); err == nil && !index.ModTime().Equal(last.checkout) {
		since, last.checkout = time.Now(), index.ModTime()
	}
	overview, err := p.refreshBoard(since)
	if err != nil {
		slog.Debug("a project could not be looked at", "root", root, "err", err)
	}
	if hasObjectives(overview) {
		p.lookAtLedger(last)
	}
}

func hasObjectives(o *runner.Overview) bool { return len(o.Objectives)+len(o.Mistakes) > 0 }

// lookAtLedger notices what becomes of batches, in any process.
func (p *project) lookAtLedger(last *lookout) {
	was := *last
	if last.ledger = p.runner.LedgerRevision(); last.ledger == was.ledger {
		return
	}
	if last.batches, _ = p.runner.Batches(p.home.file.Root); last.batches != was.batches { // A command will report what is wrong with the database.
		p.touch()
	}
}

// touch tells the editor that the project's status and the lenses of its objectives have changed.
func (p *project) touch() {
	p.projectChanged(p.home.file.Root)
	for _, d := range p.allDocuments() {
		if d.file.Root == p.home.file.Root && isObjectiveFile(d.file.Path) && p.snapshot(d).open {
			p.refreshLenses()
			return
		}
	}
}

// refreshBoard brings the board up to date, and the marks with it.
// No request can cancel it, since the board would have to start afresh.
func (p *project) refreshBoard(since time.Time) (*runner.Overview, error) {
	overview, err := p.board.Refresh(p.working, since)
	p.mark()
	return overview, err
}

// documentAt returns the document of one of the project's files.
func (p *project) documentAt(file string) *document { return p.buffersOf(p.home).documentAt(file) }

// uriOf spells the URI of one of the project's files, with no document made for it. No file has none.
func (p *project) uriOf(file string) string {
	if file == "" {
		return ""
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if d := p.documents[workspace.File{Root: p.home.file.Root, Path: file}.Abs()]; d != nil && d.open {
		return string(d.uri)
	}
	return string(uri.File(filepath.Join(p.home.uri.FsPath(), filepath.FromSlash(file))))
}
