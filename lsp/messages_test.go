package lsp_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
	"goal-lsp/lsp"
)

func TestTheLifecycleIsEnforced(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	e := p.connect(editortest.Options{})
	refused(t, e.Call("textDocument/codeLens", fields{}, nil), notInitialized, "initialize first")
	refused(t, e.Call("initialize", fields{"initializationOptions": fields{"aply": "met"}}, nil), invalidParams, "apply")
	must(t, e.Call("initialize", fields{"capabilities": []any{}, "initializationOptions": []any{}, "rootUri": nil}, nil))
	refused(t, e.Call("initialize", fields{}, nil), invalidRequest, "already")
	must(t, e.Call("shutdown", nil, nil))
	refused(t, e.Call("textDocument/codeLens", fields{}, nil), invalidRequest, "shut down")
	e.Notify("exit", nil)
	must(t, e.Wait())

	e = p.editor(editortest.Options{})
	e.Notify("exit", nil)
	equal(t, "an exit with no shutdown is reported", errors.Is(e.Wait(), lsp.ErrNoShutdown), true)
}

func TestOddMessagesEndNeitherTheServerNorItsRun(t *testing.T) {
	t.Parallel()
	b, held := newProject(t).halfway(editortest.Options{})
	e := b.editor
	for _, body := range []string{
		``, `{`, `null`, `[]`, `7`, `"text"`, `{}`, "\xff\xfe", strings.Repeat("[", 100_000),
		`[{"jsonrpc":"2.0","method":"exit"}]`,
		`{"method":"$/unknown"}`,
		`{"jsonrpc":"1.0","method":"unknown","params":7}`,
		`{"jsonrpc":"2.0","method":7}`,
		`{"jsonrpc":"2.0","method":"initialized"}`,
		`{"jsonrpc":"2.0","method":"shutdown"}`,
		`{"jsonrpc":"2.0","method":"goal/refused","params":[]}`,
		`{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":99999999999}}`,
		`{"jsonrpc":"2.0","method":"$/cancelRequest"}`,
		`{"jsonrpc":"2.0","method":"window/workDoneProgress/cancel","params":{"token":[]}}`,
		`{"jsonrpc":"2.0","method":"workspace/didChangeConfiguration","params":{"settings":null}}`,
		`{"jsonrpc":"2.0","method":"workspace/didRenameFiles","params":{"files":[null,{"oldUri":"","newUri":"x:"}]}}`,
		`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"file:////host/x"}}}`,
		`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"file:///a%00b"}}}`,
		`{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"contentChanges":[null]}}`,
		`{"jsonrpc":"2.0","method":"textDocument/didClose","params":{}}`,
		`{"jsonrpc":"2.0","method":"textDocument/didSave","params":null}`,
		`{"jsonrpc":"2.0","id":1.5,"method":"textDocument/hover"}`,
		`{"jsonrpc":"2.0","id":{},"method":"textDocument/hover"}`,
		`{"jsonrpc":"2.0","id":99999999999999999999,"method":"textDocument/hover"}`,
		`{"jsonrpc":"2.0","id":987}`,
		`{"jsonrpc":"2.0","id":987,"result":1,"error":null}`,
		`{"jsonrpc":"2.0","id":987,"error":"no"}`,
		`{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":""}}`,
	} {
		e.Send(editortest.Frame(body))
		if err := b.Command("goal.status", nil, nil); err != nil {
			t.Fatalf("after %.100q: %v", body, err)
		}
	}
	e.Send([]byte("\r\n\r\nstray output\nContent-Length: -1\r\nContent-Type: x\r\n\r\n"))

	for i, c := range []struct {
		rest string
		code int
	}{
		{`"method":"unknown"}`, methodNotFound},
		{`"method":"unknown","params":{}}`, methodNotFound},
		{`"method":"textDocument/definition","params":{}}`, methodNotFound},
		{`"method":"textDocument/hover","params":{"position":{"line":-1}}}`, invalidParams},
		{`"method":"textDocument/hover","params":{oops}}`, parseError},
		{`"method":"exit"}`, invalidRequest},
	} {
		id := fmt.Sprintf(`"odd-%d"`, i)
		e.Send(editortest.Frame(`{"jsonrpc":"2.0","id":` + id + `,` + c.rest))
		refused(t, e.Answer(id, nil), c.code, "")
	}
	far := editortest.Position{Line: 1 << 30, Character: 1 << 30}
	equal(t, "the actions past the end", b.titles(editortest.Range{Start: far}), []string{"Stop the run"})

	held.release()
	e.finished(agent.Achieved, true)
	equal(t, "the buffer", b.Text(), fixed)
}

func TestAnUnreadableChangeStopsEditsUntilTheFileIsOpenedAgain(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]string{
		"negative line": `{"range":{"start":{"line":-1,"character":0},"end":{"line":0,"character":0}},"text":"x"}`,
		"null":          `null`,
		"not JSON":      `{"text":"x`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, held := newProject(t).halfway(editortest.Options{})
			b.editor.Send(editortest.Frame(`{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":{"uri":"` + b.URI +
				`","version":2},"contentChanges":[` + change + `]}}`))
			refused(t, b.Command("goal.status", nil, nil), requestFailed, "open it again")
			held.release()
			contains(t, b.editor.finished(agent.Achieved, false).Message, "out of step")

			b.Close()
			b = b.editor.open("calc.sh")
			b.choose("Apply", top)
			b.editor.delivered(true)
			equal(t, "the buffer", b.Text(), fixed)
		})
	}
}

func TestAnOversizedMessageIsRefusedByItsLimit(t *testing.T) {
	t.Parallel()
	// A bare editor is asked nothing, so no answer of its own lands in the middle of a frame.
	b := newProject(t).editor(editortest.Options{Bare: true}).open("calc.sh")
	megabyte := []byte(strings.Repeat("x", 1<<20))
	send := func(head, tail string) {
		b.editor.Send(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(head)+64*len(megabyte)+len(tail), head))
		contains(t, next[ending](b.editor, "window/showMessage").Message, "64 MiB")
		for range 64 {
			b.editor.Send(megabyte)
		}
		b.editor.Send([]byte(tail))
	}
	send(`{"jsonrpc":"2.0","method":"workspace/executeCommand","params":{"command":"`, `"},"id":"large"}`)
	refused(t, b.editor.Answer(`"large"`, nil), invalidRequest, "64 MiB")
	equal(t, "objectives", len(b.status().Objectives), 0)

	send(`{"method":"textDocument/didChange","params":{"contentChanges":[{"text":"`, `"}],"textDocument":{"uri":"`+b.URI+`"}}}`)
	refused(t, b.Command("goal.status", nil, nil), requestFailed, "64 MiB")
}
