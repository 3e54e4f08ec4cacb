//go:build linux

package shadow

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"
)

func TestAllOutputIsStreamedInWholeLines(t *testing.T) {
	inBothModes(t, nil, func(f *fixture) {
		f.opts.Secrets = []string{"sk-secret\nsecond line"}
		f.reopen()
		var all strings.Builder
		got := f.run(nil, Command{
			Script: `yes "$PWD/é sk-secret" | head -n 30000; printf '\033[31msecond line\033[0m\0\r\n' >&2`,
			Output: writerFunc(func(p []byte) {
				if all.Write(p); !bytes.HasSuffix(p, []byte("\n")) {
					f.Errorf("a write ends inside a line")
				}
			}),
		})
		const last = "[redacted]\\x00\n"
		if all.String() != strings.Repeat(f.root+"/é [redacted]\n", 30000)+last || !strings.HasSuffix(got.Output, last) || len(got.Output) > 257<<10 {
			f.Errorf("streamed %d bytes and kept %d, or the wrong ones", all.Len(), len(got.Output))
		}
	})
}

func TestSlowReceiverLosesNothing(t *testing.T) {
	f := newFixture(t, false, nil)
	total := 0
	f.run(nil, Command{Script: "echo; yes | head -c 60000", Output: writerFunc(func(p []byte) {
		if total == 0 {
			<-time.After(2 * drainLimit) // the slowness is what is tested
		}
		total += len(p)
	})})
	if total != 60001 {
		t.Errorf("%d bytes arrived", total)
	}
}

func TestFloodsEnd(t *testing.T) {
	inBothModes(t, nil, func(f *fixture) {
		for _, script := range []string{"yes", "cat /dev/zero"} {
			if got := f.run(nil, Command{Script: script, Timeout: 200 * time.Millisecond, Output: io.Discard}); !got.TimedOut {
				f.Errorf("%s: exit %d", script, got.ExitCode)
			}
		}
	})
}

func TestCleaningAFloodAllocatesNothing(t *testing.T) {
	for _, unit := range []string{"y\n", "\x1b[1mé\x1b[0m\r\n", "\x00"} {
		c := newCleaner(&excerpt{}, io.Discard, []string{"sk-secret"}, []string{"/mirror", "/root"})
		chunk := bytes.Repeat([]byte(unit), chunkBytes/len(unit))
		if n := testing.AllocsPerRun(500, func() { _, _ = c.Write(chunk) }); n > 0 {
			t.Errorf("%q costs %v allocations a chunk", unit, n)
		}
	}
}
