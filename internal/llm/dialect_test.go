package llm

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestARefusedParameterIsGivenUpForGood(t *testing.T) {
	refusals := map[string]string{
		"max_tokens":      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
		"temperature":     "Unsupported value: 'temperature' does not support 0 with this model.",
		"stream_options":  "Unrecognized request argument supplied: stream_options",
		"response_format": "This response_format type is unavailable now",
	}
	c, server := scripted(t, func(r asked) response {
		for name, refusal := range refusals {
			if _, sent := r.Params[name]; sent {
				return response{Status: 400, Text: refusal}
			}
		}
		return response{Text: "ok"}
	})
	complete(t, c, verdict)
	complete(t, c, verdict)
	requests := server.Requests()
	if len(requests) != 7 {
		t.Fatalf("made %d requests, want five refused and two answered", len(requests))
	}
	if got, want := slices.Sorted(maps.Keys(requests[6].Params)), []string{"max_completion_tokens", "messages", "model", "stream"}; !slices.Equal(got, want) {
		t.Errorf("settled on %q, want %q", got, want)
	}
}

func TestAnEndlessRefusalEndsAndTeachesNothing(t *testing.T) {
	c, server := scripted(t, always(response{Status: 422, Text: "Bad response_format"}))
	var formats []string
	for range 2 {
		_, err := c.Complete(t.Context(), verdict)
		wantError(t, err, false, "Bad response_format")
	}
	for _, r := range server.Requests() {
		format, _ := r.Params["response_format"].(map[string]any)
		formats = append(formats, fmt.Sprint(format["type"]))
	}
	if got, want := strings.Join(formats, " "), "json_schema json_object <nil> json_schema json_object <nil>"; got != want {
		t.Errorf("tried %s, want %s", got, want)
	}
}

func TestAnOutputLimitThatIsTooLarge(t *testing.T) {
	for refusal, want := range map[string]string{
		"max_tokens is too large: 1124. This model supports at most 512 completion tokens": "[1124 512 512]",
		"max_tokens is too large": "[1124 <nil> 1124 <nil>]",
		"This model's maximum context length is 1000 tokens. However, you requested 1130 tokens (6 in the messages, 1124 in the completion)": "[1124 <nil> 1124 <nil>]",
	} {
		c, server := scripted(t, func(r asked) response {
			if limit, _ := r.Params["max_tokens"].(float64); limit > 512 {
				return response{Status: 400, Text: refusal}
			}
			return response{Text: "ok"}
		})
		complete(t, c, hello)
		complete(t, c, hello)
		if got := limits(server.Requests()); got != want {
			t.Errorf("%s: sent %s, want %s", refusal, got, want)
		}
	}
}

func limits(requests []asked) string {
	var sent []any
	for _, r := range requests {
		sent = append(sent, r.Params["max_tokens"])
	}
	return fmt.Sprint(sent)
}

func TestAModelThatRefusesToStreamIsAskedForWholeReplies(t *testing.T) {
	c, server := scripted(t, func(r asked) response {
		if _, hasOptions := r.Params["stream_options"]; hasOptions || r.Params["stream"] == true {
			return response{Status: 400, Text: "Your organization must be verified to stream this model."}
		}
		return response{Text: "ok"}
	})
	for range 2 {
		if reply, err := c.Complete(t.Context(), verdict); err != nil || reply.Text != "ok" {
			t.Fatalf("got %+v, %v", reply, err)
		}
	}
	if made := len(server.Requests()); made != 3 {
		t.Errorf("made %d requests, want one refused and two answered", made)
	}
}
