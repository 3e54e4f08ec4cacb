package promises_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"goal-lsp/internal/editortest"
	"goal-lsp/internal/modeltest"
)

var soakRuns = flag.Int("runs", 120, "how many runs the soak makes in one server")

const (
	// retained is how many of a file's runs the ledger keeps. The soak is warm once it has made that many, and a few more.
	retained = 50
	warm     = retained + 10
	// A server that kept a kilobyte of each run would exceed this within 1,000.
	heapSlack = 512 << 10
	diskSlack = 64 << 10
)

// A footprint is what the process holds between two runs.
type footprint struct{ heap, goroutines, files, children, ledger, cache int }

func TestSoak(t *testing.T) {
	if *soakRuns <= warm {
		t.Fatalf("-runs must be above %d", warm)
	}
	hanging := make(chan struct{}, 1)
	p := newProject(t, func(request modeltest.Request) modeltest.Response {
		if request.Model == "generator" && strings.Contains(request.User, "# Hang") {
			hanging <- struct{}{}
			<-request.Context.Done()
		}
		return diligent(request)
	})
	start := newFile("first", "style")
	p.write(target, start)
	editor := p.edit(editortest.Options{})

	var early footprint
	for n := 1; n <= *soakRuns; n++ {
		b, err := editor.Open(target)
		must(t, err)
		// Every run has a text of its own. One in ten is stopped in a call, and one in ten has a judged criterion.
		typed, objective, outcome := fmt.Sprintf("# Run %d\n", n), p.personalObjective("personal/tests"), "met"
		switch n % 10 {
		case 3:
			typed, outcome = "# Hang\n", "cancelled"
		case 7:
			objective = p.personalObjective("personal/tests", judgedID)
		}
		must(t, b.Replace("", typed))
		objective["run"] = true
		must(t, b.Command("goal.set", objective, nil))
		if outcome == "cancelled" {
			await(t, "the call", hanging)
			must(t, b.Command("goal.stop", nil, nil))
		}
		var end notice
		must(t, editor.Next("goal/finished", &end))
		equal(t, end.Message, []any{end.Report.Outcome, isOn(b.Text(), "second")}, []any{outcome, outcome == "met"})
		b.Close()
		editor.Forget()
		p.model.Forget()
		if n == warm {
			early = measure(p)
		}
	}

	// Goroutines and connections end a moment after the run that had them.
	late, deadline := measure(p), time.Now().Add(patience)
	for (late.goroutines > early.goroutines || late.files > early.files) && time.Now().Before(deadline) {
		late = measure(p)
	}
	t.Logf("after %d runs: %+v", warm, early)
	t.Logf("after %d runs: %+v", *soakRuns, late)
	verdicts := query[int](p, `SELECT count(*) FROM verdicts`)
	const bytesPerVerdict = 512 // These are kept by age alone.
	switch {
	case late.heap > early.heap+heapSlack, late.goroutines > early.goroutines, late.files > early.files:
		t.Fatal("the server grows")
	case late.ledger > early.ledger+diskSlack+verdicts*bytesPerVerdict, late.cache > early.cache+diskSlack:
		t.Fatal("the server's files grow")
	}
	equal(t, "child processes", late.children, 0)
	equal(t, "runs in the ledger", query[int](p, `SELECT count(*) FROM runs`), retained)
	must(t, editor.Quit())
	p.expectSoundDatabase()
	p.expectUntouched()
}

func measure(p *project) (f footprint) {
	f.ledger = query[int](p, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)
	must(p.t, filepath.WalkDir(filepath.Join(p.state, "cache"), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			f.cache += int(info.Size())
		}
		return err
	}))
	files, err := os.ReadDir("/proc/self/fd")
	must(p.t, err)
	threads, err := filepath.Glob("/proc/self/task/*/children")
	if err != nil || len(threads) == 0 {
		p.t.Fatalf("the kernel does not list child processes: %v", err)
	}
	for _, thread := range threads {
		children, _ := os.ReadFile(thread) // A thread may have ended since.
		f.children += len(strings.Fields(string(children)))
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties the pools.
	runtime.ReadMemStats(&memory)
	f.heap, f.goroutines, f.files = int(memory.HeapAlloc), runtime.NumGoroutine(), len(files)
	return f
}
