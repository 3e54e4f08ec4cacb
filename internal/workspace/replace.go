package workspace

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"goal-lsp/internal/tree"
)

// ErrChanged means that a file does not hold what its writer expected, because it was saved, made, moved or removed.
var ErrChanged = errors.New("the file has changed")

// Replace changes the file from one state to another, or returns [ErrChanged] and leaves it alone if it is not in the
// first. A deleted state is a missing file, so Replace also creates and removes, and swapping its arguments undoes it.
// An existing file keeps its hard links, owner and mode. A new file's folder must exist.
func (f File) Replace(from, to tree.File) error {
	var err error
	if from.Deleted {
		err = f.create(to)
	} else {
		err = f.change(from.Content, to)
	}
	if err != nil && !errors.Is(err, ErrChanged) {
		return fmt.Errorf("%s cannot be saved: %w; check its permissions, its folder and the disk", f.Path, cause(err))
	}
	return err
}

func (f File) create(to tree.File) error {
	folder, err := rootFS(f.Root).resolve(path.Dir(f.Path))
	if err != nil {
		return err
	}
	name := File{f.Root, path.Join(folder, path.Base(f.Path))}.Abs()
	if _, err := os.Lstat(name); err == nil {
		return ErrChanged
	} else if to.Deleted {
		return nil
	}
	draft, mode := draftName(name), fs.FileMode(0o666)
	if tree.IsScript(to.Content) { // It was checked as an executable.
		mode = 0o777
	}
	if err := writeNew(draft, to.Content, mode); err != nil {
		return err
	}
	defer discard(draft)
	if err = os.Link(draft, name); err != nil { // Unlike a rename, a link never replaces a file.
		err = writeNew(name, to.Content, mode) // Some file systems have no links.
	}
	if errors.Is(err, fs.ErrExist) {
		return ErrChanged
	}
	return err
}

func (f File) change(from string, to tree.File) error {
	resolved, err := rootFS(f.Root).resolve(f.Path)
	if err != nil {
		return changedIfMissing(err)
	}
	name := File{f.Root, resolved}.Abs()
	switch same, err := hasContent(name, from); {
	case err != nil:
		return changedIfMissing(err)
	case !same:
		return ErrChanged
	case to.Deleted:
		return remove(name, from)
	}
	if err := swapIn(name, from, to.Content); !errors.Is(err, errors.ErrUnsupported) {
		return changedIfMissing(err)
	}
	return changedIfMissing(overwrite(name, from, to.Content))
}

// swapIn exchanges the file for a new one in one step, and then looks at what came out, so that it sees even a save
// made at the last moment. It returns [errors.ErrUnsupported] where a new file cannot stand in for the old one.
func swapIn(name, from, to string) error {
	draft := draftName(name)
	if err := writeNew(draft, to, 0o600); errors.Is(err, fs.ErrPermission) {
		return errors.ErrUnsupported
	} else if err != nil {
		return err
	}
	if copyAttributes(name, draft) != nil || exchange(draft, name) != nil {
		discard(draft)
		return errors.ErrUnsupported
	}
	if same, _ := hasContent(draft, from); same {
		discard(draft)
		return nil
	}
	err := exchange(draft, name)
	if ours, _ := hasContent(draft, to); err != nil || !ours {
		return savedMeanwhile(draft)
	}
	discard(draft)
	return ErrChanged
}

// overwrite writes into the file itself, which every hard link then shows.
func overwrite(name, from, to string) error {
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if same, err := readsAs(file, from); err != nil {
		return err
	} else if !same {
		return ErrChanged
	}
	if err := fill(file, to); err != nil {
		return errors.Join(err, fill(file, from))
	}
	opened, err := file.Stat()
	if err != nil {
		return err
	}
	if named, err := os.Stat(name); err != nil || !os.SameFile(opened, named) { // An editor saved by renaming.
		return errors.Join(ErrChanged, fill(file, from))
	}
	return nil
}

// remove moves the file aside before it looks at it, for the same reason as [swapIn].
func remove(name, from string) error {
	aside := draftName(name)
	if err := os.Rename(name, aside); err != nil {
		return changedIfMissing(err)
	}
	if same, _ := hasContent(aside, from); same {
		return os.Remove(aside)
	}
	if os.Link(aside, name) != nil {
		return savedMeanwhile(aside)
	}
	discard(aside)
	return ErrChanged
}

func savedMeanwhile(kept string) error {
	return fmt.Errorf("it was saved at the same moment, and one version is now in %s", kept)
}

func changedIfMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrChanged
	}
	return err
}

// draftName is beside the file, since a rename cannot leave a file system.
func draftName(name string) string {
	return filepath.Join(filepath.Dir(name), draftPrefix+rand.Text())
}

const draftPrefix = ".goal-lsp-"

// RemoveDrafts removes what a killed [File.Replace] between these two texts has left beside the file.
// A draft that holds anything else may be a save of the user's, and stays.
func (f File) RemoveDrafts(from, to string) {
	folder := filepath.Dir(f.Abs())
	entries, _ := os.ReadDir(folder) // A folder that is missing has none.
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), draftPrefix) {
			continue
		}
		for _, content := range []string{from, to, ""} {
			if same, _ := hasContent(filepath.Join(folder, entry.Name()), content); same {
				discard(filepath.Join(folder, entry.Name()))
			}
		}
	}
}

// discard removes a draft. One that stays behind does no harm to the file.
func discard(draft string) { _ = os.Remove(draft) }

func writeNew(name, content string, mode fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(file, content), file.Close()); err != nil {
		discard(name)
	}
	return err
}

// fill shortens the file last, so that the old content has room to come back if the disk is full.
func fill(file *os.File, content string) error {
	if _, err := file.WriteAt([]byte(content), 0); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(content))); err != nil {
		return err
	}
	return file.Sync()
}

func hasContent(name, content string) (bool, error) {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false, err
	}
	file, err := os.Open(name)
	if err != nil {
		return false, err
	}
	defer file.Close()
	return readsAs(file, content)
}

func readsAs(file io.Reader, content string) (bool, error) {
	data, err := io.ReadAll(io.LimitReader(file, int64(len(content))+1))
	return err == nil && string(data) == content, err
}
