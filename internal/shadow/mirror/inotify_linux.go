package mirror

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// A write through a memory map has no event at all, so a file counts as touched from its opening until it is closed.
const (
	selfEvents   = unix.IN_ATTRIB | unix.IN_MOVE_SELF | unix.IN_DELETE_SELF | unix.IN_DONT_FOLLOW
	fileEvents   = selfEvents | unix.IN_MODIFY | unix.IN_OPEN | unix.IN_CLOSE
	nameEvents   = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE
	folderEvents = selfEvents | nameEvents | unix.IN_ONLYDIR
)

// localFileSystems are those that only this machine's kernel writes to.
var localFileSystems = []uint32{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC,
}

var (
	// watchLimit is half of the user's watches. The editor needs some too.
	watchLimit = sync.OnceValue(func() int64 {
		content, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
		limit, _ := strconv.ParseInt(strings.TrimSpace(string(content)), 10, 64)
		return limit / 2
	})
	watchesInUse atomic.Int64
)

// A watch tells which paths below a folder were touched.
type watch struct {
	dir      string
	fd       int
	reserved int64
	// names maps the kernel's number for a watched inode to the paths that it has had.
	names map[int32][]string
	open  map[subject]bool
	// reshaped is set when a name comes or goes.
	reshaped bool
	buffer   [16 << 10]byte
}

// A subject is what an event is about: a watched inode or, if child is set, an entry of a watched folder.
type subject struct {
	id    int32
	child string
}

// newWatch returns nil if that many paths cannot be watched there.
func newWatch(dir string, count int) *watch {
	var system unix.Statfs_t
	if unix.Statfs(dir, &system) != nil || !slices.Contains(localFileSystems, uint32(system.Type)) {
		return nil
	}
	if watchesInUse.Add(int64(count)) <= watchLimit() {
		if fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK); err == nil {
			return &watch{dir: dir, fd: fd, reserved: int64(count), names: make(map[int32][]string, count), open: map[subject]bool{}}
		}
	}
	watchesInUse.Add(-int64(count))
	return nil
}

func (w *watch) add(rel string, isFolder bool) error {
	if isFolder {
		return w.addFor(rel, folderEvents)
	}
	return w.addFor(rel, fileEvents)
}

// addWithFiles watches a folder, and what is done to its files under their names there.
func (w *watch) addWithFiles(rel string) error { return w.addFor(rel, folderEvents|fileEvents) }

func (w *watch) addFor(rel string, events uint32) error {
	number, err := unix.InotifyAddWatch(w.fd, w.dir+"/"+rel, events)
	if id := int32(number); err == nil && !slices.Contains(w.names[id], rel) {
		w.names[id] = append(w.names[id], rel)
	}
	return err
}

// collect adds what was touched since the last call. It is false if events were lost.
func (w *watch) collect(touched paths) bool {
	for {
		n, err := unix.Read(w.fd, w.buffer[:])
		if errors.Is(err, unix.EAGAIN) {
			break
		}
		if err != nil || !w.decode(w.buffer[:n], touched) {
			return false
		}
	}
	for file := range w.open {
		w.note(file, touched)
	}
	return true
}

// decode reads records of the form of [unix.InotifyEvent], each followed by a padded name.
func (w *watch) decode(events []byte, touched paths) bool {
	for len(events) > 0 {
		id, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
		end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(events[12:]))
		about := subject{id, string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00"))}
		if events = events[end:]; mask&unix.IN_ISDIR != 0 && mask&(unix.IN_OPEN|unix.IN_CLOSE) != 0 {
			continue // A folder was only listed.
		}
		switch w.note(about, touched); {
		case mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0:
			return false
		case mask&nameEvents != 0:
			w.reshaped = true
		case mask&unix.IN_OPEN != 0:
			w.open[about] = true
		case mask&unix.IN_CLOSE != 0:
			delete(w.open, about)
		case mask&unix.IN_IGNORED != 0:
			delete(w.open, about)
			delete(w.names, id)
		}
	}
	return true
}

func (w *watch) note(about subject, touched paths) {
	for _, rel := range w.names[about.id] {
		touched[path.Join(rel, about.child)] = true
	}
}

func (w *watch) close() {
	_ = unix.Close(w.fd) // Nothing was written.
	watchesInUse.Add(-w.reserved)
}
