package config

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

const defaultKeyEnv = "OPENAI_API_KEY"

// A Model is a role's endpoint, with what it inherits and its key. The name and the address may still be unset.
type Model struct {
	Endpoint
	// Key is the value of APIKeyEnv; empty if that names nothing, or a variable that is not set.
	Key string `json:"-"`
}

// Secrets lists the keys, and the passwords in addresses, for redaction. OPENAI_API_KEY is one even when no role uses it.
func (s Settings) Secrets() []string {
	secrets := []string{getenv(defaultKeyEnv)}
	for _, model := range []Model{s.Generator, s.Reviewer, s.Judge, s.Escalate} {
		secrets = append(secrets, model.Key)
		if address, err := url.Parse(model.BaseURL); err == nil {
			password, _ := address.User.Password()
			secrets = append(secrets, password)
		}
	}
	// Longest first, so that a key which starts with another is redacted whole.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.DeleteFunc(slices.Compact(secrets), func(secret string) bool { return secret == "" })
}

// resolveModels merges each role's endpoint. OPENAI_API_KEY belongs to defaultKeyURL, when there is one.
func resolveModels(weakestFirst []Layer, defaultKeyURL string) (generator, reviewer, judge Model) {
	var main, review, judging Endpoint
	for _, layer := range weakestFirst {
		main = main.overlay(layer.Endpoint).overlay(layer.Generator)
		review = review.overlay(layer.Reviewer)
		judging = judging.overlay(layer.Judge)
	}
	if main.APIKeyEnv == "" && getenv(defaultKeyEnv) != "" && !moved(defaultKeyURL, main.BaseURL) {
		main.APIKeyEnv = defaultKeyEnv
	}
	return main.withKey(), review.inherit(main).withKey(), judging.inherit(main).withKey()
}

// overlay lays a stronger source over e. A key named for one address is not carried to another.
func (e Endpoint) overlay(strong Endpoint) Endpoint {
	if moved(e.BaseURL, strong.BaseURL) {
		e.APIKeyEnv, e.FromEditor = "", false
	}
	return Endpoint{
		Model:         cmp.Or(strong.Model, e.Model),
		BaseURL:       cmp.Or(strong.BaseURL, e.BaseURL),
		APIKeyEnv:     cmp.Or(strong.APIKeyEnv, e.APIKeyEnv),
		Temperature:   cmp.Or(strong.Temperature, e.Temperature),
		ContextTokens: cmp.Or(strong.ContextTokens, e.ContextTokens),
		FromEditor:    strong.FromEditor || e.FromEditor,
	}
}

// inherit fills a role's gaps from the generator, less what belongs to the generator's own address or model.
func (e Endpoint) inherit(generator Endpoint) Endpoint {
	if e.BaseURL != "" {
		generator.APIKeyEnv, generator.ContextTokens, generator.FromEditor = "", 0, false
	}
	if e.Model != "" && e.Model != generator.Model {
		generator.ContextTokens = 0
	}
	return generator.overlay(e)
}

func (e Endpoint) withKey() Model { return Model{Endpoint: e, Key: getenv(e.APIKeyEnv)} }

func moved(from, to string) bool {
	return from != "" && to != "" && strings.TrimRight(from, "/") != strings.TrimRight(to, "/")
}
