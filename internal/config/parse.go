package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"go.yaml.in/yaml/v4"

	"goal-lsp/internal/text"
)

// ParseLayer reads settings from YAML or JSON. Keys may be nested or dotted; a null or an empty value is unset.
func ParseLayer(data []byte) (Layer, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return Layer{}, plainError(err, data)
	}
	var layer Layer
	for _, root := range document.Content {
		if err := layer.decodeSection("", root); err != nil {
			return Layer{}, err
		}
	}
	if err := layer.validate(); err != nil {
		return Layer{}, err
	}
	return layer, nil
}

const aDuration = "a duration, such as 90s or 10m"

// A field is where a key's value goes, and what the value must be.
type field struct {
	target any
	want   string
}

func (l *Layer) fields() map[string]field {
	fields := map[string]field{
		"agent":                  {&l.Agent.Name, "an agent's name"},
		"agent_command":          {&l.Agent.Command, "a shell command"},
		"agent_folders":          {&l.AgentFolders, "a list of folders"},
		"escalate.agent":         {&l.EscalateAgent.Name, "an agent's name"},
		"escalate.agent_command": {&l.EscalateAgent.Command, "a shell command"},
		"review":                 {&l.Review, "auto, always or never"},
		"apply":                  {&l.Apply, "proven, met or never"},
		"strength":               {&l.Strength, "true or false"},
		"request_timeout":        {&l.RequestTimeout, aDuration},
		"checks.confine":         {&l.Checks.Confine, "true or false"},
		"checks.network":         {&l.Checks.Network, "true or false"},
		"checks.exclude":         {&l.Checks.Exclude, "a list of globs"},
	}
	for prefix, e := range l.endpoints() {
		fields[prefix+"model"] = field{&e.Model, "a model's name"}
		fields[prefix+"base_url"] = field{&e.BaseURL, "an address"}
		fields[prefix+"api_key_env"] = field{&e.APIKeyEnv, "the name of an environment variable"}
		fields[prefix+"temperature"] = field{&e.Temperature, "a number from 0 to 2"}
		fields[prefix+"context_tokens"] = field{&e.ContextTokens, "a whole number"}
	}
	return fields
}

var sections = []string{"generator", "reviewer", "judge", "escalate", "checks", "budget"}

func (l *Layer) decodeSection(prefix string, node *yaml.Node) error {
	if isEmpty(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: %s must hold keys and values", node.Line, cmp.Or(strings.TrimSuffix(prefix, "."), "the settings"))
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], cmp.Or(pair[1].Alias, pair[1])
		if seen[key.Value] {
			return fmt.Errorf("line %d: %s is given twice; remove one", key.Line, prefix+key.Value)
		}
		seen[key.Value] = true
		if err := l.decodeKey(prefix+key.Value, key, value); err != nil {
			return err
		}
	}
	return nil
}

func (l *Layer) decodeKey(name string, key, value *yaml.Node) error {
	if name == "escalate" && value.Kind == yaml.ScalarNode && !isEmpty(value) {
		l.EscalateTo(value.Value)
		return nil
	}
	if slices.Contains(sections, name) {
		return l.decodeSection(name+".", value)
	}
	if limit, ok := strings.CutPrefix(name, "budget."); ok {
		return l.decodeLimit(limit, key, value)
	}
	field, known := l.fields()[name]
	if !known {
		return fmt.Errorf("line %d: unknown key %q; the nearest is %s", key.Line, name, l.nearestKey(name))
	}
	if !isEmpty(value) && value.Decode(field.target) != nil {
		return fmt.Errorf("line %d: %s must be %s", key.Line, name, field.want)
	}
	return nil
}

// decodeLimit reads one key of the budget, by the rules of an objective's budget.
func (l *Layer) decodeLimit(name string, key, value *yaml.Node) error {
	if isEmpty(value) {
		return nil
	}
	bare := *key
	bare.Value = name
	if err := l.Budget.UnmarshalYAML(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{&bare, value}}); err != nil {
		return fmt.Errorf("line %d: budget: %w", key.Line, err)
	}
	return nil
}

// isEmpty includes [], which is how Lua encodes an empty table.
func isEmpty(node *yaml.Node) bool {
	return node.ShortTag() == "!!null" || node.Value == "" && len(node.Content) == 0
}

func (l *Layer) nearestKey(name string) string {
	keys := append(slices.Sorted(maps.Keys(l.fields())), sections...)
	return slices.MinFunc(keys, func(a, b string) int {
		return cmp.Compare(levenshtein.Distance(name, a, nil), levenshtein.Distance(name, b, nil))
	})
}

// plainError drops the YAML library's own prefix.
func plainError(err error, data []byte) error {
	if cause, ok := errors.AsType[*yaml.LoadError](err); ok {
		return fmt.Errorf("line %d: %s", cause.Mark.Line, cmp.Or(text.PasteDamage(string(data), cause.Mark.Line), cause.Message))
	}
	return err
}
