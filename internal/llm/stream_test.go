package llm

import (
	"net/http"
	"strings"
	"testing"

	"goal-lsp/agent"
)

const (
	hi   = `data: {"choices":[{"delta":{"content":"hi"}}]}` + "\n\n"
	stop = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n"
	done = "data: [DONE]\n\n"
)

func TestEveryFormOfReplyIsRead(t *testing.T) {
	for name, r := range map[string]response{
		"no usage":           {Body: hi + stop + done},
		"no end marker":      {Body: hi + strings.TrimSpace(stop)},
		"cut after the end":  {Body: hi + stop, Cut: true},
		"keep-alives":        {Body: strings.Repeat(": ping\n\n", 500) + "event: message\n" + hi + "data:\n\n" + stop + done},
		"BOM and CRLF":       {Body: "\ufeff" + strings.ReplaceAll(hi+stop+done, "\n", "\r\n")},
		"no blank lines":     {Body: strings.ReplaceAll(hi+stop+done, "\n\n", "\n")},
		"several data lines": {Body: "data: {\"choices\":\ndata: [{\"delta\":{\"content\":\"hi\"}}]}\n\n" + stop},
		"no choices at once": {Body: `data: {"error":null,"choices":[]}` + "\n\n" + hi + stop},
		"content in parts":   {Body: `data: {"choices":[{"delta":{"content":[{"type":"text","text":"h"},{"text":"i"}]}}]}` + "\n\n" + stop},
		"plain JSON":         {Body: "\n{\n" + `"choices": [{"message": {"content": "hi"}, "finish_reason": "stop"}]` + "\n}\n"},
		"plain JSON, bare":   {Body: `{"choices":[{"message":{"content":"hi"}}]}`},
	} {
		c, _ := scripted(t, always(r))
		if got, err := c.Complete(t.Context(), hello); err != nil || got != (agent.Reply{Text: "hi", PromptTokens: 6, CompletionTokens: 1}) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestARunningTotalIsNotSummed(t *testing.T) {
	total := func(n string) string { return `data: {"usage":{"prompt_tokens":7,"completion_tokens":` + n + "}}\n\n" }
	c, _ := scripted(t, always(response{Body: hi + total("1") + total("2") + stop}))
	if got := complete(t, c, hello); got.PromptTokens != 7 || got.CompletionTokens != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestNoPrefixOfAStreamPassesForAReply(t *testing.T) {
	whole := hi + hi + strings.TrimSpace(stop)
	c, _ := scripted(t, func(r asked) response { return response{Body: whole[:len(r.User)]} })
	for n := 1; n < len(whole); n++ {
		reply, err := c.Complete(t.Context(), agent.Prompt{User: strings.Repeat("x", n)})
		if !is[*agent.RetryError](err) || reply.Text != "" {
			t.Fatalf("%q: got %+v, %v", whole[:n], reply, err)
		}
	}
}

func TestABrokenReplyHasACostAndNoText(t *testing.T) {
	for name, test := range map[string]struct {
		response
		retry bool
		want  string
	}{
		"dropped":         {response{Text: "hi", Cut: true}, true, "before it was finished"},
		"no finish":       {response{Body: hi + done}, true, "before it was finished"},
		"error finish":    {response{Text: "hi", Finish: "error"}, true, "before it was finished"},
		"garbled":         {response{Body: hi + "data: {oops\n\n" + stop}, true, "not valid JSON"},
		"error event":     {response{Body: ": ping\n\n" + hi + `data: {"id":"1","error":{"message":"overloaded"}}` + "\n\n" + stop}, true, "overloaded"},
		"error after end": {response{Body: hi + stop + `data: {"error":"lost"}` + "\n\n"}, true, "lost"},
		"lasting error":   {response{Body: hi + `data: {"error":{"code":402,"message":"no funds"}}` + "\n\n"}, false, "add credit"},
		"filter":          {response{Text: "hi", Finish: "content_filter"}, false, "a content filter"},
		"refusal":         {response{Body: hi + `data: {"choices":[{"delta":{"refusal":"I cannot."}}]}` + "\n\n" + stop}, false, "declined to answer (I cannot)"},
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := scripted(t, always(test.response))
			reply, err := c.Complete(t.Context(), hello)
			wantError(t, err, test.retry, test.want)
			if reply.Text != "" || reply.PromptTokens < 5 || reply.CompletionTokens != 1 {
				t.Errorf("got %+v", reply)
			}
		})
	}
}

func TestAWebPageIsNotRetried(t *testing.T) {
	c, _ := scripted(t, always(response{Body: "<html>", Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}}}))
	_, err := c.Complete(t.Context(), hello)
	wantError(t, err, false, "check base_url")
}

func TestAVerdictFiledUnderReasoning(t *testing.T) {
	for reasoning, want := range map[string]string{`{\"met\":true}`: `{"met":true}`, `Perhaps {\"met\":true}`: ""} {
		c, server := scripted(t, always(response{Body: `data: {"choices":[{"delta":{"reasoning_content":"` + reasoning + `"}}]}` + "\n\n" + stop}))
		if got := complete(t, c, verdict).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		complete(t, c, verdict)
		if format := server.Requests()[1].Params["response_format"]; format != nil {
			t.Errorf("asked again for %v", format)
		}
		if got := complete(t, c, hello).Text; got != "" {
			t.Errorf("took reasoning for a file: %q", got)
		}
	}
}
