package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

// clockTick is how long after a write another one may leave the file's time unchanged, on the coarsest file systems.
const clockTick = 3 * time.Second

// A Snapshotter takes snapshots of the files on disk under one root. It reads a file only if git does not know its
// content, and only when it has changed. It is safe for concurrent use.
type Snapshotter struct {
	Root string
	// Exclude holds the globs of the files that checks never see. Without a slash, a glob matches at any depth.
	Exclude []string

	mu sync.Mutex
	// known maps a path to the id that its file had when its size and time were as stamped.
	known  map[string]stampedID
	latest tree.Snapshot
	taken  time.Time
	cost   time.Duration
}

type stampedID struct{ stamp, id string }

// Take returns a snapshot that was begun no earlier than since.
func (s *Snapshotter) Take(ctx context.Context, since time.Time) (tree.Snapshot, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.taken.IsZero() && !s.taken.Before(since) {
		return s.latest, nil
	}
	began := time.Now()
	ids := map[string]string{}
	s.list(ctx, ".", ids)
	known := map[string]stampedID{}
	for file, id := range ids {
		if ctx.Err() != nil {
			break
		}
		if s.excludes(file) {
			delete(ids, file)
		} else if id == "" {
			known[file] = s.identify(file)
			ids[file] = known[file].id
		}
	}
	if err := ctx.Err(); err != nil {
		return tree.Snapshot{}, err
	}
	s.known, s.latest, s.taken, s.cost = known, tree.NewSnapshot(ids), began, time.Since(began)
	return s.latest, nil
}

// Cost is how long the last snapshot took.
func (s *Snapshotter) Cost() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cost
}

// list adds the files of a work tree or a plain folder to ids, with an empty id for each that must be read.
func (s *Snapshotter) list(ctx context.Context, dir string, ids map[string]string) {
	abs := filepath.Join(s.Root, dir)
	if isWorkTree(abs) {
		records, err := repository{root: abs}.records(ctx, "ls-files", "-z", "-v", "--stage", "--cached", "--modified", "--others", "--exclude-standard")
		if err == nil {
			s.addListed(ctx, dir, records, ids)
			return
		}
	}
	// What cannot be listed, a check cannot read either.
	_ = fs.WalkDir(ownFS{rootFS(s.Root)}, dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			ids[name] = ""
		}
		return ctx.Err()
	})
}

// addListed reads records of the forms "H MODE ID STAGE\tPATH" and "? PATH". Only the tag H means that git has compared
// the file with its id. A file that differs is listed again, with another tag.
func (s *Snapshotter) addListed(ctx context.Context, dir string, records []string, ids map[string]string) {
	for _, record := range records {
		tag, name, details := record[0], record[2:], []string{"", ""}
		if tag != '?' {
			var staged string
			staged, name, _ = strings.Cut(name, "\t")
			details = strings.Fields(staged)
		}
		file := path.Join(dir, name)
		switch isRepository := details[0] == "160000" || strings.HasSuffix(name, "/"); {
		case isRepository:
			s.list(ctx, file, ids)
		case tag == 'H':
			ids[file] = details[1]
		case tag != '?' || !inFolder(path.Dir(name), isDependencyFolder):
			ids[file] = ""
		}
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

// identify gives an empty id to a file that is gone. One that is large or unreadable is known by its size and time.
func (s *Snapshotter) identify(file string) stampedID {
	abs := filepath.Join(s.Root, file)
	info, err := os.Lstat(abs)
	if err != nil || info.IsDir() {
		return stampedID{}
	}
	stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano())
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
