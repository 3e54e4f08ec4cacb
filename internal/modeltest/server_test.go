package modeltest_test

import (
	"testing"

	"github.com/sashabaranov/go-openai"

	"goal-lsp/internal/modeltest"
)

// The tests of package llm cover streams; this covers a client that asks for a whole document.
func TestPlainCompletion(t *testing.T) {
	server := modeltest.New(func(r modeltest.Request) modeltest.Response {
		return modeltest.Response{Text: r.Model + "|" + r.System + "|" + r.User}
	})
	defer server.Close()
	options := openai.DefaultConfig("")
	options.BaseURL = server.URL
	got, err := openai.NewClientWithConfig(options).CreateChatCompletion(t.Context(), openai.ChatCompletionRequest{
		Model:    "m",
		Messages: []openai.ChatCompletionMessage{{Role: "system", Content: "rules"}, {Role: "user", Content: "task"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if choice := got.Choices[0]; choice.Message.Content != "m|rules|task" || choice.FinishReason != "stop" || got.Usage.TotalTokens != 6 {
		t.Errorf("got %+v", got)
	}
}
