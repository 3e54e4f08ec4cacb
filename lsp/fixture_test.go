package lsp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
	"goal-lsp/internal/editortest"
	"goal-lsp/internal/runner"
	"goal-lsp/lsp"
)

type fields = editortest.Fields

// The usual project: calc.sh has a fault on line 3 and another on line 7, and test.sh names both lines.
const (
	broken = "# Arithmetic.\nadd() {\n  echo $(($1 - $2))\n}\n\ndouble() {\n  echo $(($1 * 3))\n}\n"
	half   = "# Arithmetic.\nadd() {\n  echo $(($1 + $2))\n}\n\ndouble() {\n  echo $(($1 * 3))\n}\n"
	fixed  = "# Arithmetic.\nadd() {\n  echo $(($1 + $2))\n}\n\ndouble() {\n  echo $(($1 * 2))\n}\n"
	script = `. "$GOAL_FILE"
[ "$(add 2 3)" = 5 ] || { echo "calc.sh:3: add is wrong"; failed=1; }
[ "$(double 4)" = 8 ] || { echo "calc.sh:7: double is wrong"; failed=1; }
exit ${failed:-0}
`
	check = `GOAL_FILE="$GOAL_FILE" sh test.sh`
)

// passing is the argument of goal.set that makes test.sh pass, with more keys.
func passing(more fields) fields {
	argument := fields{"criteria": []fields{{"id": "tests", "run": check}}}
	maps.Copy(argument, more)
	return argument
}

// A project is a folder, a database and a scripted model, which any number of servers may share.
type project struct {
	t           testing.TB
	root, state string
	model       *model
}

func newProject(t testing.TB) *project {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	p := &project{t: t, root: root, state: t.TempDir(), model: newModel(t)}
	p.write("calc.sh", broken)
	p.write("test.sh", script)
	return p
}

func (p *project) write(path, content string) {
	p.t.Helper()
	path = filepath.Join(p.root, path)
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(p.t, os.WriteFile(path, []byte(content), 0o644))
}

func (p *project) read(path string) string {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.root, path))
	must(p.t, err)
	return string(content)
}

func (p *project) settings(editor config.Layer) (config.Settings, error) {
	scripted := config.Layer{
		Endpoint: config.Endpoint{Model: "generator", BaseURL: p.model.URL},
		Reviewer: config.Endpoint{Model: "reviewer"}, Judge: config.Endpoint{Model: "judge"},
	}
	settings, err := config.Load(editor, scripted)
	settings.Database, settings.Cache = filepath.Join(p.state, "goals.db"), filepath.Join(p.state, "cache")
	return settings, err
}

// runner is what the command line would use on the project.
func (p *project) runner() *runner.Runner {
	settings, err := p.settings(config.Layer{})
	must(p.t, err)
	r := runner.New(settings)
	p.t.Cleanup(func() { must(p.t, r.Close()) })
	return r
}

// An editor is a scripted editor whose every error fails the test.
type editor struct {
	*editortest.Editor
	t testing.TB
}

// connect starts a server, with no handshake.
func (p *project) connect(options editortest.Options) editor {
	options.Root = p.root
	e := editortest.Connect(func(in io.Reader, out io.Writer) error {
		return lsp.Serve(context.Background(), in, out, lsp.Options{Version: "test", Settings: p.settings})
	}, options)
	p.t.Cleanup(func() {
		if err := e.HangUp(); !errors.Is(err, lsp.ErrNoShutdown) {
			must(p.t, err)
		}
	})
	return editor{e, p.t}
}

func (p *project) editor(options editortest.Options) editor {
	p.t.Helper()
	e := p.connect(options)
	_, err := e.Initialize()
	must(p.t, err)
	return e
}

// open starts an editor on one file.
func (p *project) open(path string) buffer {
	p.t.Helper()
	return p.editor(editortest.Options{}).open(path)
}

// A buffer is an open file in an [editor].
type buffer struct {
	*editortest.Buffer
	editor editor
	t      testing.TB
}

func (e editor) open(path string) buffer { e.t.Helper(); return e.openURI(e.URI(path)) }

func (e editor) openURI(uri string) buffer {
	e.t.Helper()
	b, err := e.OpenURI(uri)
	must(e.t, err)
	return buffer{b, e, e.t}
}

// next waits for the method's next message.
func next[T any](e editor, method string) (params T) {
	e.t.Helper()
	must(e.t, e.Next(method, &params))
	return params
}

// all decodes the method's messages so far.
func all[T any](e editor, method string) (list []T) {
	e.t.Helper()
	for _, message := range e.Messages(method) {
		var params T
		must(e.t, json.Unmarshal(message.Params, &params))
		list = append(list, params)
	}
	return list
}

