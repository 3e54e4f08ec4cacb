//go:build linux || darwin

package workspace

import (
	"errors"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxAttributeBytes is Linux's limit for an extended attribute, and for the list of their names.
const maxAttributeBytes = 64 << 10

// copyAttributes gives the draft the file's owner, mode and extended attributes, which on Linux include its access
// list. It fails for a file with hard links, which a draft cannot take over.
func copyAttributes(name, draft string) error {
	info, err := os.Lstat(name)
	if err != nil {
		return err
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || stat.Nlink > 1 {
		return errors.ErrUnsupported
	}
	if err := os.Chown(draft, int(stat.Uid), int(stat.Gid)); err != nil {
		return err
	}
	buffer := make([]byte, maxAttributeBytes)
	size, _ := unix.Listxattr(name, buffer) // A file system that cannot list them has none.
	for _, attribute := range strings.FieldsFunc(string(buffer[:max(size, 0)]), func(r rune) bool { return r == 0 }) {
		if size, err = unix.Getxattr(name, attribute, buffer); err != nil {
			return err
		}
		if err := unix.Setxattr(draft, attribute, buffer[:size], 0); err != nil {
			return err
		}
	}
	return os.Chmod(draft, info.Mode()) // A change of owner clears the set-user-ID bit, so this comes last.
}
