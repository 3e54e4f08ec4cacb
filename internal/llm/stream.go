package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/sashabaranov/go-openai"

	"goal-lsp/agent"
	"goal-lsp/internal/words"
)

var errCut = errors.New("ended the reply before it was finished")

// A silence is how long a server sent nothing before it was given up on.
type silence time.Duration

func (s silence) Error() string { return "sent nothing for " + words.Duration(time.Duration(s)) }

// A declined is a reply that the model or a content filter withheld, with the reason given.
type declined string

func (d declined) Error() string { return string(d) }

// An answer is what one request has brought so far.
type answer struct {
	// started means that the server began to answer, so the request has a cost.
	started                  bool
	text, reasoning, refusal strings.Builder
	finish                   string
	usage                    usage
	fromOllama               bool
	// limit is the output limit that was sent in the end, and pieces counts the events that brought text.
	limit, pieces int
	// stopped means that the client hung up on a reply that went on too long.
	stopped bool
}

type usage struct {
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	TotalTokens      int `json:"total_tokens"`
	Details          struct {
		ReasoningTokens int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

// output includes the reasoning that Gemini counts only in the total.
func (u usage) output() int {
	if u.PromptTokens > 0 {
		return max(u.CompletionTokens, u.TotalTokens-u.PromptTokens, 0)
	}
	return max(u.CompletionTokens, 0)
}

// A chunk is a streamed event, or a whole reply. go-openai's own type knows only one spelling of reasoning and content.
type chunk struct {
	Choices []struct {
		Delta        message  `json:"delta"`
		Message      *message `json:"message"`
		FinishReason string   `json:"finish_reason"`
	} `json:"choices"`
	Usage       usage  `json:"usage"`
	Fingerprint string `json:"system_fingerprint"`
}

type message struct {
	Content          content `json:"content"`
	Reasoning        content `json:"reasoning"`
	ReasoningContent content `json:"reasoning_content"`
	Refusal          string  `json:"refusal"`
}

// content is a string, or a list of parts that hold text.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Text string }
	err := json.Unmarshal(data, &parts)
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
	}
	*c = content(text.String())
	return err
}

// stream makes one request. The answer is never nil.
func (e *endpoint) stream(ctx context.Context, req request, d dialect) (*answer, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout := time.AfterFunc(e.timeout, func() { cancel(silence(e.timeout)) })
	defer timeout.Stop()

	chat, extras := d.phrase(e.model, req)
	options := openai.DefaultConfig("")
	options.BaseURL = e.address()
	options.HTTPClient = chatTransport{endpoint: e, extras: extras, onEvent: func() { timeout.Reset(e.timeout) }}
	a := &answer{limit: req.limit}
	stream, err := openai.NewClientWithConfig(options).CreateChatCompletionStream(ctx, chat)
	if err == nil {
		defer stream.Close()
		err = a.collect(stream, req)
	}
	// OpenAI may answer with an error, not a finish reason, when reasoning uses up the limit.
	if f, ok := errors.AsType[*fault](err); ok && outOfRoom.MatchString(f.message) {
		a.started, a.finish, a.usage.CompletionTokens, err = true, "length", req.limit, nil
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return a, err
}

// collect reads past the finish reason, since the usage follows it.
func (a *answer) collect(stream *openai.ChatCompletionStream, req request) error {
	for {
		event, err := stream.RecvRaw()
		if err != nil {
			return a.conclude(err)
		}
		var c chunk
		if json.Unmarshal(event, &c) != nil {
			return errGarbled
		}
		a.add(c)
		if req.Received != nil {
			req.Received(a.received())
		}
		if req.stopAfter > 0 && a.received() > req.stopAfter && a.finish == "" {
			a.finish, a.stopped, a.usage.CompletionTokens = "length", true, max(a.usage.output(), a.received())
			return nil
		}
	}
}

func (a *answer) add(c chunk) {
	a.started = true
	a.fromOllama = a.fromOllama || c.Fingerprint == "fp_ollama"
	a.usage = cmp.Or(c.Usage, a.usage) // Some servers repeat a running total.
	if len(c.Choices) == 0 {
		return
	}
	choice := c.Choices[0]
	part := choice.Delta
	if choice.Message != nil && a.text.Len() == 0 && part == (message{}) {
		part = *choice.Message
		choice.FinishReason = cmp.Or(choice.FinishReason, "stop") // A whole document cannot have been cut.
	}
	a.text.WriteString(string(part.Content))
	a.reasoning.WriteString(string(cmp.Or(part.ReasoningContent, part.Reasoning)))
	a.refusal.WriteString(part.Refusal)
	if part != (message{}) {
		a.pieces++
	}
	// A reason may carry a suffix, as in "content_filter: RECITATION".
	if parts := strings.FieldsFunc(choice.FinishReason, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }); len(parts) > 0 {
		a.finish = strings.ToLower(parts[0])
	}
}

// received estimates the tokens that have arrived. A piece holds at least one.
func (a *answer) received() int {
	return max(a.pieces, (a.text.Len()+a.reasoning.Len()+a.refusal.Len())/4)
}

// conclude says whether the answer is whole, given what ended the stream. Only a finish reason shows that it is.
func (a *answer) conclude(end error) error {
	if f, ok := errors.AsType[*fault](end); ok {
		return f
	}
	if a.refusal.Len() > 0 {
		return declined(a.refusal.String())
	}
	switch a.finish {
	case "":
		if errors.Is(end, io.EOF) {
			return errCut
		}
		return end
	case "error", "abort", "insufficient_system_resource":
		return errCut
	case "content_filter", "refusal", "safety", "recitation", "prohibited_content", "blocklist", "spii":
		return declined("a content filter stopped the reply")
	}
	return nil
}

func (a *answer) isTruncated() bool {
	return a.finish == "length" || a.finish == "max_tokens" || a.finish == "model_length"
}

func (a *answer) isBlank() bool { return strings.TrimSpace(a.text.String()) == "" }

// reply estimates the usage that the server did not report, so that a budget still binds.
func (a *answer) reply(promptSize int) agent.Reply {
	return agent.Reply{
		Text:             a.text.String(),
		Truncated:        a.isTruncated(),
		PromptTokens:     cmp.Or(max(a.usage.PromptTokens, 0), promptSize),
		CompletionTokens: cmp.Or(a.usage.output(), estimateTokens(a.text.String())+estimateTokens(a.reasoning.String())),
	}
}
