package llm

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/sashabaranov/go-openai"

	"goal-lsp/agent"
	"goal-lsp/internal/lazyregexp"
)

// A request is a prompt with its sampling settings.
type request struct {
	agent.Prompt
	// size is the estimate of the prompt's tokens.
	size        int
	temperature float64
	// limit caps the output, reasoning included; zero leaves that to the server.
	limit int
	// stopAfter, unless zero, is how many tokens are read before hanging up on a reply that goes on.
	stopAfter int
	// fitted means that the limit was already lowered to what the account allows.
	fitted bool
}

// A dialect is the form of request that an endpoint accepts.
type dialect struct {
	// limitFields and formats hold the choices not yet refused, best first. When none is left the parameter is omitted.
	limitFields []string
	formats     []openai.ChatCompletionResponseFormatType
	// ceiling is the largest output limit that the model takes; zero if unknown.
	ceiling int
	// perMinute is the rate limit that the prompt and the output limit together must stay under; zero if unknown.
	perMinute                                int
	noTemperature, noStreamOptions, noStream bool
}

var (
	// hiddenReasoner matches the models whose reasoning counts against the limit but is never sent.
	hiddenReasoner = lazyregexp.New(`(?i)(^|/)(o\d|gpt-[5-9])|gemini|claude`)
	aboutFormat    = lazyregexp.New(`(?i)response.?format|json.?object|json.mode|schema|grammar|structured.output`)
	aboutOutput    = lazyregexp.New(`(?i)max_(completion_|new_)?tokens|in the (completion|output)|output tokens`)
	aboutStream    = lazyregexp.New(`(?i)\bstream(ing|ed)?\b`)
	aboutSize      = lazyregexp.New(`(?i)too large|at most|less than|range|maximum|exceed|>|<=`)
	overRate       = lazyregexp.New(`(?i)\blimit:? (\d{1,9}), requested:? (\d{1,9})`)
	affordable     = lazyregexp.New(`(?i)can only afford (\d{1,9})`)
	wholeNumber    = lazyregexp.New(`\b\d{3,7}\b`)
)

// assume sets what is tried first. Ollama ignores max_completion_tokens without a word, so only OpenAI's own start with it.
func (e *endpoint) assume(isOpenAI bool) {
	e.dialect = dialect{
		limitFields: []string{"max_tokens", "max_completion_tokens"},
		formats:     []openai.ChatCompletionResponseFormatType{openai.ChatCompletionResponseFormatTypeJSONSchema, openai.ChatCompletionResponseFormatTypeJSONObject},
	}
	if isOpenAI {
		e.dialect.limitFields = []string{"max_completion_tokens", "max_tokens"}
	}
	e.spare = plainSpare
	if hiddenReasoner.MatchString(e.model) {
		e.spare = reasoningSpare
	}
}

// negotiate sends the request until it is accepted, or refused for a reason that no change of form can mend.
// Every round gives something up for good, so it ends.
func (e *endpoint) negotiate(ctx context.Context, req request) (*answer, error) {
	e.mu.Lock()
	d := e.dialect
	e.mu.Unlock()
	if room := d.perMinute - req.size*4/3; room >= req.leastLimit() {
		req.limit = min(req.limit, room)
	}
	for conceded := false; ; conceded = true {
		if d.ceiling > 0 {
			req.limit = min(req.limit, d.ceiling)
		}
		answer, err := e.stream(ctx, req, d)
		refusal, refused := errors.AsType[*fault](err)
		if refused && !answer.started && d.concede(refusal, &req) {
			continue
		}
		// A refusal that outlasts every concession was about something else, and teaches nothing.
		if conceded && (!refused || !refusal.isBadRequest()) {
			e.mu.Lock()
			e.dialect = d
			e.mu.Unlock()
		}
		return answer, err
	}
}

// concede gives up what the refusal names, and reports whether there was anything to give up.
func (d *dialect) concede(refusal *fault, req *request) bool {
	text := refusal.param + " " + refusal.message
	limited := req.limit > 0 && len(d.limitFields) > 0
	switch {
	case limited && d.fitAccount(refusal, req):
	case !refusal.isBadRequest():
		return false
	case refusal.isOverContext():
		// Some servers count the limit against the window. With none, they allow what is left of it.
		req.limit = 0
		return limited && aboutOutput.MatchString(text)
	case limited && aboutOutput.MatchString(text) && aboutSize.MatchString(text):
		d.ceiling = largestNumberBelow(text, req.limit)
		req.limit = d.ceiling
	case limited && strings.Contains(text, d.limitFields[0]):
		d.limitFields = d.limitFields[1:]
	case !d.noTemperature && strings.Contains(strings.ToLower(text), "temperature"):
		d.noTemperature = true
	case !d.noStreamOptions && (strings.Contains(text, "stream_options") || strings.Contains(text, "include_usage")):
		d.noStreamOptions = true
	case req.Schema != nil && len(d.formats) > 0 && aboutFormat.MatchString(text):
		d.formats = d.formats[1:]
	case !d.noStream && aboutStream.MatchString(text):
		d.noStream, d.noStreamOptions = true, true
	default:
		return false
	}
	return true
}

// fitAccount lowers the limit where a provider counts all of it in advance, against a rate limit (Groq) or against credit
// (OpenRouter). Credit comes and goes, so only the rate limit is remembered.
func (d *dialect) fitAccount(refusal *fault, req *request) bool {
	room := 0
	if match := overRate.FindStringSubmatch(refusal.message); match != nil {
		d.perMinute, _ = strconv.Atoi(match[1]) // The patterns admit only short numbers.
		requested, _ := strconv.Atoi(match[2])
		room = req.limit - (requested - d.perMinute)
	} else if match := affordable.FindStringSubmatch(refusal.message); match != nil {
		room, _ = strconv.Atoi(match[1])
	}
	if req.fitted || room < req.leastLimit() || room >= req.limit {
		return false
	}
	req.limit, req.fitted = room, true
	return true
}

// leastLimit is the lowest output limit that is worth a call. ReplyTokens errs high.
func (r *request) leastLimit() int { return max(r.ReplyTokens/3, smallestLimit) }

func (f *fault) isBadRequest() bool {
	return f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
}

func largestNumberBelow(text string, bound int) int {
	largest := 0
	for _, digits := range wholeNumber.FindAllString(text, -1) {
		if n, err := strconv.Atoi(digits); err == nil && n < bound {
			largest = max(largest, n)
		}
	}
	return largest
}

// phrase words a request in the dialect. The extras are the parameters that go-openai would drop (a temperature of 0),
// overrule (no stream) or refuse on the strength of the model's name alone.
func (d *dialect) phrase(model string, req request) (chat openai.ChatCompletionRequest, extras map[string]any) {
	chat.Model = model
	if req.System != "" {
		chat.Messages = append(chat.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: req.System})
	}
	chat.Messages = append(chat.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: req.User})
	if !d.noStreamOptions {
		chat.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if req.Schema != nil && len(d.formats) > 0 {
		chat.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: d.formats[0]}
		if d.formats[0] == openai.ChatCompletionResponseFormatTypeJSONSchema {
			chat.ResponseFormat.JSONSchema = &openai.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: req.Schema, Strict: true}
		}
	}
	extras = map[string]any{"stream": !d.noStream}
	if !d.noTemperature {
		extras["temperature"] = req.temperature
	}
	if req.limit > 0 && len(d.limitFields) > 0 {
		extras[d.limitFields[0]] = req.limit
	}
	return chat, extras
}
