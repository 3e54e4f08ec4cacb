package survey

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"goal-lsp/internal/check"
)

// A Shard is one of Count parts of the files, counted from 1. The zero value is all of them.
type Shard struct{ Index, Count uint64 }

// ParseShard reads I/N.
func ParseShard(s string) (Shard, error) {
	i, n, _ := strings.Cut(s, "/")
	index, indexErr := strconv.ParseUint(i, 10, 64)
	count, countErr := strconv.ParseUint(n, 10, 64)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return Shard{}, errors.New("write I/N with I from 1 to N, such as 2/4")
	}
	return Shard{index, count}, nil
}

// holds goes by a hash of the path, so that machines whose lists of files differ still agree.
// Files that share their folder's command stay together, or every shard would run it.
func (s Shard) holds(t *target) bool {
	if s.Count <= 1 {
		return true
	}
	unit := t.path
	if slices.ContainsFunc(t.cells, runsPerFolder) {
		unit = path.Dir(unit)
	}
	sum := sha256.Sum256([]byte(unit))
	return binary.BigEndian.Uint64(sum[:])%s.Count == s.Index-1
}

func runsPerFolder(c cell) bool {
	return c.criterion.Kind.IsCommand() && check.RunsPerFolder(c.criterion.Text)
}
