package mirror

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"
)

const manifestFile = "manifest"

// A manifest records what a slot holds. It only saves work: a record is believed while both of
// its files still look the same, so a lost or outdated manifest costs copies, never correctness.
type manifest struct {
	Project, Git, Siblings records

	file os.FileInfo // the manifest file that this value matches
}

type records map[string]record

// A record is the state of one file when it was written to the slot.
type record struct {
	Source stat
	Copy   stat   // zero if the source could not be read
	Sum    string // the SHA-256 of a file's copy, or the target of a link's copy
	Text   bool   // the content came from memory
	Racy   bool   // the source was so fresh that another write could have left its stat unchanged
}

// refresh rereads the manifest if somebody else has written it.
func (m *manifest) refresh(slotDir string) {
	path := filepath.Join(slotDir, manifestFile)
	info, err := os.Stat(path)
	if err == nil && m.file != nil && info.Size() == m.file.Size() && info.ModTime().Equal(m.file.ModTime()) {
		return
	}
	*m = manifest{file: info}
	data, err := os.ReadFile(path)
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(m) != nil {
		*m = manifest{}
	}
}

func (m *manifest) save(slotDir string) {
	path := filepath.Join(slotDir, manifestFile)
	_ = os.Remove(path) // ext4 flushes a file that is truncated and rewritten
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(m) == nil && os.WriteFile(path, data.Bytes(), 0o600) == nil {
		m.file, _ = os.Stat(path)
	}
}
