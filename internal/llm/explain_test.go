package llm

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"goal-lsp/agent"
)

func TestFaults(t *testing.T) {
	for name, test := range map[string]struct {
		status int
		body   string
		retry  bool
		want   string
	}{
		"wrong key":        {401, `{"error":{"message":"Incorrect API key provided: ` + testKey + `"}}`, false, "rejected the key in TEST_KEY (Incorrect API key provided: [key])"},
		"wrong key as 400": {400, `[{"error":{"code":400,"message":"API key not valid."}}]`, false, "rejected the key"},
		"forbidden":        {403, `{"detail":"Not in your region"}`, false, "denied access (Not in your region)"},
		"unknown model":    {404, `{"error":{"message":"model 'm' not found"}}`, false, `no model "m": set model (GOAL_MODEL) to one of scripted`},
		"wrong path":       {404, "404 page not found", false, "usually ends in /v1"},
		"rate limit":       {429, `{"error":{"message":"Slow down"}}`, true, "HTTP 429: Slow down"},
		"no quota":         {429, `{"error":{"message":"See billing","type":"insufficient_quota"}}`, false, "add credit"},
		"daily quota":      {429, `[{"error":{"message":"Quota","details":[{"quotaId":"RequestsPerDay"}]}}]`, false, "is used up (Quota)"},
		"low credit":       {400, `{"error":{"message":"Your credit balance is too low"}}`, false, "add credit"},
		"never fits":       {429, `{"error":{"message":"Request too large for m"}}`, false, "does not fit"},
		"over the context": {400, `{"error":{"message":"request (5031 tokens) exceeds the available context size (2048 tokens)"}}`, false, "--ctx-size"},
		"the same as 500":  {500, `{"error":{"message":"the request exceeds the available context size"}}`, false, "does not fit"},
		"filtered prompt":  {400, `{"error":{"message":"Filtered","code":"content_filter"}}`, false, "declined to answer (Filtered)"},
		"flat":             {400, `{"object":"error","message":"Odd"}`, false, "HTTP 400 (Odd)"},
		"overloaded":       {529, `{"error":"Overloaded"}`, true, "is unavailable (HTTP 529: Overloaded); try again"},
		"a gateway's page": {502, "<html>\n\x1b[2J" + strings.Repeat("Bad gateway\n", 999), true, "HTTP 502"},
		"error in a 200":   {200, `{"error":"Model crashed"}`, true, "with an error: Model crashed"},
		"empty 200":        {200, `{"choices":[]}`, true, "before it was finished"},
	} {
		t.Run(name, func(t *testing.T) {
			c, server := scripted(t, always(response{Status: test.status, Body: test.body}))
			_, err := c.Complete(t.Context(), verdict)
			wantError(t, err, test.retry, test.want)
			if n := len(server.Requests()); n != 1 {
				t.Errorf("made %d requests", n)
			}
		})
	}
}

func TestRetryAfter(t *testing.T) {
	for i, test := range []struct {
		name, value, body string
		want              time.Duration
	}{
		{name: "Retry-After", value: "60", want: time.Minute},
		{name: "Retry-After", value: "1.5", want: 1500 * time.Millisecond},
		{name: "Retry-After", value: "-3"},
		{name: "Retry-After", value: "NaN"},
		{name: "Retry-After", value: "Mon, 02 Jan 2006 15:04:05 GMT"},
		{name: "Retry-After-Ms", value: "250", want: 250 * time.Millisecond},
		{name: "Other", body: `[{"error":{"details":[{"retryDelay": "7s"}]}}]`, want: 7 * time.Second},
	} {
		c, _ := scripted(t, always(response{Status: 429, Header: http.Header{test.name: {test.value}}, Body: test.body}))
		_, err := c.Complete(t.Context(), hello)
		if retry, ok := errors.AsType[*agent.RetryError](err); !ok || retry.After != test.want {
			t.Errorf("%d: got %#v, want a wait of %s", i, err, test.want)
		}
	}
	for _, wait := range []string{"61", "1e30", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		c, _ := scripted(t, always(response{Status: 503, Header: http.Header{"Retry-After": {wait}}}))
		_, err := c.Complete(t.Context(), hello)
		wantError(t, err, false, "asks for a wait of")
	}
}

func TestADeadEndpointIsNotRetried(t *testing.T) {
	_, server := scripted(t, nil)
	server.Close()
	address := strings.Replace(server.URL, "//", "//me:"+testKey+"@", 1) + "?key=" + testKey
	for _, model := range []string{"m", ""} {
		_, err := clientOf(at(address, model)).Complete(t.Context(), hello)
		wantError(t, err, false, "cannot reach "+server.URL+" (")
	}
}

func TestNothingFollowsARedirectToAnotherHost(t *testing.T) {
	_, other := scripted(t, always(response{Text: "hi"}))
	c, _ := scripted(t, always(response{Status: 307, Header: http.Header{"Location": {other.URL + "/chat/completions"}}}))
	_, err := c.Complete(t.Context(), hello)
	wantError(t, err, false, "redirects to "+strings.TrimSuffix(other.URL, "/v1"))
	if got := other.Requests(); len(got) > 0 {
		t.Errorf("the other host got %+v", got)
	}
}
