package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sashabaranov/go-openai"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
)

// defaultModel is what a key alone gives.
const defaultModel = openai.GPT5Dot4Mini

// An identity is the settings that make two roles the same endpoint.
type identity struct {
	model, baseURL, keyEnv, key string
	fromEditor                  bool
}

// An endpoint is one model on one server, and what has been learned about it.
type endpoint struct {
	model       string
	base        *url.URL
	keyEnv, key string
	fromEditor  bool
	// timeout is how long the server may send nothing.
	timeout time.Duration

	mu      sync.Mutex
	dialect dialect
	// spare is the output allowed beyond the answer, mostly for reasoning.
	spare int
	// window is the context size that the server last reported; zero if unknown.
	window int
	// notOllama means that the server need not be asked for its window before a call.
	notOllama bool
	// wantsBearer means that an Azure host took the key only as a Bearer token.
	wantsBearer bool
}

// endpoint remembers only success, so a server that is started later is found.
func (c *Client) endpoint(ctx context.Context, role agent.Role) (*endpoint, error) {
	setting := c.setting(role)
	id := identity{setting.Model, setting.BaseURL, setting.APIKeyEnv, setting.Key, setting.FromEditor}
	c.mu.Lock()
	known := c.endpoints[id]
	c.mu.Unlock()
	if known != nil {
		return known, nil
	}
	found, err := c.resolve(ctx, setting)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endpoints[id] = cmp.Or(c.endpoints[id], found)
	return c.endpoints[id], nil
}

func (c *Client) resolve(ctx context.Context, setting config.Model) (*endpoint, error) {
	if setting.APIKeyEnv != "" && setting.Key == "" {
		if setting.FromEditor {
			return nil, fmt.Errorf("%w: the variable that api_key_env names is not set; start the editor with it, or %s", ErrNoModel, setUpAgain)
		}
		return nil, fmt.Errorf("%w: api_key_env names %s, which is not set; export it, or pass --env-file", ErrNoModel, setting.APIKeyEnv)
	}
	address, guessed := cmp.Or(setting.BaseURL, c.openAIURL), setting.BaseURL == "" && setting.Key == ""
	if guessed {
		address = c.ollamaURL
	}
	base, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("%w: base_url or OLLAMA_HOST is not a valid address", ErrNoModel)
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions")
	e := &endpoint{
		model: setting.Model, base: base, keyEnv: setting.APIKeyEnv, key: setting.Key, fromEditor: setting.FromEditor,
		timeout: cmp.Or(c.settings.RequestTimeout, defaultTimeout),
	}
	isOpenAI := base.String() == c.openAIURL
	switch {
	case isOpenAI:
		e.model = cmp.Or(e.model, defaultModel)
	case e.isAzure() && base.Path == "":
		base.Path = "/openai/v1"
	case path.Dir(base.Path) == "/openai/deployments":
		e.model = cmp.Or(e.model, path.Base(base.Path))
	}
	if guessed || e.model == "" {
		if err := c.discover(ctx, e, guessed); err != nil {
			return nil, err
		}
	}
	e.assume(isOpenAI)
	e.notOllama = isOpenAI || e.isAzure()
	return e, nil
}

// discover asks the server for its models, and takes the only one if the settings name none.
func (c *Client) discover(ctx context.Context, e *endpoint, guessed bool) error {
	if guessed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, glance, silence(glance))
		defer cancel()
	}
	models, err := e.listModels(ctx)
	refusal, refused := errors.AsType[*fault](err)
	switch {
	case err == nil:
		return c.choose(e, models)
	case ctx.Err() != nil && !is[silence](context.Cause(ctx)):
		return ctx.Err()
	case guessed:
		return fmt.Errorf("%w: set OPENAI_API_KEY, or OPENAI_BASE_URL and GOAL_MODEL, or start Ollama (none answers at %s)", ErrNoModel, e.base.Host)
	case refused && refusal.isNotFound(), errors.Is(err, errNotAnAPI):
		return fmt.Errorf("%w: %s lists no models; set %s, and check base_url, which usually ends in /v1", ErrNoModel, e.address(), e.modelSetting())
	}
	return c.explain(ctx, e, err)
}

func (c *Client) choose(e *endpoint, models []listedModel) error {
	names := chatModels(models)
	switch {
	case e.model != "":
	case len(names) == 1:
		e.model = names[0]
	case len(names) == 0:
		return fmt.Errorf("%w: %s has no models; load one (with Ollama: ollama pull NAME), or set %s", ErrNoModel, e.address(), e.modelSetting())
	default:
		return fmt.Errorf("%w: set %s to one of the models at %s: %s", ErrNoModel, e.modelSetting(), e.address(), c.quote(strings.Join(names, ", ")))
	}
	return nil
}

func chatModels(models []listedModel) []string {
	var names []string
	for _, model := range models {
		if !strings.Contains(model.ID, "embed") {
			names = append(names, model.ID)
		}
	}
	slices.Sort(names)
	return names
}

// address is the base URL without the parts that may hold a secret.
func (e *endpoint) address() string {
	return (&url.URL{Scheme: e.base.Scheme, Host: e.base.Host, Path: e.base.Path}).String()
}

func (e *endpoint) isAzure() bool {
	return strings.HasSuffix(e.base.Hostname(), ".azure.com") || e.base.Query().Has("api-version")
}

// ollamaURL reads OLLAMA_HOST as Ollama does: the scheme, the host and the port are each optional.
func ollamaURL(host string) string {
	host = strings.TrimRight(strings.TrimSpace(host), "/")
	if strings.Contains(host, "://") {
		return host + "/v1"
	}
	name, port, err := net.SplitHostPort(host)
	if err != nil {
		name, port = strings.Trim(host, "[]"), "11434"
	}
	if name == "" || net.ParseIP(name).IsUnspecified() {
		name = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(name, port) + "/v1"
}
