package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

// clockTick is how long after a write another one may leave the file's time unchanged, on the coarsest file systems.
const clockTick = 3 * time.Second

// manyModes is how many files must differ from git's index in mode before asking git again is cheaper than reading them.
const manyModes = 200

// A Snapshotter takes snapshots of the files on disk under one root. It reads a file only if git does not know its
// content, and only when it has changed. It is safe for concurrent use.
type Snapshotter struct {
	Root string
	// Exclude holds the globs of the files that checks never see. Without a slash, a glob matches at any depth.
	Exclude []string

	mu sync.Mutex
	// known maps a path to the id that its file had when its size and time were as stamped.
	known map[string]stampedID
	// installed lists the latest snapshot's untracked dependencies, which have only a mark.
	installed []string
	latest    tree.Snapshot
	taken     time.Time
	cost      time.Duration
}

type stampedID struct{ stamp, id string }

// A listing is a snapshot in the making. A file with an empty id must be read.
type listing struct {
	ids, marks map[string]string
	installed  []string
}

func (l *listing) setMode(file string, executable bool) {
	if executable {
		l.marks[file] = tree.Executable
	} else {
		delete(l.marks, file)
	}
}

// Take returns a snapshot that was begun no earlier than since.
func (s *Snapshotter) Take(ctx context.Context, since time.Time) (tree.Snapshot, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.taken.IsZero() && !s.taken.Before(since) {
		return s.latest, nil
	}
	began := time.Now()
	l := &listing{ids: map[string]string{}, marks: map[string]string{}}
	s.list(ctx, ".", l)
	known := map[string]stampedID{}
	for file, id := range l.ids {
		if ctx.Err() != nil {
			break
		}
		if s.excludes(file) {
			delete(l.ids, file)
			delete(l.marks, file)
		} else if id == "" {
			info := s.stat(file)
			known[file] = s.identify(file, info)
			l.ids[file] = known[file].id
			l.setMode(file, isExecutable(info))
		}
	}
	s.markInstalled(ctx, l)
	if err := ctx.Err(); err != nil {
		return tree.Snapshot{}, err
	}
	s.known, s.installed, s.latest = known, l.installed, tree.NewSnapshot(l.ids, l.marks)
	s.taken, s.cost = began, time.Since(began)
	return s.latest, nil
}

// markInstalled reads none of the untracked dependencies, since they may be most of a project.
func (s *Snapshotter) markInstalled(ctx context.Context, l *listing) {
	l.installed = slices.DeleteFunc(l.installed, s.excludes)
	for _, file := range l.installed {
		if ctx.Err() != nil {
			return
		}
		if info := s.stat(file); info != nil {
			l.marks[file] = stampOf(info) + " " + strconv.FormatBool(isExecutable(info))
		}
	}
}

// Cost is how long the last snapshot took.
func (s *Snapshotter) Cost() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cost
}

// list adds the files of a work tree or a plain folder. Commands see the disk's modes, so git is told to compare those
// whatever its settings say.
func (s *Snapshotter) list(ctx context.Context, dir string, l *listing) {
	abs := filepath.Join(s.Root, dir)
	if isWorkTree(abs) {
		records, err := repository{root: abs}.records(ctx, "-c", "core.fileMode="+strconv.FormatBool(tree.HasModes),
			"ls-files", "-z", "-v", "--stage", "--cached", "--modified", "--others", "--exclude-standard")
		if err == nil {
			s.spareUnchanged(ctx, dir, s.addListed(ctx, dir, records, l), l)
			return
		}
	}
	// What cannot be listed, a check cannot read either.
	_ = fs.WalkDir(ownFS{rootFS(s.Root)}, dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			l.ids[name] = ""
		}
		return ctx.Err()
	})
}