// An ending is a goal/finished or a goal/delivered.
type ending struct {
	URI, Message     string
	Applied, Offered bool
	Report           agent.Report
	Next             []string
	Files            []struct{ File, URI, Change string }
}

// finished waits for the end of a run, and requires its outcome and whether it was applied.
func (e editor) finished(outcome agent.Outcome, applied bool) ending {
	e.t.Helper()
	end := next[ending](e, "goal/finished")
	if end.Report.Outcome != outcome || end.Applied != applied {
		e.t.Fatalf("the run ended %s, applied %v (%s); want %s, applied %v", end.Report.Outcome, end.Applied, end.Message, outcome, applied)
	}
	return end
}

func (e editor) delivered(applied bool) ending {
	e.t.Helper()
	end := next[ending](e, "goal/delivered")
	if end.Applied != applied {
		e.t.Fatalf("applied is %v: %s", end.Applied, end.Message)
	}
	return end
}

// expectDiagnostics waits for exactly these diagnostics, each given as the start of "LINE CODE: MESSAGE".
func (e editor) expectDiagnostics(uri string, want ...string) {
	e.t.Helper()
	var got []string
	if e.Await("diagnostics", func() bool {
		got = described(e.Diagnostics(uri))
		return slices.EqualFunc(got, want, strings.HasPrefix)
	}) != nil {
		e.t.Fatalf("the diagnostics are %q, want %q", got, want)
	}
}

func described(diagnostics []editortest.Diagnostic) (lines []string) {
	for _, d := range diagnostics {
		lines = append(lines, fmt.Sprintf("%d %s: %s", d.Range.Start.Line+1, d.Code, d.Message))
	}
	return lines
}

func (b buffer) expectDiagnostics(want ...string) {
	b.t.Helper()
	b.editor.expectDiagnostics(b.URI, want...)
}

func (b buffer) replace(old, text string) { b.t.Helper(); must(b.t, b.Replace(old, text)) }

func (b buffer) do(command string, argument fields) { b.t.Helper(); ask[any](b, command, argument) }

func ask[T any](b buffer, command string, argument fields) (answer T) {
	b.t.Helper()
	must(b.t, b.Command(command, argument, &answer))
	return answer
}

// A status is the answer to goal.status.
type status struct {
	Objectives     []objectiveStatus
	Notes          []string
	LastRun        *agent.Report `json:"last_run"`
	Offer          *runner.Offer
	Unapproved     []runner.Command
	Summary, Tally string
	CanRun         bool `json:"can_run"`
	Progress       *agent.Progress
}

type objectiveStatus struct {
	Name, Title, Objective, Status, Reason string
	IterationsUsed                         int `json:"iterations_used"`
	Spec                                   fields
}

func (b buffer) status() status { b.t.Helper(); return ask[status](b, "goal.status", nil) }

func (b buffer) history() []agent.Report {
	b.t.Helper()
	return ask[[]agent.Report](b, "goal.history", nil)
}

func (b buffer) titles(at editortest.Range, others ...editortest.Diagnostic) (titles []string) {
	b.t.Helper()
	actions, err := b.Actions(at, others...)
	must(b.t, err)
	for _, action := range actions {
		titles = append(titles, strings.TrimPrefix(action.Title, "Goal: "))
	}
	return titles
}

// choose executes the code action whose title starts so.
func (b buffer) choose(title string, at editortest.Range, others ...editortest.Diagnostic) {
	b.t.Helper()
	actions, err := b.Actions(at, others...)
	must(b.t, err)
	i := slices.IndexFunc(actions, func(a editortest.Action) bool { return strings.HasPrefix(a.Title, "Goal: "+title) })
	if i < 0 {
		b.t.Fatalf("no action %q among %q", title, b.titles(at, others...))
	}
	must(b.t, b.editor.Execute(actions[i].Command, nil))
}

func mkfifo(t testing.TB, path string) { t.Helper(); must(t, exec.Command("mkfifo", path).Run()) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in %q", part, text)
		}
	}
}

// The error codes.
const (
	parseError     = -32700
	invalidRequest = -32600
	methodNotFound = -32601
	invalidParams  = -32602
	notInitialized = -32002
	requestFailed  = -32803
)

func refused(t testing.TB, err error, code int, words string) (data string) {
	t.Helper()
	refusal, ok := errors.AsType[*editortest.Error](err)
	if !ok || refusal.Code != code || !strings.Contains(refusal.Message, words) || strings.Contains(refusal.Message, "\n") {
		t.Fatalf("got %v, want one line with %q (%d)", err, words, code)
	}
	return string(refusal.Data)
}
