package objectives

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"
)

func resolvedSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	var schema jsonschema.Schema
	if err := json.Unmarshal(JSONSchema(), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func validate(t *testing.T, schema *jsonschema.Resolved, source string) error {
	t.Helper()
	var value any
	if err := yaml.Load([]byte(source), &value); err != nil {
		t.Fatal(err)
	}
	return schema.Validate(value)
}

func TestSchemaDescribesEveryKey(t *testing.T) {
	root := resolvedSchema(t).Schema()
	teamKeys := slices.DeleteFunc(slices.Clone(objectiveKeys), func(key string) bool { return key == "lines" })
	for schema, keys := range map[*jsonschema.Schema][]string{root: teamKeys, root.Defs["criterion"]: criterionKeys, root.Defs["budget"]: budgetKeys} {
		equal(t, slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(slices.Values(keys)))
		for key, property := range schema.Properties {
			if property.Description == "" {
				t.Errorf("%s has no description", key)
			}
		}
	}
	var allowed []string
	for _, screen := range root.Defs["screen"].Enum {
		allowed = append(allowed, screen.(string))
	}
	equal(t, allowed, allowances)
}

func TestSchemaAndParserAcceptTheSameCriteria(t *testing.T) {
	schema := resolvedSchema(t)
	values := map[string]string{
		"catches": "80%", "timeout": "1m30s", "repeat": "2", "hidden": "true", "at_most": "80%", "at_least": "-1.5", "noise": "1", "min_score": "5", "required": "false",
	}
	var entries []string
	for _, key := range criterionKeys {
		value, ok := values[key]
		if !ok {
			value = "a"
		}
		entries = append(entries, key+": "+value+", ")
	}
	// Every set of up to four keys.
	var extend func(chosen string, rest []string, room int)
	extend = func(chosen string, rest []string, room int) {
		source := "criteria: [{" + chosen + "}]"
		_, parseErr := Parse(teamPath, []byte(source))
		if schemaErr := validate(t, schema, source); (parseErr == nil) != (schemaErr == nil) {
			t.Errorf("%s\nparser: %v\nschema: %v", source, parseErr, schemaErr)
		}
		for i := 0; room > 0 && i < len(rest); i++ {
			extend(chosen+rest[i], rest[i+1:], room-1)
		}
	}
	extend("", entries, 4)
}

func TestManual(t *testing.T) {
	data, err := os.ReadFile("../docs/objectives.md")
	if err != nil {
		t.Fatal(err)
	}
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	manual, schema := string(data), resolvedSchema(t)
	examples := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllStringSubmatch(manual+string(readme), -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	for _, example := range examples {
		mustParse(t, teamPath, example[1])
		equal(t, validate(t, schema, example[1]), nil)
	}
	names := slices.Concat(objectiveKeys, criterionKeys, budgetKeys, allowances)
	for _, preset := range Presets() {
		names = append(names, preset.ID)
	}
	for _, name := range names {
		if !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("the manual does not mention %s", name)
		}
	}
}
