package config

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/objectives"
)

// An Endpoint says which model answers, and where. A zero field is unset.
type Endpoint struct {
	Model   string
	BaseURL string
	// APIKeyEnv names the environment variable that holds the key.
	APIKeyEnv     string
	Temperature   *float64
	ContextTokens int
	// FromEditor means that the address or the key was set in the editor, so that advice must point there.
	FromEditor bool
}

// A Layer is one source of settings. A zero field leaves the choice to weaker sources.
type Layer struct {
	Endpoint
	Generator, Reviewer, Judge Endpoint
	Agent                      Agent
	AgentFolders               []string
	// Escalate and EscalateAgent choose what takes over from the generator.
	Escalate      Endpoint
	EscalateAgent Agent

	Review, Apply  string
	Strength       *bool
	RequestTimeout time.Duration
	Budget         objectives.Budget
	Checks         struct {
		Confine, Network *bool
		Exclude          []string
	}

	isEnvironment bool
}

// endpoints maps the prefix of each endpoint's keys to the endpoint.
func (l *Layer) endpoints() map[string]*Endpoint {
	return map[string]*Endpoint{"": &l.Endpoint, "generator.": &l.Generator, "reviewer.": &l.Reviewer, "judge.": &l.Judge, "escalate.": &l.Escalate}
}

// InEditor returns the layer marked as the editor's settings.
func (l Layer) InEditor() Layer {
	for _, endpoint := range l.endpoints() {
		endpoint.FromEditor = endpoint.BaseURL != "" || endpoint.APIKeyEnv != ""
	}
	return l
}

func (l *Layer) validate() error {
	for prefix, endpoint := range l.endpoints() {
		if err := endpoint.validate(); err != nil {
			return fmt.Errorf("%s%w", prefix, err)
		}
	}
	if err := l.Agent.validate(); err != nil {
		return err
	}
	if err := l.EscalateAgent.validate(); err != nil {
		return fmt.Errorf("escalate.%w", err)
	}
	for _, folder := range l.AgentFolders {
		if !filepath.IsAbs(folder) && !strings.HasPrefix(folder, "~/") {
			return fmt.Errorf("agent_folders: %q must be an absolute path, or start with ~/", folder)
		}
	}
	if !slices.Contains([]string{"", "auto", "always", "never"}, l.Review) {
		return fmt.Errorf("review must be auto, always or never, not %q", l.Review)
	}
	if !slices.Contains([]string{"", "proven", "met", "never"}, l.Apply) {
		return fmt.Errorf("apply must be proven, met or never, not %q", l.Apply)
	}
	if l.RequestTimeout < 0 {
		return fmt.Errorf("request_timeout must be positive, not %s", l.RequestTimeout)
	}
	if b := l.Budget; min(b.Iterations, b.Calls, b.Tokens, b.Patience) < 0 || b.Time < 0 {
		return errors.New("a budget cannot be negative")
	}
	for _, glob := range l.Checks.Exclude {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("checks.exclude: %q is not a valid glob", glob)
		}
	}
	return nil
}

// validate never quotes base_url or api_key_env, since a key pasted into either must not reach a log.
func (e *Endpoint) validate() error {
	switch {
	case e.BaseURL != "" && !isHTTP(e.BaseURL):
		return errors.New("base_url must be an http or https address, such as http://localhost:11434/v1")
	case e.APIKeyEnv != "" && !isVariableName(e.APIKeyEnv):
		return errors.New("api_key_env must be the name of an environment variable, such as OPENAI_API_KEY, not the key itself")
	case e.Temperature != nil && !inRange(*e.Temperature, 0, 2):
		return fmt.Errorf("temperature must be from 0 to 2, not %v", *e.Temperature)
	case e.ContextTokens < 0:
		return fmt.Errorf("context_tokens must be positive, not %d", e.ContextTokens)
	}
	return nil
}

// inRange is false for NaN.
func inRange(x, low, high float64) bool { return low <= x && x <= high }

func isHTTP(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

var identifier = lazyregexp.New(`^[A-Za-z_]\w*$`)

// isVariableName takes a long word with lower case in it for a key: some providers' keys are valid identifiers.
func isVariableName(name string) bool {
	return identifier.MatchString(name) && (len(name) < 32 || name == strings.ToUpper(name))
}
