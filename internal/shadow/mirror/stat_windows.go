package mirror

import (
	"io/fs"
	"os"
	"syscall"
)

func readFolder(dir string) ([]entry, error) {
	found, err := os.ReadDir(dir)
	entries := make([]entry, 0, len(found))
	for _, e := range found {
		if info, err := e.Info(); err == nil {
			path := dir + "/" + e.Name()
			entries = append(entries, entry{stat: statOf(path, info), path: path})
		}
	}
	return entries, err
}

func lstat(path string) (stat, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return stat{}, err
	}
	return statOf(path, info), nil
}

// statOf makes do with what a folder listing holds: no change time, and the creation time for an inode.
func statOf(path string, info fs.FileInfo) stat {
	mtime := info.ModTime().UnixNano()
	st := stat{Size: info.Size(), Mtime: mtime, Ctime: mtime, Mode: info.Mode()}
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		st.Inode = uint64(data.CreationTime.Nanoseconds())
	}
	if st.Mode&fs.ModeIrregular != 0 { // a junction, or a file that a cloud drive manages
		st.Mode &^= fs.ModeIrregular
		if _, err := os.Readlink(path); err == nil {
			st.Mode = st.Mode.Perm() | fs.ModeSymlink
		}
	}
	return st
}
