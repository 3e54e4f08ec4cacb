package findings

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxReportBytes = 512 << 20
	// maxValueBytes bounds one text or one result in a report, which a decoder holds whole.
	maxValueBytes = 16 << 20
)

// Report takes a JUnit XML or SARIF report that the command wrote. One that cannot be read leaves the evidence incomplete.
func (r *Reader) Report(name string, content io.Reader) {
	r.flush()
	t := r.tally
	before := t.junit.total().Failed + len(t.sarif)
	text := bufio.NewReader(transform.NewReader(io.LimitReader(content, maxReportBytes), unicode.BOMOverride(transform.Nop)))
	start, _ := text.Peek(512) // A short report gives what there is.
	var err error
	switch start = bytes.TrimSpace(start); {
	case bytes.HasPrefix(start, []byte("<")):
		err = t.readJUnit(&valueLimit{source: text})
	case bytes.HasPrefix(start, []byte("{")):
		err = t.readSARIF(&valueLimit{source: text})
	default:
		err = errors.New("it is neither JUnit XML nor SARIF")
	}
	if err != nil {
		t.stop(fmt.Sprintf("the report %s cannot be read whole (%s); check that `report` names JUnit XML or SARIF", name, clip(err.Error(), 200)))
	}
	if t.junit.total().Failed+len(t.sarif) > before {
		t.failedReports++
	}
}

// MissingReport notes that the command was to write a report of that name, and did not.
func (r *Reader) MissingReport(name string) {
	r.flush()
	r.tally.stop("the command did not write the report " + name + "; mend what ends it early, or correct `report`")
}

// A valueLimit fails once too much is read with no call of next.
type valueLimit struct {
	source io.Reader
	read   int
}

func (v *valueLimit) Read(p []byte) (int, error) {
	if v.read > maxValueBytes {
		return 0, fmt.Errorf("one entry is over %d MiB", maxValueBytes>>20)
	}
	n, err := v.source.Read(p)
	v.read += n
	return n, err
}

func (v *valueLimit) next() { v.read = 0 }
