package mirror

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ObjectsMount is where, relative to a mounted copy, git expects the project's object store.
const ObjectsMount = ".git/" + borrowedObjects

const borrowedObjects = "borrowed-objects"

// gitOverrides tie a copied configuration to the copy, and keep git from starting background work.
const gitOverrides = `
[core]
	bare = false
	worktree = ..
	fsmonitor = false
[gc]
	auto = 0
[maintenance]
	auto = false
`

// gitFiles lists a git folder of the copy's own: the project's HEAD, index and refs, with its
// objects borrowed. With a shared folder, `git add` would stage the candidate for the user.
// Objects is empty if the root is not a work tree, or the copy is partial.
func (c Config) gitFiles(ctx context.Context) (files listing, objects string) {
	private, common := c.gitFolders()
	config, err := os.ReadFile(filepath.Join(common, "config"))
	if err != nil || c.Holds != nil {
		return nil, ""
	}
	files, commonErr := scanParts(ctx, common, "refs", "packed-refs", "reftable", "shallow", "info")
	own, ownErr := scanParts(ctx, private, "HEAD", "index", "sharedindex")
	maps.Copy(files, own)

	objects = filepath.Join(common, "objects")
	alternate := filepath.ToSlash(objects)
	if c.Mounted {
		alternate = "../" + borrowedObjects
	}
	laid := layered{over: files}
	if errors.Join(commonErr, ownErr,
		laid.addText("config", string(config)+gitOverrides),
		laid.addText("objects/info/alternates", alternate+"\n"),
		laid.addFolder(borrowedObjects),
	) != nil {
		return nil, ""
	}
	return files, objects
}

// gitFolders returns the work tree's own git folder, and the one that it shares with others. They are often the same.
func (c Config) gitFolders() (private, common string) {
	private = filepath.Join(c.Root, ".git")
	private = Resolve(followPointer(private, "gitdir:", private))
	return private, Resolve(followPointer(filepath.Join(private, "commondir"), "", private))
}

// movingGitFiles names the files that both a command and the user's next commit or checkout are likely to rewrite.
func movingGitFiles(files listing) (names []string) {
	for rel := range files {
		if !strings.Contains(rel, "/") || strings.HasPrefix(rel, "refs/heads/") || strings.HasPrefix(rel, "reftable/") {
			names = append(names, rel)
		}
	}
	return names
}

// followPointer reads a file that names a folder, as linked work trees and submodules have.
func followPointer(file, prefix, otherwise string) string {
	content, err := os.ReadFile(file)
	if err != nil {
		return otherwise
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(content), prefix))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}

// scanParts lists the entries of a git folder that have one of the given stems.
func scanParts(ctx context.Context, dir string, stems ...string) (listing, error) {
	return scan(ctx, dir, 0, func(rel string, e entry) choice {
		stem, _, _ := strings.Cut(rel, ".")
		wanted := strings.Contains(rel, "/") || slices.Contains(stems, stem)
		if !wanted || e.isLink() || strings.HasSuffix(rel, ".lock") {
			return omit
		}
		return enter
	})
}
