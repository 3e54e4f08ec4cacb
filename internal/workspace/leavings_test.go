package workspace

import (
	"os"
	"strings"
	"testing"
)

func TestNewFilesGoesOnPastAFolderThatCannotBeRead(t *testing.T) {
	dir := newRoot(t, files{"new/a.go": "", "new/z.go": ""})
	opened, err := os.OpenRoot(dir)
	must(t, err)
	defer opened.Close()
	// Unlike a folder with no permissions, one whose path is too long is closed to the superuser too.
	must(t, opened.MkdirAll("new"+strings.Repeat("/"+strings.Repeat("m", 250), 20), 0o700))

	equal(t, NewFiles(t.Context(), dir, dir, []string{"new"}), []string{"new/a.go", "new/z.go"})
}
