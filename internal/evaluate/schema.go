package evaluate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// validate holds a JSON or YAML text to the criterion's JSON Schema. Each violation is a finding.
func validate(file workspace.File, o objectives.Objective, c objectives.Criterion, clean string) objectives.Result {
	r := objectives.Result{ID: c.ID, Kind: c.Kind, Verdict: objectives.Met, Reason: "follows " + c.Text, Findings: []objectives.Finding{}}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(rootLoader{file.FS()})
	schema, err := compiler.Compile((&url.URL{Scheme: rootScheme, Path: "/" + path.Join(o.Dir(), c.Text)}).String())
	if err != nil {
		r.Verdict, r.Reason = objectives.Unknown, fmt.Sprintf("the schema %s cannot be used: %s", c.Text, text.OneLine(err.Error(), 300))
		return r
	}
	document, err := decode(file.Path, clean)
	if err != nil {
		r.Verdict, r.Reason, r.Unbuilt = objectives.Unmet, "does not parse: "+text.OneLine(err.Error(), 300), true
		return r
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(document)); ok {
		var tree yaml.Node
		_ = yaml.Load([]byte(clean), &tree) // Without a tree the findings only lack their lines.
		r.Findings = violations(invalid, &tree)
		r.Verdict, r.Reason = objectives.Unmet, r.Findings[0].Message
		for _, f := range r.Findings {
			r.Output += f.Message + "\n"
		}
	}
	return r
}

const rootScheme = "root"

// A rootLoader reads schemas, and those they refer to, from inside the root and nowhere else.
type rootLoader struct{ root fs.FS }

func (l rootLoader) Load(location string) (any, error) {
	parsed, err := url.Parse(location)
	if err != nil || parsed.Scheme != rootScheme {
		return nil, errors.New("only schemas inside the repository are read")
	}
	data, err := fs.ReadFile(l.root, strings.TrimPrefix(parsed.Path, "/"))
	if err != nil {
		return nil, err
	}
	return decode(parsed.Path, text.Clean(string(data)))
}

func decode(name, clean string) (any, error) {
	if ext := strings.ToLower(path.Ext(name)); ext == ".yaml" || ext == ".yml" {
		var document any
		if err := yaml.Load([]byte(clean), &document); err != nil {
			return nil, err
		}
		asJSON, err := json.Marshal(document)
		if err != nil {
			return nil, err
		}
		clean = string(asJSON)
	}
	return jsonschema.UnmarshalJSON(strings.NewReader(clean))
}

func violations(invalid *jsonschema.ValidationError, tree *yaml.Node) []objectives.Finding {
	if len(invalid.Causes) == 0 {
		message := text.OneLine(invalid.Error(), 300)
		return []objectives.Finding{{Line: lineOf(tree, invalid.InstanceLocation), Message: message, Key: message}}
	}
	var all []objectives.Finding
	for _, cause := range invalid.Causes {
		all = append(all, violations(cause, tree)...)
	}
	return all
}

// lineOf follows a JSON pointer's tokens as far as it can.
func lineOf(node *yaml.Node, pointer []string) int {
	if node.Kind == yaml.DocumentNode && len(node.Content) > 0 {
		return lineOf(node.Content[0], pointer)
	}
	if len(pointer) == 0 {
		return node.Line
	}
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode && fmt.Sprint(i) == pointer[0]:
			return lineOf(child, pointer[1:])
		case node.Kind == yaml.MappingNode && i%2 == 0 && child.Value == pointer[0]:
			return lineOf(node.Content[i+1], pointer[1:])
		}
	}
	return node.Line
}
