package llm

import (
	"cmp"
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
	"goal-lsp/internal/words"
)

const (
	longestWait  = time.Minute
	longestQuote = 300
	setUpAgain   = "set up the model again"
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
		return fmt.Errorf("%s is not a chat model: set %s to one", e.model, e.modelSetting())
	case isUnreachable(err):
		advice := e.advise("correct base_url (OPENAI_BASE_URL)", setUpAgain)
		return problem{problemUnreachable, fmt.Errorf("cannot reach %s (%s): start the server, or %s", at, said, advice)}
	case is[silence](err):
		// A second wait as long would only use up the time budget.
		return problem{problemTimeout, fmt.Errorf("%s %s: check the server, or raise request_timeout if the model is just slow", at, said)}
	case errors.Is(err, errCut), errors.Is(err, errGarbled):
		return &agent.RetryError{Err: problem{problemUnavailable, fmt.Errorf("%s %s", at, said)}}
	}
	return &agent.RetryError{Err: problem{problemUnavailable, fmt.Errorf("the connection to %s broke: %s", at, said)}}
}

// explainSilence explains a call to which nothing has arrived. If the caller's time ran out first, the server is still named.
func (c *Client) explainSilence(ctx context.Context, e *endpoint, err error, began time.Time) error {
	cause := context.Cause(ctx)
	if cause == nil || errors.Is(cause, context.Canceled) {
		return c.explain(ctx, e, err)
	}
	waited := time.Since(began)
	err = fmt.Errorf("%w while waiting for %s, which %w", cause, e.address(), silence(waited))
	if waited < longestWait {
		return err // Any server may be this slow.
	}
	return problem{problemTimeout, err}
}

// advise chooses the advice that fits where the endpoint was set. The editor's settings outrank the environment.
func (e *endpoint) advise(inShell, inEditor string) string {
	if e.fromEditor {
		return inEditor
	}
	return inShell
}

func (e *endpoint) modelSetting() string {
	return e.advise("GOAL_MODEL", "the model in the editor's settings")
}

func (e *endpoint) refusedKey(said string) error {
	at := e.address()
	switch {
	case e.key == "":
		advice := e.advise("set api_key_env to the variable that holds it, by default OPENAI_API_KEY", setUpAgain+", with its key")
		return fmt.Errorf("%s needs a key (%s): %s", at, said, advice)
	case e.fromEditor:
		return fmt.Errorf("%s refused the stored key (%s): %s", at, said, setUpAgain)
	}
	return fmt.Errorf("%s rejected the key in %s (%s): set it to a valid key", at, e.keyEnv, said)
}

func (c *Client) explainFault(ctx context.Context, e *endpoint, f *fault) error {
	at, said := e.address(), c.quote(f.message)
	switch {
	case f.status == http.StatusUnauthorized || badKey.MatchString(f.body):
		return problem{problemBadKey, e.refusedKey(said)}
	case f.status == http.StatusPaymentRequired || outOfQuota.MatchString(f.body):
		return problem{problemOutOfQuota, fmt.Errorf("the quota at %s is used up (%s): add credit, or choose another model", at, said)}
	case overRate.MatchString(f.message):
		return fmt.Errorf("the prompt is too large for the rate limit at %s (%s): raise that limit, or give the objective less context", at, said)
	case f.isOverContext():
		return fmt.Errorf("the prompt does not fit %s (%s): %s", e.model, said, moreContext)
	case f.status < http.StatusInternalServerError && noSuchModel.MatchString(f.body):
		return fmt.Errorf("%s has no model %q: set %s to %s", at, e.model, e.advise("model (GOAL_MODEL)", e.modelSetting()), c.alternatives(ctx, e))
	case f.isPassing() && f.after > longestWait:
		return problem{problemUnavailable, fmt.Errorf("%s asks for a wait of %s (%s): try again then", at, words.Duration(f.after), said)}
	case f.isPassing():
		err := fmt.Errorf("%s answered %s: %s", at, f.statusText(), said)
		if f.status >= http.StatusInternalServerError {
			err = fmt.Errorf("%s is unavailable (%s: %s); try again in a moment", at, f.statusText(), said)
		}
		return &agent.RetryError{Err: problem{problemUnavailable, err}, After: f.after}
	case filtered.MatchString(f.body):
		return c.explain(ctx, e, declined(f.message))
	case f.status == http.StatusForbidden:
		return problem{problemBadKey, fmt.Errorf("%s denied access (%s): check that the key may use %s", at, said, cmp.Or(e.model, "its models"))}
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
	parts := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	line := []rune(strings.TrimSuffix(strings.Join(parts, " "), "."))
	if len(line) > longestQuote {
		return string(line[:longestQuote]) + "…"
	}
	return string(line)
}
