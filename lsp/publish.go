package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// pollEvery is how soon a change that no editor reports is seen: one to an objective file, or by another process.
const pollEvery = time.Second

// lullAfter is the quiet time after which the server hands back the memory that it has finished with.
const lullAfter = time.Second

// outdate asks for the documents' diagnostics to be made again, and returns at once. A burst of keystrokes is one job.
func (s *server) outdate(documents ...*document) {
	s.mu.Lock()
	for _, d := range documents {
		s.outdated[d] = true
	}
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *server) keepPublishing() {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	var seen watch
	lull := time.NewTimer(lullAfter)
	defer lull.Stop()
	for {
		select {
		case <-s.working.Done():
			return
		case <-ticker.C:
			surviving(func() { s.poll(&seen) })
		case <-lull.C:
			debug.FreeOSMemory()
		case <-s.wake:
			lull.Reset(lullAfter)
			for _, p := range s.allProjects() {
				p.nudge()
			}
			surviving(func() { s.followProject(lately) })
			s.mu.Lock()
			documents := slices.Collect(maps.Keys(s.outdated))
			clear(s.outdated)
			s.mu.Unlock()
			for _, d := range documents {
				surviving(func() { s.publish(d, false) })
			}
		}
	}
}

func fingerprint(status runner.Status) string {
	encoded, _ := json.Marshal(status)
	return string(encoded)
}

// publishNow sends the documents' diagnostics before it returns, changed or not.
func (s *server) publishNow(documents ...*document) {
	s.followProject(rightNow)
	for i, d := range documents {
		if !slices.Contains(documents[:i], d) {
			s.publish(d, true)
		}
	}
}

func (s *server) publish(d *document, always bool) {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	now, status, readable := s.refresh(d)
	params := &protocol.PublishDiagnosticsParams{URI: now.uri, Diagnostics: []protocol.Diagnostic{}}
	var verdicts []verdict
	if readable {
		verdicts = s.current(d, now, status)
		params.Diagnostics = append(params.Diagnostics, s.diagnostics(d, now, status, verdicts)...)
	}
	var published string
	if len(params.Diagnostics) > 0 {
		encoded, _ := protocol.Marshal(params.Diagnostics)
		published = string(encoded)
	}
	if now.open {
		params.Version = protocol.NewOptional(now.version)
	}
	told, tally := fingerprint(status), tallyOf(verdicts, text.Clean(now.text))
	s.change(d, func(later *state) {
		later.watched = status.Running()
		if later.published, later.tally = published, tally; later.status == now.status {
			later.status = told
		}
	})
	// An editor moves what it has with the typing, so a set that is equal to the last one must go out again.
	if always || published != "" && now.open || published != now.published {
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
	if now.open && (told != now.status || tally != now.tally) {
		s.outdate(touchedBy(verdicts)...)
		s.announce("goal/changed", d, fields{})
		s.refreshLenses()
	}
}

// refresh reads where the document stands, and takes up any change in its objectives.
func (s *server) refresh(d *document) (now state, status runner.Status, readable bool) {
	s.noteSaved(d)
	now, err := s.read(d)
	if err != nil || !now.open && len(now.verdicts) == 0 {
		return now, status, err == nil
	}
	status, err = s.runner.Status(d.file, now.text)
	if fingerprint(status) == now.status {
		return now, status, true
	}
	if err == nil { // Otherwise a command will report what is wrong with the database.
		s.reconcile(d, now, status)
		s.followProject(lately)
		now.verdicts = s.snapshot(d).verdicts
	}
	for _, mistake := range status.Broken {
		s.outdate(s.documentOf(workspace.File{Root: d.file.Root, Path: mistake.Path}))
	}
	for _, o := range specs(status) {
		if o.Path != "" && slices.ContainsFunc(o.Criteria, func(c objectives.Criterion) bool { return c.Kind == objectives.Schema }) {
			s.outdate(s.documentOf(workspace.File{Root: d.file.Root, Path: o.Path}))
		}
	}
	return now, status, true
}

// tallyOf changes when a lens or a hover would, and not when findings only move.
func tallyOf(verdicts []verdict, clean string) string {
	var tally strings.Builder
	for _, v := range verdicts {
		fmt.Fprintln(&tally, v.ID, v.Verdict, v.Reason, v.isStale(clean))
	}
	return tally.String()
}

func (s *server) refreshLenses() {
	if s.editor.lensRefresh {
		s.background(func() {
			ctx, cancel := context.WithTimeout(s.root, echoTimeout)
			defer cancel()
			_ = s.client.CodeLensRefresh(ctx) // The next edit asks for them anyway.
		})
	}
}
