package shadow

import (
	"bytes"
	"fmt"
	"strings"
)

const (
	keptBytes = 128 << 10 // at each end of the output
	longLine  = 4 << 10   // a cut moves at most this far to fall between lines
)

// An excerpt keeps the two ends of a text, in bounded memory.
type excerpt struct {
	head, tail []byte
	total      int64
}

func (e *excerpt) leftOut() int64 { return max(0, e.total-2*keptBytes) }

func (e *excerpt) add(p []byte) {
	e.total += int64(len(p))
	n := min(len(p), keptBytes-len(e.head))
	e.head = append(e.head, p[:n]...)
	e.tail = append(e.tail, p[n:]...)
	if len(e.tail) > 2*keptBytes {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-keptBytes:]...)
	}
}

func (e *excerpt) text() string {
	if e.leftOut() == 0 {
		return string(e.head) + string(e.tail)
	}
	head, tail := e.head, e.tail[len(e.tail)-keptBytes:]
	if i := bytes.LastIndexByte(head, '\n'); i >= 0 && len(head)-i < longLine {
		head = head[:i]
	}
	if i := bytes.IndexByte(tail, '\n'); i < longLine {
		tail = tail[i+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[... about %d bytes of output left out ...]\n%s", head, e.leftOut(), tail), "")
}
