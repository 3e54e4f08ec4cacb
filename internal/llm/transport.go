package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"
)

const (
	maxErrorBytes = 64 << 10
	maxReplyBytes = 128 << 20
)

var errNotAnAPI = errors.New("does not answer like an OpenAI-compatible API")

// A redirection is a redirect that was not followed, to the host that it names.
type redirection string

func (r redirection) Error() string { return "redirects to " + string(r) }

// httpClient follows no redirect to another origin: both the key and the user's code would go with it.
var httpClient = &http.Client{
	CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) > 5 {
			return redirection(next.URL.Scheme + "://" + next.URL.Host)
		}
		return nil
	},
}

// send authorises a request and makes it. A status other than success is a *fault.
// Some hosts under azure.com take only a Bearer token, so a key that is refused there is offered that way too.
func (e *endpoint) send(req *http.Request) (*http.Response, error) {
	bearer := http.Header{"Authorization": {"Bearer " + e.key}}
	e.mu.Lock()
	wantsBearer := e.wantsBearer
	e.mu.Unlock()
	switch {
	case e.key == "":
		return e.sendWith(req, nil)
	case wantsBearer || !e.isAzure():
		return e.sendWith(req, bearer)
	}
	resp, err := e.sendWith(req, http.Header{"Api-Key": {e.key}})
	if !refusesHeaders(err) {
		return resp, err
	}
	resp, second := e.sendWith(req, bearer)
	if refusesHeaders(second) {
		return nil, err
	}
	e.mu.Lock()
	e.wantsBearer = second == nil || is[*fault](second)
	e.mu.Unlock()
	return resp, second
}

// sendAsAnthropic makes a request with the headers of Anthropic's own API.
func (e *endpoint) sendAsAnthropic(req *http.Request) (*http.Response, error) {
	return e.sendWith(req, http.Header{"X-Api-Key": {e.key}, "Anthropic-Version": {"2023-06-01"}})
}

// refusesHeaders reports an error that another way of presenting the key may mend.
func refusesHeaders(err error) bool {
	f, ok := errors.AsType[*fault](err)
	return ok && (f.status == http.StatusUnauthorized || f.status == http.StatusForbidden || strings.Contains(f.message, "anthropic-version"))
}

// sendWith leaves the original as it was, so that it can be sent again.
func (e *endpoint) sendWith(original *http.Request, credentials http.Header) (*http.Response, error) {
	req := original.Clone(original.Context())
	if original.GetBody != nil {
		req.Body, _ = original.GetBody() // Every body here is in memory.
	}
	req.URL.User, req.URL.RawQuery = e.base.User, e.base.RawQuery
	req.Header.Set("User-Agent", "goal-lsp")
	maps.Copy(req.Header, credentials)
	resp, err := httpClient.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		defer resp.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // The status says enough if the body is lost.
		return nil, newFault(resp.StatusCode, resp.Header, body)
	}
	resp.Body = http.MaxBytesReader(nil, resp.Body, maxReplyBytes)
	return resp, nil
}

// A chatTransport carries one go-openai request. It adds the parameters that the library cannot send,
// and hands back a stream in the one form that the library can read.
type chatTransport struct {
	endpoint *endpoint
	extras   map[string]any
	onEvent  func()
}

func (t chatTransport) Do(original *http.Request) (*http.Response, error) {
	var params map[string]json.RawMessage // Raw, so that a schema keeps the order of its properties.
	if err := json.NewDecoder(original.Body).Decode(&params); err != nil {
		return nil, err
	}
	for name, value := range params {
		if _, set := t.extras[name]; !set {
			t.extras[name] = value
		}
	}
	body, err := json.Marshal(t.extras)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(original.Context(), original.Method, original.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = original.Header
	resp, err := t.endpoint.send(req)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") {
		_ = resp.Body.Close()
		return nil, errNotAnAPI
	}
	resp.Body = newEventReader(resp.Body, t.onEvent)
	return resp, nil
}
