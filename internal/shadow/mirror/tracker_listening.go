package mirror

import (
	"io/fs"
	"path"
	"path/filepath"
)

// Watching only the folders is cheap, but a folder hears no write through a hard link that lies elsewhere.
// A confined command can make such a link only inside its copy, where some folder hears of the new name.
// So a scan is needed only if a name has come or gone, a folder itself has changed, or events were lost.

const (
	// A scan of fewer entries than this is too quick to be worth starting and ending a watch.
	fewestListened = 5000
	// A command that makes files is likely to do so again, so the folders are watched anew only this often.
	listenTries = 2
)

// listen readies the tracker for a confined command. It follows our own writes, after which want is what the folder holds.
func (t *tracker) listen(want layered) {
	if t.listener != nil {
		if !t.listener.collect(t.due) {
			t.stopListening()
			return
		}
		t.listener.reshaped = false
		return
	}
	if t.watch != nil || t.tries == 0 || len(t.files) < t.fewestListened {
		return
	}
	t.tries--
	folders, ok := t.allFolders(want)
	root, err := lstat(t.dir)
	if !ok || err != nil {
		return
	}
	if t.listener, t.root = newWatch(t.dir, len(folders)), root.Inode; t.listener == nil {
		return
	}
	for _, rel := range folders {
		if t.listener.addWithFiles(rel) != nil {
			t.stopListening()
			return
		}
	}
}

// allFolders includes those that a scan does not enter, since a link could be made there too. It is false if one cannot be read.
func (t *tracker) allFolders(want layered) (folders []string, ok bool) {
	folders = []string{"."}
	for rel, e := range want.within(nil) {
		if e.Mode.IsDir() {
			folders = append(folders, rel)
		}
	}
	unlisted := paths{}
	if exists(t.dir + "/.git") { // It may have been made since the last look.
		unlisted.add(".git")
	}
	for rel, e := range t.files {
		if e.Mode.IsDir() && !want.at(rel).Mode.IsDir() {
			unlisted.add(rel)
		}
	}
	for rel := range unlisted {
		if filepath.WalkDir(t.dir+"/"+rel, func(name string, e fs.DirEntry, err error) error {
			if err == nil && e.IsDir() {
				folders = append(folders, name[len(t.dir)+1:])
			}
			return err
		}) != nil {
			return nil, false
		}
	}
	return folders, true
}

// hear looks at the files that the folders have named. It is false, with the listing as it was, if that may not be all.
func (t *tracker) hear() (before listing, ok bool) {
	if root, err := lstat(t.dir); err != nil || root.Inode != t.root || !t.listener.collect(t.due) || t.listener.reshaped {
		return nil, false
	}
	now := listing{}
	for rel := range t.due {
		if dir := path.Dir(rel); dir != "." && (!t.files[dir].Mode.IsDir() || t.choose(dir, t.files[dir]) != enter) {
			continue
		}
		switch st, err := lstat(t.dir + "/" + rel); {
		case unavailable(err):
			now[rel] = entry{}
		case err != nil, st.Mode.IsDir():
			return nil, false
		default:
			now[rel] = entry{stat: st, path: t.dir + "/" + rel}
		}
	}
	before, t.due = listing{}, paths{}
	for rel, e := range now {
		if before[rel], t.files[rel] = t.files[rel], e; e == (entry{}) {
			delete(t.files, rel)
		}
	}
	return before, true
}

func (t *tracker) stopListening() {
	if t.listener != nil {
		t.listener.close()
	}
	t.listener = nil
}
