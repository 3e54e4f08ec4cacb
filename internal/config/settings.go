// Package config gathers the user's settings from flags, the editor, the environment and the config file.
// It reads nothing from a repository, which must not choose where code or keys go.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

const inMemory = ":memory:"

// Settings are all the sources, merged, with defaults.
type Settings struct {
	Generator, Reviewer, Judge Model
	// Agent, if it is set, generates in place of the Generator.
	Agent Agent
	// AgentFolders stay writable for a confined agent, beside those of its login.
	AgentFolders []string
	// Escalate or EscalateAgent, if either is set, takes over from a generator that has lost twice.
	Escalate      Model
	EscalateAgent Agent

	Review string // auto, always or never
	Apply  string // proven, met or never
	// Strength has the editor plant faults in a change once it has landed.
	Strength bool
	// RequestTimeout is how long a model's server may send nothing; zero if the user did not set it.
	RequestTimeout time.Duration
	// Budget holds only the limits that the user set.
	Budget           objectives.Budget
	Confine, Network bool
	Exclude          []string

	Database string // a path, or ":memory:"
	Cache    string // the folder of the shadows
	File     string // the config file, which need not exist
}

// Load merges the given layers, strongest first, then the environment, then the config file.
func Load(stronger ...Layer) (Settings, error) {
	settings := Settings{Review: "auto", Apply: "proven", Strength: true, Confine: true}
	if err := settings.locate(); err != nil {
		return Settings{}, err
	}
	file, err := readFile(settings.File)
	if err != nil {
		return Settings{}, err
	}
	environment, err := readEnvironment()
	if err != nil {
		return Settings{}, err
	}
	weakestFirst := slices.Concat(stronger, []Layer{environment, file})
	slices.Reverse(weakestFirst)
	for _, layer := range weakestFirst {
		if err := layer.validate(); err != nil {
			return Settings{}, err
		}
		settings.overlay(layer)
	}
	settings.Generator, settings.Reviewer, settings.Judge = resolveModels(weakestFirst, environment.BaseURL)
	settings.Agent = resolveAgent(weakestFirst)
	settings.Escalate, settings.EscalateAgent = resolveEscalation(weakestFirst, settings.Generator.Endpoint)
	return settings, nil
}

func (s *Settings) overlay(layer Layer) {
	s.Review = cmp.Or(layer.Review, s.Review)
	s.Apply = cmp.Or(layer.Apply, s.Apply)
	s.RequestTimeout = cmp.Or(layer.RequestTimeout, s.RequestTimeout)
	s.Budget = layer.Budget.Or(s.Budget)
	s.Strength = *cmp.Or(layer.Strength, &s.Strength)
	s.Confine = *cmp.Or(layer.Checks.Confine, &s.Confine)
	s.Network = *cmp.Or(layer.Checks.Network, &s.Network)
	if len(layer.AgentFolders) > 0 {
		s.AgentFolders = layer.AgentFolders
	}
	if len(layer.Checks.Exclude) > 0 {
		s.Exclude = layer.Checks.Exclude
	}
}

func readFile(path string) (Layer, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Layer{}, nil
	}
	if err != nil {
		return Layer{}, err
	}
	layer, err := ParseLayer(data)
	if err != nil {
		// A wrong encoding is the cause of whatever the parser then stumbles on.
		err = cmp.Or(text.Validate(string(data)), err)
		return Layer{}, fmt.Errorf("%s: %w", path, err)
	}
	return layer, nil
}

func readEnvironment() (Layer, error) {
	layer := Layer{
		Endpoint: Endpoint{Model: getenv("GOAL_MODEL"), BaseURL: getenv("OPENAI_BASE_URL")},
		Reviewer: Endpoint{Model: getenv("GOAL_REVIEW_MODEL")},
		Judge:    Endpoint{Model: getenv("GOAL_JUDGE_MODEL")},

		isEnvironment: true,
	}
	if err := layer.validate(); err != nil {
		return Layer{}, fmt.Errorf("OPENAI_BASE_URL: %w", err)
	}
	layer.EscalateTo(getenv("GOAL_ESCALATE"))
	layer.Agent.Name = getenv("GOAL_AGENT")
	if err := layer.Agent.validate(); err != nil {
		return Layer{}, fmt.Errorf("GOAL_AGENT: %w", err)
	}
	if value := getenv("GOAL_REQUEST_TIMEOUT"); value != "" {
		timeout, err := time.ParseDuration(value)
		if err != nil || timeout < 0 {
			return Layer{}, fmt.Errorf("GOAL_REQUEST_TIMEOUT must be %s, not %q", aDuration, value)
		}
		layer.RequestTimeout = timeout
	}
	return layer, nil
}

// getenv drops the line ending that a value read from a file tends to keep.
func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func (s *Settings) locate() error {
	configs, err := userFolder("XDG_CONFIG_HOME", ".config")
	if err != nil {
		return err
	}
	s.File = filepath.Join(configs, "config.yaml")
	if s.Cache, err = userFolder("XDG_CACHE_HOME", ".cache"); err != nil {
		return err
	}
	s.Database, err = databasePath()
	return err
}

func databasePath() (string, error) {
	switch path := getenv("GOAL_DB"); path {
	case inMemory:
		return path, nil
	case "":
		state, err := userFolder("XDG_STATE_HOME", ".local/state")
		return filepath.Join(state, "goals.db"), err
	default:
		return filepath.Abs(path)
	}
}

// userFolder ignores a relative value, as the XDG specification asks: it would point into the repository.
func userFolder(variable, underHome string) (string, error) {
	if base := os.Getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, "goal-lsp"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w: set it, or %s", err, variable)
	}
	return filepath.Join(home, underHome, "goal-lsp"), nil
}
