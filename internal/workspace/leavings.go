package workspace

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"goal-lsp/internal/lazyregexp"
)

// maxWalked bounds the search of what an agent has added.
const maxWalked = 10_000

// litter matches the names of what editors, tools and agents leave behind.
var litter = lazyregexp.New(`^(?:.*(?:\.(?:orig|rej|bak|swp|swo|tmp|log|pid|pyc)|~)|nohup\.out|\.DS_Store|\.coverage|\.aider.*)$`)

// NewFiles lists the files at or under the given paths of dir, a copy of root, that could be part of a change.
// It leaves out litter, caches, dependencies, repositories and what git ignores in root. It follows no link.
func NewFiles(ctx context.Context, root, dir string, added []string) []string {
	var files []string
	for _, top := range added {
		// A path that cannot be read holds nothing that could be delivered.
		_ = filepath.WalkDir(filepath.Join(dir, top), func(abs string, entry fs.DirEntry, err error) error {
			file, _ := below(dir, abs)
			switch name := path.Base(file); {
			case len(files) >= maxWalked:
				return fs.SkipAll
			case err != nil:
				return fs.SkipDir
			case !litter.MatchString(name) && !isGitFolder(name) && !inFolder(file, isDependencyFolder) && !isCacheFolder(abs):
				if !entry.IsDir() {
					files = append(files, file)
				}
			case entry.IsDir():
				return fs.SkipDir
			}
			return nil
		})
	}
	unwanted := ignored(ctx, root, files)
	return slices.DeleteFunc(files, func(file string) bool { return slices.Contains(unwanted, file) })
}

func isCacheFolder(abs string) bool {
	_, err := os.Lstat(filepath.Join(abs, "CACHEDIR.TAG"))
	return err == nil
}

// ReadCopy returns the bytes of a text file in dir, a copy of the project. Neither the file nor a folder above it may be a link.
func ReadCopy(dir, file string) (string, error) {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(filepath.Join(dir, folder)); err != nil || !info.IsDir() {
			return "", fs.ErrNotExist
		}
	}
	return readPlain(dir, file)
}
