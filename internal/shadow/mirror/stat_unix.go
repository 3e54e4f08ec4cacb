//go:build unix

package mirror

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// readFolder lists one folder. It is the inner loop of every check, so it makes the system
// calls itself: os.File would add several for each folder and allocate for each file.
func readFolder(dir string) ([]entry, error) {
	var fd int
	err := uninterrupted(func() (err error) {
		fd, err = unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	defer func() { _ = unix.Close(fd) }()
	names, err := readNames(fd)
	if err != nil {
		return nil, &fs.PathError{Op: "list", Path: dir, Err: err}
	}
	entries := make([]entry, 0, len(names))
	for _, name := range names {
		st, err := statAt(fd, name)
		if err == nil {
			entries = append(entries, entry{stat: st, path: dir + "/" + name})
		} else if !unavailable(err) {
			return nil, &fs.PathError{Op: "stat", Path: dir + "/" + name, Err: err}
		}
	}
	return entries, nil
}

func readNames(fd int) (names []string, err error) {
	var buf [8192]byte
	for {
		var n int
		err := uninterrupted(func() (err error) {
			n, err = unix.ReadDirent(fd, buf[:])
			return err
		})
		if err != nil || n == 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buf[:n], -1, names)
	}
}

func lstat(path string) (stat, error) { return statAt(unix.AT_FDCWD, path) }

func statAt(fd int, name string) (stat, error) {
	var st unix.Stat_t
	if err := uninterrupted(func() error { return unix.Fstatat(fd, name, &st, unix.AT_SYMLINK_NOFOLLOW) }); err != nil {
		return stat{}, err
	}
	mode := fs.FileMode(st.Mode) & fs.ModePerm
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	return stat{Size: st.Size, Mtime: st.Mtim.Nano(), Ctime: st.Ctim.Nano(), Inode: st.Ino, Mode: mode}, nil
}

// uninterrupted retries a call that the runtime's signals cut short, as they can on network file systems.
func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
