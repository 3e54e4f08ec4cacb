package findings

import (
	"bytes"
	"strings"
)

const (
	// A transcript keeps about transcriptEnd bytes at each end, and transcriptLine of one line.
	transcriptEnd, transcriptLine = 1500, 600
	// maxTranscripts is how much all of one execution's transcripts may hold.
	maxTranscripts = 1 << 20
)

// A transcript is the first and the last lines that were printed about one failure.
type transcript struct {
	head, tail []byte
	cut        bool
}

func (s *transcript) size() int {
	if s == nil {
		return 0
	}
	return len(s.head) + len(s.tail)
}

func (s *transcript) add(text string) {
	if len(text) > transcriptLine {
		text = clip(text, transcriptLine) + "…"
	}
	if len(s.head) < transcriptEnd {
		s.head = append(append(s.head, text...), '\n')
		return
	}
	s.tail = append(append(s.tail, text...), '\n')
	for len(s.tail) > transcriptEnd {
		s.tail, s.cut = s.tail[bytes.IndexByte(s.tail, '\n')+1:], true
	}
}

func (s *transcript) String() string {
	if s == nil {
		return ""
	}
	gap := ""
	if s.cut {
		gap = "[...]\n"
	}
	return strings.TrimSuffix(string(s.head)+gap+string(s.tail), "\n")
}

// transcribe keeps a line that was printed about a failure, since the middle of a long output is not kept.
func (t *tally) transcribe(f *failure, text string) {
	if f == nil || text == "" || t.transcribed > maxTranscripts {
		return
	}
	if f.printed == nil {
		f.printed = &transcript{}
	}
	before := f.printed.size()
	f.printed.add(text)
	t.transcribed += f.printed.size() - before
}

// dropTranscript frees the room that was taken by what turned out to be no failure.
func (t *tally) dropTranscript(f *failure) {
	if f != nil {
		t.transcribed -= f.printed.size()
		f.printed = nil
	}
}
