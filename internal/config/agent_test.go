package config

import (
	"strings"
	"testing"
)

func TestTheStrongestChoiceOfGeneratorWins(t *testing.T) {
	for name, c := range map[string]struct {
		file, variable string
		flags          Layer
		want           Agent
	}{
		"a name over a command":   {file: "agent_command: mine", variable: "GOAL_AGENT=codex", want: Agent{Name: "codex"}},
		"a command over a name":   {variable: "GOAL_AGENT=codex", flags: Layer{Agent: Agent{Command: "mine"}}, want: Agent{Command: "mine"}},
		"an agent over a model":   {file: "model: m", variable: "GOAL_AGENT=codex", want: Agent{Name: "codex"}},
		"a model over an agent":   {file: "agent: claude", variable: "GOAL_MODEL=m"},
		"an address over one too": {file: "agent: claude", flags: Layer{Endpoint: Endpoint{BaseURL: "http://localhost/v1"}}},
		"both in one source":      {file: "agent: claude\nmodel: m", want: Agent{Name: "claude"}},
		"a shared variable":       {file: "agent: claude", variable: "OPENAI_BASE_URL=http://localhost/v1", want: Agent{Name: "claude"}},
		"a judge":                 {file: "agent: claude", flags: Layer{Judge: Endpoint{Model: "m"}}, want: Agent{Name: "claude"}},
	} {
		t.Run(name, func(t *testing.T) {
			setUp(t, c.file, strings.Fields(c.variable)...)
			if got := load(t, c.flags).Agent; got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestAWrongAgentIsRefused(t *testing.T) {
	for settings, want := range map[string]string{
		"agent: cloud":                       "one of claude, codex",
		"agent: claude\nagent_command: mine": "remove one",
		"agent_folders: [here]":              "absolute path",
	} {
		if _, err := ParseLayer([]byte(settings)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", settings, err, want)
		}
	}
}
