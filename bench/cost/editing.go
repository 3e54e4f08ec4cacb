package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"goal-lsp/internal/editortest"
	"goal-lsp/internal/modeltest"
)

const (
	largeFile  = "large.go"
	largeLines = 5000
	// pause separates requests, so that they fall on every stage of what the server is doing meanwhile.
	pause = 3 * time.Millisecond
)

// An editing is goal-lsp with a large file open under 50 objectives, and its first diagnostics published.
type editing struct {
	session
	dir    string
	buffer *editortest.Buffer
	model  *modeltest.Server
	calls  atomic.Int64
}

func (l *lab) edit(use func(*editing) ([]row, error)) ([]row, error) {
	project := goProject(50)
	project[largeFile] = goSource(largeLines, 0)
	e := &editing{}
	e.model = modeltest.New(func(modeltest.Request) modeltest.Response {
		e.model.Forget()
		return modeltest.Response{Text: fmt.Sprintf(
			"<<<<<<< SEARCH\nimport \"fmt\"\n=======\nimport \"fmt\"\n\nconst attempt%d = true\n>>>>>>> REPLACE\n", e.calls.Add(1))}
	})
	defer e.model.Close()
	var err error
	if e.dir, err = l.repository(project.write); err != nil {
		return nil, err
	}
	if e.session, err = l.goalServer(e.model).start(e.dir); err != nil {
		return nil, err
	}
	defer e.end()
	if e.buffer, err = e.Open(largeFile); err != nil {
		return nil, err
	}
	if err := e.Await("the first diagnostics", func() bool { return len(e.buffer.Diagnostics()) > 0 }); err != nil {
		return nil, err
	}
	return use(e)
}

func codeActions(l *lab) ([]row, error) {
	return l.edit(func(e *editing) ([]row, error) {
		gopls, err := l.peerServer("gopls").start(e.dir)
		if err != nil {
			return nil, err
		}
		defer gopls.end()
		theirs, err := gopls.Open(largeFile)
		if err != nil {
			return nil, err
		}
		if _, err := gopls.timeActions(theirs, 20, ""); err != nil { // It loads the package first.
			return nil, err
		}
		var resting samples[time.Duration]
		var running []time.Duration
		for range 5 {
			ours, ourErr := e.timeActions(e.buffer, 100, "Goal: Check this file")
			peer, peerErr := gopls.timeActions(theirs, 100, "")
			busy, busyErr := e.timeActionsInRun(200)
			if err := cmp.Or(ourErr, peerErr, busyErr); err != nil {
				return nil, err
			}
			resting.add("goal-lsp", ours...)
			resting.add("gopls", peer...)
			running = append(running, busy...)
		}
		inRun := row{measure: "The same during a run, p99", ours: duration(p99(running))}
		return []row{
			compareTimes("Code action, 5,000 lines, 50 objectives, p99", resting.figures(p99)),
			inRun.against("under 5 ms", p99(running) < 5*time.Millisecond),
		}, nil
	})
}

// timeActionsInRun asks while a run goes from one failing candidate to the next as fast as it can.
func (e *editing) timeActionsInRun(count int) ([]time.Duration, error) {
	const endless = 100_000
	before := e.calls.Load()
	err := e.buffer.Command("goal.set", editortest.Fields{
		"criteria": []editortest.Fields{{"run": "false"}}, "run": true,
		"budget": editortest.Fields{"iterations": endless, "patience": endless, "tokens": 10_000 * endless},
	}, nil)
	if err = cmp.Or(err, e.Await("the first iteration", func() bool { return e.calls.Load() > before })); err != nil {
		return nil, err
	}
	times, err := e.timeActions(e.buffer, count, "Goal: Stop the run")
	err = cmp.Or(err, e.buffer.Command("goal.clear", nil, nil), e.Next("goal/finished", nil))
	e.Forget()
	return times, err
}

// timeActions asks for code actions at lines all over the file. Each answer must have the expected title, if one is given.
func (s session) timeActions(buffer *editortest.Buffer, count int, expected string) ([]time.Duration, error) {
	var times []time.Duration
	for n := range count {
		time.Sleep(pause)
		began := time.Now()
		actions, err := s.actions(buffer, 1+n*997%largeLines)
		times = append(times, time.Since(began))
		if err != nil {
			return nil, err
		}
		if expected != "" && !slices.Contains(actions, action{expected}) {
			return nil, fmt.Errorf("the code actions %q lack %q", actions, expected)
		}
	}
	return times, nil
}

// typing types the last letter of a forbidden word and deletes it again, and waits each time for its diagnostic to follow.
func typing(l *lab) ([]row, error) {
	return l.edit(func(e *editing) ([]row, error) {
		const begun = "// TOD"
		start := editortest.Position{Line: largeLines / 2}
		end := editortest.Position{Line: start.Line, Character: len(begun)}
		marked := func() bool {
			return slices.ContainsFunc(e.buffer.Diagnostics(), func(d editortest.Diagnostic) bool { return d.Range.Start.Line == start.Line })
		}
		if err := e.buffer.Type(editortest.Range{Start: start, End: start}, begun+"\n"); err != nil {
			return nil, err
		}
		var times []time.Duration
		for n := range 500 {
			completes := n%2 == 0
			at, typed := editortest.Range{Start: end, End: end}, "O"
			if !completes {
				at.End.Character, typed = end.Character+1, ""
			}
			time.Sleep(pause)
			began := time.Now()
			if err := errors.Join(e.buffer.Type(at, typed), e.Await("the diagnostic", func() bool { return marked() == completes })); err != nil {
				return nil, err
			}
			times = append(times, time.Since(began))
		}
		r := row{measure: "Keystroke to pattern diagnostics, 5,000 lines, 50 objectives, p99", ours: duration(p99(times))}
		return []row{r.against("under 50 ms", p99(times) < 50*time.Millisecond)}, nil
	})
}
