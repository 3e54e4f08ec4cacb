package workspace

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"goal-lsp/internal/text"
)

// MaxSearchBytes is the size of the largest file that patterns are matched in.
const MaxSearchBytes = 64 << 20

var (
	errTooLargeToSearch = fmt.Errorf("larger than the %d MiB limit; split or exclude it", MaxSearchBytes>>20)
	errBinary           = errors.New("binary (it holds a NUL byte), so no pattern applies to it")
)

// Searchable returns the clean text of any text file, also of one that is too large to edit or is not UTF-8.
// UTF-16 is decoded by its byte order mark, and other bytes are left as they are.
func Searchable(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", cause(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxSearchBytes {
		return "", errTooLargeToSearch
	}
	decoded := bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	// Most binaries show in their first bytes, and need not be read whole.
	if head, _ := decoded.Peek(decoded.Size()); bytes.IndexByte(head, 0) >= 0 {
		return "", errBinary
	}
	var content strings.Builder
	if _, err := io.Copy(&content, decoded); err != nil {
		return "", cause(err)
	}
	clean := text.Clean(content.String())
	if !strings.Contains(clean, "\n") {
		clean = strings.ReplaceAll(clean, "\r", "\n")
	}
	return clean, nil
}
