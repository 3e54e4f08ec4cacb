package llm

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"goal-lsp/internal/lazyregexp"
)

// A fault is an error that a server reported, by its status or inside a reply.
type fault struct {
	// status is zero for an error inside a reply that names no status of its own.
	status         int
	message, param string
	// body is searched for codes, which every provider keeps in a different field.
	body  string
	after time.Duration
}

func (f *fault) Error() string { return f.message }

var (
	overContext = lazyregexp.New(`(?i)context.(length|size|window)|maximum context|(prompt|input) is too long|input token count|request too large`)
	outOfQuota  = lazyregexp.New(`(?i)insufficient.(quota|balance|credits)|credit balance|billing_hard_limit|per.?day`)
	badKey      = lazyregexp.New(`(?i)invalid.api.key|api.key.(not.valid|invalid)|incorrect api key`)
	noSuchModel = lazyregexp.New(`(?i)model_not_found|DeploymentNotFound|(invalid|unknown|valid) model|model\b.*\b(not found|not exist)`)
	filtered    = lazyregexp.New(`content_filter|content_policy_violation`)
	outOfRoom   = lazyregexp.New(`(?i)output limit was reached`)
	retryDelay  = lazyregexp.New(`"retryDelay":\s*"([\d.]+)s"`)
)

func (f *fault) isOverContext() bool {
	return f.status == http.StatusRequestEntityTooLarge || overContext.MatchString(f.body)
}

func (f *fault) isNotFound() bool {
	return f.status == http.StatusNotFound || f.status == http.StatusMethodNotAllowed
}

func (f *fault) isPassing() bool {
	return f.status == 0 || f.status == http.StatusRequestTimeout || f.status == http.StatusTooManyRequests ||
		f.status >= http.StatusInternalServerError && f.status != http.StatusNotImplemented
}

func newFault(status int, header http.Header, body []byte) *fault {
	f := &fault{status: status, body: string(body), after: retryAfter(header, body)}
	var document any
	if json.Unmarshal(body, &document) == nil {
		f.read(document)
	}
	f.message = cmp.Or(f.message, f.body, http.StatusText(status))
	return f
}

// read finds the message in any of the shapes in use: nested, flat, a bare string, or one of those in an array.
func (f *fault) read(value any) {
	switch value := value.(type) {
	case string:
		f.message = value
	case []any:
		if len(value) > 0 {
			f.read(value[0])
		}
	case map[string]any:
		if code, ok := value["code"].(float64); ok && f.status == 0 && code >= 400 && code < 600 {
			f.status = int(code)
		}
		f.param, _ = value["param"].(string)
		for _, key := range []string{"detail", "message", "error"} {
			f.read(value[key])
		}
		if metadata, ok := value["metadata"].(map[string]any); ok {
			f.readUpstream(metadata["raw"])
		}
	}
}

// readUpstream finds the real cause where OpenRouter passes on a provider's error, as JSON in a string or as plain text.
func (f *fault) readUpstream(raw any) {
	var document any
	if text, ok := raw.(string); ok && (text == "" || json.Unmarshal([]byte(text), &document) == nil) {
		raw = document
	}
	f.read(raw)
}

// faultIn returns the error that an event of a successful response carries, if it carries one.
func faultIn(event []byte) *fault {
	var carrier struct {
		Error  any
		Object string
	}
	if json.Unmarshal(event, &carrier) != nil || carrier.Error == nil && carrier.Object != "error" {
		return nil
	}
	return newFault(0, nil, event)
}

func retryAfter(header http.Header, body []byte) time.Duration {
	if wait, ok := parseWait(header.Get("Retry-After-Ms"), time.Millisecond); ok {
		return wait
	}
	if wait, ok := parseWait(header.Get("Retry-After"), time.Second); ok {
		return wait
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(date), 0)
	}
	if match := retryDelay.FindStringSubmatch(string(body)); match != nil {
		wait, _ := parseWait(match[1], time.Second)
		return wait
	}
	return 0
}

func parseWait(number string, unit time.Duration) (time.Duration, bool) {
	const year = 365 * 24 * time.Hour // Anything longer would overflow before it mattered.
	if n, err := strconv.ParseFloat(number, 64); err == nil && n >= 0 {
		return time.Duration(min(n*float64(unit), float64(year))), true
	}
	return 0, false
}
