package config

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"goal-lsp/objectives"
)

func TestEverySpellingGivesTheSameLayer(t *testing.T) {
	want := Layer{
		Endpoint: Endpoint{Model: "big", BaseURL: "http://localhost:1/v1"},
		Judge:    Endpoint{Temperature: new(0.0), ContextTokens: 8192},
		Apply:    "never",
		Budget:   objectives.Budget{Iterations: 3, Time: 90 * time.Second},
	}
	want.Checks.Confine, want.Checks.Exclude = new(false), []string{"dist/**"}
	const nested = "model: big\nbase_url: http://localhost:1/v1\njudge:\n  temperature: 0\n  context_tokens: 8192\napply: never\n" +
		"budget: {iterations: 3, time: 90s}\nchecks:\n  confine: false\n  exclude: [dist/**]\n"
	for name, text := range map[string]string{
		"nested":       nested,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(strings.TrimSpace(nested), "\n", "\r\n"),
		"dotted JSON": "{\n\t" + `"model":"big","base_url":"http:\/\/localhost:1\/v1","judge.temperature":0,"judge.context_tokens":8192,` +
			`"apply":"never","review":"","temperature":null,"reviewer":[],"budget.iterations":3,"budget":{"time":"90s","calls":null},` +
			`"checks.confine":false,"checks":{"exclude":["dist/**"]}}`,
	} {
		if got, err := ParseLayer([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, want)
		}
	}
}

func TestNothingIsAnEmptyLayer(t *testing.T) {
	for _, text := range []string{"", "null", "{}", "[]", "# later\n", "checks:\n"} {
		if got, err := ParseLayer([]byte(text)); err != nil || !reflect.DeepEqual(got, Layer{}) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"review: auto\nmode: x":       `line 2: unknown key "mode"; the nearest is model`,
		"judge: {baseurl: x}":         "the nearest is judge.base_url",
		"api_key: SECRET":             "the nearest is api_key_env",
		"api_key_env: sk-SECRET":      "not the key itself",
		"base_url: localhost:11434":   "base_url must be an http or https address",
		"base_url: http://a:SECRET@[": "base_url must be",
		"judge: {temperature: 3}":     "judge.temperature must be from 0 to 2, not 3",
		"temperature: .nan":           "temperature must be from 0 to 2",
		"temperature: warm":           "line 1: temperature must be a number from 0 to 2",
		"context_tokens: -1":          "context_tokens must be positive",
		"context_tokens: 8k":          "context_tokens must be a whole number",
		"request_timeout: 90":         "request_timeout must be a duration, such as 90s",
		"request_timeout: -1s":        "request_timeout must be positive",
		"review: sometimes":           `review must be auto, always or never, not "sometimes"`,
		"apply: true":                 "apply must be proven, met or never",
		"checks.confine: maybe":       "checks.confine must be true or false",
		"checks: {exclude: ['[']}":    `"[" is not a valid glob`,
		"judge: big":                  "line 1: judge must hold keys and values",
		"- model":                     "the settings must hold keys and values",
		"model: a\nmodel: b":          "line 2: model is given twice",
		"model: a\n  b: c":            "line 2: ",
		"budget: {iteration: 3}":      "iterations",
		"budget: {time: soon}":        "time",
		"budget: &b {judge: *b}":      "judge",

		"api_key_env: gsk_SECRET0123456789abcdefghijklmnop": "not the key itself",
	} {
		_, err := ParseLayer([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want one line with %q and no secret", text, err, want)
		}
	}
}
