package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"goal-lsp/objectives"
)

// setUp gives the test a home with a config file, and an environment of only the given NAME=VALUE settings.
func setUp(t *testing.T, file string, environment ...string) (home string) {
	t.Helper()
	home = t.TempDir()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "GOAL_") || strings.HasPrefix(name, "OPENAI_") || strings.HasPrefix(name, "XDG_") {
			t.Setenv(name, "")
		}
	}
	for _, variable := range append(environment, "HOME="+home, "USERPROFILE="+home) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	if file != "" {
		folder := filepath.Join(home, ".config", "goal-lsp")
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, "config.yaml"), []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func load(t *testing.T, layers ...Layer) Settings {
	t.Helper()
	settings, err := Load(layers...)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func TestDefaults(t *testing.T) {
	home := setUp(t, "", "XDG_CONFIG_HOME=inside/the/repository")
	want := Settings{
		Review: "auto", Apply: "proven", Strength: true, Confine: true,
		Database: filepath.Join(home, ".local/state/goal-lsp/goals.db"),
		Cache:    filepath.Join(home, ".cache/goal-lsp"),
		File:     filepath.Join(home, ".config/goal-lsp/config.yaml"),
	}
	if got := load(t); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDatabasePath(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for variable, want := range map[string]string{
		"GOAL_DB=:memory:":         ":memory:",
		"GOAL_DB=my é.db":          filepath.Join(folder, "my é.db"),
		"XDG_STATE_HOME=" + folder: filepath.Join(folder, "goal-lsp", "goals.db"),
	} {
		setUp(t, "", variable)
		if got := load(t).Database; got != want {
			t.Errorf("%s: got %q, want %q", variable, got, want)
		}
	}
}

func TestTheStrongestSourceWinsKeyByKey(t *testing.T) {
	setUp(t, "generator: {model: file}\nreviewer: {model: file}\njudge: {model: file}\ntemperature: 1\nreview: never\napply: met\n"+
		"budget: {iterations: 9, calls: 7}\nchecks: {confine: false, network: true, exclude: [dist]}", "GOAL_MODEL=env", "GOAL_REVIEW_MODEL=critic")
	flags := Layer{Review: "always", Budget: objectives.Budget{Iterations: 2}}
	editor := Layer{Review: "auto", Judge: Endpoint{Temperature: new(0.0)}}
	editor.Checks.Network = new(false)
	s := load(t, flags, editor)
	got := []any{s.Generator.Model, s.Reviewer.Model, s.Judge.Model, *s.Reviewer.Temperature, *s.Judge.Temperature, s.Review, s.Apply, s.Budget, s.Confine, s.Network, s.Exclude}
	want := []any{"env", "critic", "file", 1.0, 0.0, "always", "met", objectives.Budget{Iterations: 2, Calls: 7}, false, false, []string{"dist"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAKeyStaysWithItsAddress(t *testing.T) {
	const a, b = "http://localhost:1/v1", "http://localhost:2/v1"
	for name, test := range map[string]struct{ file, environment, flag, generator, judge string }{
		"a key alone":                  {generator: "usual", judge: "usual"},
		"the main address":             {file: "base_url: " + a, generator: "usual", judge: "usual"},
		"a role's own address":         {file: "judge: {base_url: " + b + "}", generator: "usual"},
		"a role's own key":             {file: "judge: {api_key_env: OTHER, base_url: " + b + "}", generator: "usual", judge: "other"},
		"a named key is inherited":     {file: "api_key_env: OTHER\nbase_url: " + a, flag: a + "/", generator: "other", judge: "other"},
		"a named key stays behind":     {file: "api_key_env: OTHER\nbase_url: " + a, environment: b, generator: "usual", judge: "usual"},
		"the environment's key is its": {environment: a, flag: b},
	} {
		setUp(t, test.file, "OPENAI_API_KEY=usual\r\n", "OTHER=other", "OPENAI_BASE_URL="+test.environment)
		s := load(t, Layer{Endpoint: Endpoint{BaseURL: test.flag}})
		if s.Generator.Key != test.generator || s.Judge.Key != test.judge {
			t.Errorf("%s: got keys %q and %q, want %q and %q", name, s.Generator.Key, s.Judge.Key, test.generator, test.judge)
		}
	}
}

func TestAContextSizeStaysWithItsModel(t *testing.T) {
	setUp(t, "model: small\ncontext_tokens: 4096\njudge: {model: big}")
	if s := load(t); s.Reviewer.ContextTokens != 4096 || s.Judge.ContextTokens != 0 {
		t.Errorf("got %d for the reviewer and %d for the judge", s.Reviewer.ContextTokens, s.Judge.ContextTokens)
	}
}

func TestSecrets(t *testing.T) {
	setUp(t, "api_key_env: OTHER\njudge: {base_url: 'http://me:password@localhost:1'}", "OPENAI_API_KEY=unused", "OTHER=key")
	if got, want := load(t).Secrets(), []string{"password", "unused", "key"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMistakeNamesItsSource(t *testing.T) {
	for want, test := range map[string]struct {
		file, baseURL string
		flags         Layer
	}{
		"config.yaml: line 1: unknown key": {file: "mode: x"},
		"OPENAI_BASE_URL: base_url must":   {baseURL: "localhost"},
		"a budget cannot be negative":      {flags: Layer{Budget: objectives.Budget{Calls: -1}}},
	} {
		setUp(t, test.file, "OPENAI_BASE_URL="+test.baseURL)
		if _, err := Load(test.flags); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRequestTimeout(t *testing.T) {
	for variable, want := range map[string]time.Duration{"": 90 * time.Second, "2m": 2 * time.Minute} {
		setUp(t, "request_timeout: 90s", "GOAL_REQUEST_TIMEOUT="+variable)
		if got := load(t).RequestTimeout; got != want {
			t.Errorf("%q: got %s, want %s", variable, got, want)
		}
	}
	setUp(t, "", "GOAL_REQUEST_TIMEOUT=90")
	if _, err := Load(); err == nil || !strings.Contains(err.Error(), "GOAL_REQUEST_TIMEOUT must be a duration") {
		t.Errorf("got %v", err)
	}
}

func TestAFileInAnotherEncodingNamesTheCause(t *testing.T) {
	for _, file := range []string{"model: a # r\xe8gle\n", "a\x00:\x00 \x00b\x00", "\xff\xfea\x00:\x00 \x00b\x00"} {
		setUp(t, file)
		if _, err := Load(); err == nil || !strings.Contains(err.Error(), "UTF-8") || !strings.Contains(err.Error(), "config.yaml") {
			t.Errorf("%q: got %v", file, err)
		}
	}
}

func TestWhatTheEditorSetIsKnown(t *testing.T) {
	setUp(t, "judge: {base_url: 'http://localhost:2/v1'}")
	editor := Layer{Endpoint: Endpoint{BaseURL: "http://localhost:1/v1"}}.InEditor()
	if s := load(t, editor); !s.Generator.FromEditor || !s.Reviewer.FromEditor || s.Judge.FromEditor {
		t.Errorf("got %+v", s)
	}
	if s := load(t, Layer{Endpoint: Endpoint{BaseURL: "http://localhost:3/v1"}}, editor); s.Generator.FromEditor {
		t.Errorf("a flag's address was taken for the editor's: %+v", s.Generator)
	}
}

func TestWhatTakesOverGetsOnlyItsOwnKey(t *testing.T) {
	for file, want := range map[string]string{
		"":                 "false   ",
		"escalate: big":    "true big usual ",
		"escalate: claude": "true   claude",
		"escalate: {base_url: 'http://localhost:2'}":                     "true   ",
		"escalate: {base_url: 'http://localhost:2', api_key_env: OTHER}": "true  other ",
	} {
		setUp(t, "model: small\n"+file, "OPENAI_API_KEY=usual", "OTHER=other")
		settings := load(t)
		s, isSet := settings.Escalated()
		if got := fmt.Sprint(isSet, " ", s.Generator.Model, " ", s.Generator.Key, " ", s.Agent.Name); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
		if key := s.Generator.Key; key != "" && !slices.Contains(settings.Secrets(), key) {
			t.Errorf("%s: its key is not among the secrets", file)
		}
	}
}
