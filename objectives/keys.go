package objectives

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"go.yaml.in/yaml/v4"
)

// The vocabulary of the objective language.
var (
	objectiveKeys = []string{
		"description", "objective", "files", "exclude", "context", "edit", "fix", "allow",
		"criteria", "budget", "guidance", "met_when", "keep", "on_save", "lines",
	}
	criterionKeys = []string{
		"id", "run", "measure", "catches", "match", "forbid", "schema", "judge", "improve",
		"expect", "report", "timeout", "repeat", "hidden", "at_most", "at_least", "noise", "in", "min_score", "required",
	}
	budgetKeys = []string{"iterations", "calls", "tokens", "time", "patience"}
	screens    = []string{"truncation", "elision", "markers", "suppression", "skip", "exit", "lines", "whitespace", "syntax"}
	// allowances are the values of "allow": the screens, and the kinds of file that are otherwise read-only.
	allowances = slices.Concat(screens, []string{"tests", "config"})

	// settingKeys belong to the user: a repository never chooses where code or keys go.
	settingKeys = []string{
		"model", "base_url", "api_key", "api_key_env", "endpoint", "provider", "temperature", "context_tokens",
		"generator", "reviewer", "review", "apply", "checks",
		"agent", "agent_command", "agent_folders", "escalate", "request_timeout", "strength",
	}
)

// A field is a key with its value. An item of a list is a field too, under the list's key.
type field struct {
	name       string
	key, value *yaml.Node
}

// fields returns the entries of a mapping that have valid keys, and reports the others.
func (p *parser) fields(mapping *yaml.Node, valid []string) []field {
	var fields []field
	for pair := range slices.Chunk(mapping.Content, 2) {
		f := field{name: pair[0].Value, key: pair[0], value: pair[1]}
		switch {
		case !slices.Contains(valid, f.name):
			p.report(f.key, "unknown key %.60q; %s", f.name, keyAdvice(f, valid))
		case slices.ContainsFunc(fields, func(earlier field) bool { return earlier.name == f.name }):
			p.report(f.key, "duplicate key %q; keep one of them", f.name)
		default:
			fields = append(fields, f)
		}
	}
	return fields
}

func keyAdvice(f field, valid []string) string {
	outsideCriterion := !slices.Contains(valid, "judge")
	switch {
	case slices.Contains(settingKeys, f.name), f.name == "judge" && f.value.Kind == yaml.MappingNode:
		return "it is a user setting, which an objective cannot choose: put it in your config.yaml or your editor's settings"
	case !outsideCriterion && strings.Contains(f.name, " "):
		return "put quotes around a sentence that holds a colon"
	case slices.Contains(valid, "criteria") && slices.Contains(criterionKeys, f.name):
		return `it belongs in an entry of "criteria"`
	case slices.Contains(valid, "criteria") && slices.Contains(budgetKeys, f.name):
		return `it belongs under "budget"`
	}
	return suggest(f.name, valid)
}

// suggest names the valid word nearest to a wrong one, or all of them, nearest first, when none is close.
func suggest(wrong string, valid []string) string {
	wrong = fmt.Sprintf("%.60s", strings.ToLower(wrong))
	distance := func(word string) int { return levenshtein.Distance(wrong, word, nil) }
	ranked := slices.SortedStableFunc(slices.Values(valid), func(a, b string) int {
		return cmp.Compare(distance(a), distance(b))
	})
	if distance(ranked[0]) <= max(2, len(wrong)/2) {
		return fmt.Sprintf("did you mean %q?", ranked[0])
	}
	return "use one of " + strings.Join(ranked, ", ")
}