// addListed reads records of the forms "H MODE ID STAGE\tPATH" and "? PATH". Only the tag H means that git has compared
// the file with its id. A file that differs is listed again, with another tag. It returns the ids that such files lost.
func (s *Snapshotter) addListed(ctx context.Context, dir string, records []string, l *listing) (doubted map[string]string) {
	doubted = map[string]string{}
	prefix := strings.TrimPrefix(dir+"/", "./")
	if len(l.ids) == 0 {
		l.ids = make(map[string]string, len(records))
	}
	for _, record := range records {
		tag, name, mode, id := record[0], record[2:], "", ""
		if tag != '?' {
			mode, name, _ = strings.Cut(name, " ")
			id, name, _ = strings.Cut(name, " ")
			_, name, _ = strings.Cut(name, "\t")
		}
		file := prefix + strings.TrimSuffix(name, "/")
		switch isRepository := mode == "160000" || strings.HasSuffix(name, "/"); {
		case isRepository:
			s.list(ctx, file, l)
		case tag == 'H':
			if l.ids[file] = id; tree.HasModes && mode == executableMode {
				l.marks[file] = tree.Executable
			}
		case tag != '?' || !inFolder(path.Dir(name), isDependencyFolder):
			if id := l.ids[file]; id != "" {
				doubted[file] = id
			}
			l.ids[file] = ""
		case !isBytecode(name):
			l.installed = append(l.installed, file)
		}
	}
	return doubted
}

// isBytecode reports whether a file is Python's cache of a source, which any run of the tests rewrites.
func isBytecode(file string) bool { return path.Base(path.Dir(file)) == "__pycache__" }

// spareUnchanged gives git's ids back to the files that differ only in mode, if they are many. On some file systems
// every file is executable.
func (s *Snapshotter) spareUnchanged(ctx context.Context, dir string, doubted map[string]string, l *listing) {
	if len(doubted) < manyModes {
		return
	}
	flipped := map[string]bool{}
	for file := range doubted {
		if info := s.stat(file); info != nil && isExecutable(info) != (l.marks[file] == tree.Executable) {
			flipped[file] = isExecutable(info)
		}
	}
	if len(flipped) < manyModes {
		return
	}
	modified, err := repository{root: filepath.Join(s.Root, dir)}.records(ctx, "-c", "core.fileMode=false", "ls-files", "-z", "--modified")
	if err != nil {
		return
	}
	for _, name := range modified {
		delete(flipped, path.Join(dir, name))
	}
	for file, executable := range flipped {
		l.ids[file] = doubted[file]
		l.setMode(file, executable)
	}
}

func (s *Snapshotter) excludes(file string) bool {
	return slices.ContainsFunc(s.Exclude, func(glob string) bool {
		if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		return doublestar.MatchUnvalidated(strings.TrimPrefix(path.Clean(glob), "/")+"/**", file)
	})
}

// stat returns nil where there is no file.
func (s *Snapshotter) stat(file string) fs.FileInfo {
	info, err := os.Lstat(filepath.Join(s.Root, file))
	if err != nil || info.IsDir() {
		return nil
	}
	return info
}

func stampOf(info fs.FileInfo) string { return fmt.Sprint(info.Size(), info.ModTime().UnixNano()) }

// identify gives an empty id to a file that is gone. One that is large or unreadable is known by its size and time.
func (s *Snapshotter) identify(file string, info fs.FileInfo) stampedID {
	if info == nil {
		return stampedID{}
	}
	abs, stamp := filepath.Join(s.Root, file), stampOf(info)
	if s.known[file].stamp == stamp {
		return s.known[file]
	}
	id := stamp
	if target, err := os.Readlink(abs); err == nil {
		id = tree.ContentID(target)
	} else if info.Mode().IsRegular() && info.Size() <= text.MaxBytes {
		if content, err := os.ReadFile(abs); err == nil {
			id = tree.ContentID(string(content))
		}
	}
	if time.Since(info.ModTime()) < clockTick {
		stamp = ""
	}
	return stampedID{stamp, id}
}
