package objectives

import (
	"bytes"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"
)

// schemaAt compiles the part of the objectives' schema that a JSON pointer names.
func schemaAt(t *testing.T, pointer string) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(JSONSchema()))
	equal(t, err, nil)
	equal(t, compiler.AddResource("objective.json", document), nil)
	return compiler.MustCompile("objective.json#" + pointer)
}

func validate(t *testing.T, schema *jsonschema.Schema, source string) error {
	t.Helper()
	var value any
	if err := yaml.Load([]byte(source), &value); err != nil {
		t.Fatal(err)
	}
	return schema.Validate(value)
}

func TestSchemaDescribesEveryKey(t *testing.T) {
	teamKeys := slices.DeleteFunc(slices.Clone(objectiveKeys), func(key string) bool { return key == "lines" })
	for pointer, keys := range map[string][]string{"": teamKeys, "/$defs/criterion": criterionKeys, "/$defs/budget": budgetKeys} {
		schema := schemaAt(t, pointer)
		equal(t, slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(slices.Values(keys)))
		for key, property := range schema.Properties {
			if property.Description == "" {
				t.Errorf("%s has no description", key)
			}
			if property.Default != nil {
				equal(t, property.Validate(*property.Default), nil)
			}
		}
	}
	var allowed []string
	for _, screen := range schemaAt(t, "/$defs/screen").Enum.Values {
		allowed = append(allowed, screen.(string))
	}
	equal(t, allowed, allowances)
}

func TestSchemaAndParserAcceptTheSameCriteria(t *testing.T) {
	schema := schemaAt(t, "")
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
	manual, schema := string(data), schemaAt(t, "")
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
