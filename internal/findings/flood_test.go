package findings

import (
	"bufio"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// floods are lines that a command may print without end. Each takes a running number.
var floods = map[string]string{
	"yes":           "y%.0s\n",
	"distinct":      "request %s was served from the cache of the second region\n",
	"no newline":    "%s",
	"findings":      "cart.py:%[1]s:1: W100 the name v%[1]s is unused, 3 times\n",
	"foreign":       "gone/f%s.py:1:1: W100 unused\n",
	"errors":        "error: number %s\n",
	"failed tests":  "--- FAIL: TestN%s (0.00s)\n    cart_test.go:3: wrong\n",
	"passing tests": "=== RUN   TestN%[1]s\n--- PASS: TestN%[1]s (0.00s)\n",
	"TAP":           "ok %[1]s - a test with an ordinary name %[1]s\n",
	"assertions":    "cart.c:%s: Failure\n",
}

func pour(reader *Reader, format string, lines int) {
	buffered := bufio.NewWriter(reader)
	for i := range lines {
		_, _ = fmt.Fprintf(buffered, format, fmt.Sprint(i+1))
	}
	_ = buffered.Flush()
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAFloodIsHeldInBoundedMemory(t *testing.T) {
	for name, lines := range map[string]int{"no newline": 100_000, "findings": maxReported + 10, "failed tests": 2 * maxBytes / failureBytes} {
		before, reader := liveBytes(), execution{}.reader()
		pour(reader, floods[name], lines)
		if held := liveBytes() - before; held > maxBytes {
			t.Errorf("%s: holds %d MiB", name, held>>20)
		}
		if r := reader.Finish(1, false); r.Ended || r.Gap == "" {
			t.Errorf("%s: ended", name)
		}
	}
}

func TestLongOutputIsReadWhole(t *testing.T) {
	const many = 200_000
	reader := execution{}.reader()
	pour(reader, floods["findings"], many)
	if r := reader.Finish(1, false); !r.Complete || len(r.Findings) != many {
		t.Errorf("%d findings, gap %q", len(r.Findings), r.Gap)
	}

	const tests = 70_000 // Their names are more than a reader keeps.
	reader = execution{}.reader()
	_, _ = fmt.Fprintf(reader, "1..%d\n", tests+1)
	pour(reader, floods["TAP"], tests/2)
	_, _ = fmt.Fprintln(reader, "not ok - in the middle")
	pour(reader, floods["TAP"], tests/2)
	if r := reader.Finish(1, false); !r.Complete || len(r.Findings) != 1 || r.Counts.Passed != tests {
		t.Errorf("TAP: %d findings, counts %v, gap %q", len(r.Findings), r.Counts, r.Gap)
	}
}

func BenchmarkWrite(b *testing.B) {
	for name, format := range floods {
		var output strings.Builder
		for i := 0; output.Len() < 1<<20; i++ {
			fmt.Fprintf(&output, format, fmt.Sprint(i))
		}
		e := printed("t", 1, output.String())
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(output.Len()))
			for b.Loop() {
				e.read()
			}
		})
	}
}
