package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"goal-lsp/internal/editortest"
)

func FuzzPositionOffset(f *testing.F) {
	f.Add("a🎉b\r\né\n", uint32(0), uint32(2))
	f.Add("a\r\nb\r\n", uint32(0), uint32(2))
	f.Add("no newline", uint32(3), uint32(1<<31))
	f.Add("", uint32(0), uint32(0))
	f.Fuzz(func(t *testing.T, content string, line, character uint32) {
		content = strings.ToValidUTF8(content, "?")
		offset := positionOffset(content, protocol.Position{Line: line, Character: character})
		if !utf8.ValidString(content[:offset]) {
			t.Fatalf("offset %d splits a character", offset)
		}
		at := editortest.Position{Line: int(line), Character: int(character)}
		marked, err := editortest.Apply(content, []editortest.TextEdit{{Range: editortest.Range{Start: at, End: at}, NewText: "|"}})
		if err == nil && marked != content[:offset]+"|"+content[offset:] {
			t.Fatalf("offset %d, but an editor types at %q", offset, marked)
		}
	})
}

func FuzzTextEdits(f *testing.F) {
	f.Add("a\nb\n", "a\nb\nc\n")
	f.Add("a🎉", "b\na🎉\n")
	f.Add("a\r\nb\r\n", "b\r\n")
	f.Add("a\r\n", "a\n")
	f.Add("", "\n")
	f.Fuzz(func(t *testing.T, from, to string) {
		from, to = strings.ToValidUTF8(from, "?"), strings.ToValidUTF8(to, "?")
		edits := textEdits(from, to)
		encoded, _ := json.Marshal(edits)
		var received []editortest.TextEdit
		if err := json.Unmarshal(encoded, &received); err != nil {
			t.Fatal(err)
		}
		if edited, err := editortest.Apply(from, received); err != nil || edited != to {
			t.Fatalf("%s gave %q: %v", encoded, edited, err)
		}
		if edited := applyEdits(from, edits); edited != to {
			t.Fatalf("%s gave the server %q", encoded, edited)
		}
	})
}

// FuzzFrames requires that the JSON-RPC library takes whatever is handed on, and that the next frame still arrives.
func FuzzFrames(f *testing.F) {
	for _, body := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"a","params":{"b":[1]}}`, `{"id":"x","error":{"code":1,"message":"m"}}`,
		`{"id":-0,"result":null}`, `{"id":"\ud800","method":"a"}`, `{"id":2,"method":"a",`, `{"ID":3,"Method":"\u0000"}`, `[]`, ``,
	} {
		f.Add("Content-Type: x\r\n", body)
	}
	f.Add("content-length: 99999999999999999999\n\n", "")
	f.Fuzz(func(t *testing.T, junk, body string) {
		read := func(input []byte) (last jsonrpc2.Message) {
			hungUp := false
			stream := jsonrpc2.NewStream(newFrames(bytes.NewReader(input), io.Discard, func() { hungUp = true }))
			for {
				message, _, err := stream.Read(context.Background())
				if hungUp {
					return last
				} else if err != nil {
					t.Fatalf("the library refused a frame: %v", err)
				}
				last = message
			}
		}
		read(append([]byte(junk), editortest.Frame(body)...))
		last, _ := read(append(editortest.Frame(body), editortest.Frame(`{"method":"last"}`)...)).(*jsonrpc2.Notification)
		if last == nil || last.Method() != "last" {
			t.Fatal("the next frame was lost")
		}
	})
}
