package llm

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/sashabaranov/go-openai"

	"goal-lsp/agent"
)

const (
	longestWait  = time.Minute
	longestQuote = 300
	moreContext  = "raise the server's context size (Ollama: OLLAMA_CONTEXT_LENGTH; llama-server: --ctx-size), " +
		"choose a model with a larger one, or give the objective less context"
)

// explain turns what went wrong into one line that says what to do, inside an *agent.RetryError if it may pass.
// The result does not wrap the cause, whose text may hold a key.
func (c *Client) explain(ctx context.Context, e *endpoint, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if f, ok := errors.AsType[*fault](err); ok {
		return c.explainFault(ctx, e, f)
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCut
	}
	at, said := e.address(), c.quote(err.Error())
	switch {
	case is[lostPrompt](err):
		return fmt.Errorf("%s %s: %s", at, said, moreContext)
	case is[declined](err):
		return fmt.Errorf("%s declined to answer (%s): reword the objective, or choose another model", e.model, said)
	case is[redirection](err):
		return fmt.Errorf("%s %s, where neither key nor code was sent: if you trust it, set base_url to it", at, said)
	case is[*http.MaxBytesError](err):
		return fmt.Errorf("%s sent more than %d MiB in one reply: check base_url and the model", at, maxReplyBytes>>20)
	case errors.Is(err, errNotAnAPI):
		return fmt.Errorf("%s %s: check base_url, which usually ends in /v1", at, said)
	case errors.Is(err, openai.ErrChatCompletionInvalidModel):
		return fmt.Errorf("%s is not a chat model: set model (GOAL_MODEL) to one", e.model)
	case isUnreachable(err):
		return fmt.Errorf("cannot reach %s (%s): start the server, or correct base_url (OPENAI_BASE_URL)", at, said)
	case errors.Is(err, errCut), errors.Is(err, errSilent), errors.Is(err, errGarbled):
		return &agent.RetryError{Err: fmt.Errorf("%s %s", at, said)}
	}
	return &agent.RetryError{Err: fmt.Errorf("the connection to %s broke: %s", at, said)}
}

func (c *Client) explainFault(ctx context.Context, e *endpoint, f *fault) error {
	at, said := e.address(), c.quote(f.message)
	unauthorised := f.status == http.StatusUnauthorized || badKey.MatchString(f.body)
	switch {
	case unauthorised && e.key == "":
		return fmt.Errorf("%s needs a key (%s): set api_key_env to the variable that holds it, by default OPENAI_API_KEY", at, said)
	case unauthorised:
		return fmt.Errorf("%s rejected the key in %s (%s): set it to a valid key", at, e.keyEnv, said)
	case f.status == http.StatusPaymentRequired || outOfQuota.MatchString(f.body):
		return fmt.Errorf("the quota at %s is used up (%s): add credit, or choose another model", at, said)
	case f.isOverContext():
		return fmt.Errorf("the prompt does not fit %s (%s): %s", e.model, said, moreContext)
	case f.status < http.StatusInternalServerError && noSuchModel.MatchString(f.body):
		return fmt.Errorf("%s has no model %q: set model (GOAL_MODEL) to %s", at, e.model, c.alternatives(ctx, e))
	case f.isPassing() && f.after > longestWait:
		return fmt.Errorf("%s asks for a wait of %s (%s): try again then", at, f.after.Round(time.Second), said)
	case f.isPassing():
		return &agent.RetryError{Err: fmt.Errorf("%s answered %s: %s", at, f.statusText(), said), After: f.after}
	case filtered.MatchString(f.body):
		return c.explain(ctx, e, declined(f.message))
	case f.status == http.StatusForbidden:
		return fmt.Errorf("%s denied access (%s): check that the key may use %s", at, said, e.model)
	case f.isNotFound():
		return fmt.Errorf("%s answered %s (%s): check the model's name and base_url, which usually ends in /v1", at, f.statusText(), said)
	}
	return fmt.Errorf("%s answered %s (%s): check the settings of %s", at, f.statusText(), said, e.model)
}

func (f *fault) statusText() string {
	if f.status == 0 {
		return "with an error"
	}
	return fmt.Sprintf("HTTP %d", f.status)
}

func (c *Client) alternatives(ctx context.Context, e *endpoint) string {
	models, _ := e.listModels(ctx) // The advice stands without the list.
	if names := chatModels(models); len(names) > 0 {
		return "one of " + c.quote(strings.Join(names, ", "))
	}
	return "one that it serves"
}

// isUnreachable reports a failure to connect at all, which waiting a few seconds is unlikely to mend.
func isUnreachable(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return true
	}
	return is[*tls.CertificateVerificationError](err) || is[tls.RecordHeaderError](err) || errors.Is(err, http.ErrSchemeMismatch)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// quote makes a server's words safe to show: one short line, with no key and no control characters.
func (c *Client) quote(text string) string {
	for _, secret := range c.secrets {
		if len(secret) > 3 { // A placeholder such as "x" is no secret, and is in every other word.
			text = strings.ReplaceAll(text, secret, "[key]")
		}
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	line := []rune(strings.TrimSuffix(strings.Join(words, " "), "."))
	if len(line) > longestQuote {
		return string(line[:longestQuote]) + "…"
	}
	return string(line)
}
