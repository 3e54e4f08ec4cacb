package check

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	violation "github.com/santhosh-tekuri/jsonschema/v6/kind"
	"go.yaml.in/yaml/v4"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// schemaKind holds a JSON or YAML text to a JSON Schema. Each violation is a finding.
var schemaKind = kind{
	inspect: func(e *Engine, q Question) objectives.Result {
		c := q.Criterion
		r := objectives.Result{ID: c.ID, Kind: c.Kind, Verdict: objectives.Met, Reason: "follows " + c.Text, Findings: []objectives.Finding{}}
		schema, err := e.schema(q)
		if err != nil {
			r.Verdict, r.Reason = objectives.Unknown, err.Error()
			return r
		}
		r = conform(r, schema, q.File, q.Text)
		r.Evidence = &evidence.Evidence{Unbuilt: r.Unbuilt, Ended: true, Complete: true}
		for _, f := range r.Findings {
			r.Evidence.Findings = append(r.Evidence.Findings, evidence.Finding{Kind: evidence.Violation, Key: f.Key, Message: f.Message, Line: f.Line})
		}
		return r
	},
	ready: func(e *Engine, q Question) error {
		_, err := e.schema(q)
		return err
	},
	explains:     func(q Question, _ objectives.Result) []string { return []string{schemaPath(q)} },
	readsProject: true,
}

func schemaPath(q Question) string { return path.Join(q.Objective.Dir(), q.Criterion.Text) }

func (e *Engine) schema(q Question) (*jsonschema.Schema, error) {
	compile, _ := e.schemas.LoadOrStore(schemaPath(q), sync.OnceValues(func() (*jsonschema.Schema, error) {
		compiler := jsonschema.NewCompiler()
		compiler.UseLoader(rootLoader{e.Goals})
		return compiler.Compile((&url.URL{Scheme: rootScheme, Path: path.Join(rootFolder, schemaPath(q))}).String())
	}))
	schema, err := compile.(func() (*jsonschema.Schema, error))()
	if err != nil {
		why := text.OneLine(strings.ReplaceAll(err.Error(), rootScheme+"://"+rootFolder, ""), 300)
		return nil, fmt.Errorf("the schema %s cannot be used (%s); correct that file, or its path in the objective", q.Criterion.Text, why)
	}
	return schema, nil
}

// conform returns r, which is met, unless the text violates the schema.
func conform(r objectives.Result, schema *jsonschema.Schema, name, clean string) objectives.Result {
	document, err := decode(name, clean)
	if err != nil {
		r.Verdict, r.Reason, r.Unbuilt = objectives.Unmet, "does not parse: "+text.OneLine(err.Error(), 300), true
		if line := faultLine(err, clean); line > 0 {
			r.Findings = append(r.Findings, objectives.Finding{Line: line, Message: r.Reason})
		}
		return r
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(document)); ok {
		var tree yaml.Node
		_ = yaml.Load([]byte(clean), &tree) // Without a tree the findings only lack their lines.
		r.Findings = slices.SortedFunc(slices.Values(violations(invalid, &tree)), func(a, b objectives.Finding) int {
			return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
		})
		var output strings.Builder
		for _, f := range r.Findings {
			output.WriteString(f.Message + "\n")
		}
		r.Verdict, r.Reason, r.Output = objectives.Unmet, r.Findings[0].Message, output.String()
	}
	return r
}

// The root is a folder in its URLs, and not their top, where a ".." too many would be dropped in silence.
const (
	rootScheme = "goal"
	rootFolder = "/repository/"
)

// A rootLoader reads schemas, and those they refer to, from inside the root and nowhere else.
type rootLoader struct{ root fs.FS }

func (l rootLoader) Load(location string) (any, error) {
	parsed, err := url.Parse(location)
	if err != nil || parsed.Scheme != rootScheme || !strings.HasPrefix(parsed.Path, rootFolder) {
		return nil, errors.New("only schemas inside the repository are read")
	}
	data, err := fs.ReadFile(l.root, strings.TrimPrefix(parsed.Path, rootFolder))
	if err != nil {
		return nil, err
	}
	return decode(parsed.Path, text.Clean(string(data)))
}

func decode(name, clean string) (any, error) {
	if ext := strings.ToLower(path.Ext(name)); ext == ".yaml" || ext == ".yml" {
		var tree yaml.Node
		if err := yaml.Load([]byte(clean), &tree); err != nil {
			return nil, err
		}
		tagAsJSON(&tree)
		var document any
		if err := tree.Load(&document); err != nil {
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

// tagAsJSON has dates, and keys such as 200, read as the strings that they are in JSON.
func tagAsJSON(node *yaml.Node) {
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if tag := child.ShortTag(); child.Kind == yaml.ScalarNode && (tag == "!!timestamp" || isKey && tag != "!!merge") {
			child.Tag = "!!str"
		}
		tagAsJSON(child)
	}
}

// faultLine is the line of a syntax error, or 0.
func faultLine(err error, clean string) int {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return 1 + strings.Count(clean[:max(0, syntax.Offset-1)], "\n")
	}
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		return syntax.Mark.Line
	}
	return 0
}

// violations gives each missing or extra property a finding of its own, so that mending one of them is progress.
func violations(invalid *jsonschema.ValidationError, tree *yaml.Node) []objectives.Finding {
	var all []objectives.Finding
	add := func(fault jsonschema.ErrorKind, below ...string) {
		one := *invalid
		one.ErrorKind = fault
		message := text.OneLine(one.Error(), 300)
		all = append(all, objectives.Finding{Line: lineOf(tree, slices.Concat(one.InstanceLocation, below)), Message: message, Key: message})
	}
	switch fault := invalid.ErrorKind.(type) {
	case *violation.Required:
		for _, name := range fault.Missing {
			add(&violation.Required{Missing: []string{name}})
		}
	case *violation.AdditionalProperties:
		for _, name := range fault.Properties {
			add(&violation.AdditionalProperties{Properties: []string{name}}, name)
		}
	default:
		if len(invalid.Causes) == 0 {
			add(fault)
		}
	}
	for _, cause := range invalid.Causes {
		all = append(all, violations(cause, tree)...)
	}
	return all
}

// lineOf follows a JSON pointer's tokens as far as it can, and gives the line of the last key or item.
func lineOf(tree *yaml.Node, pointer []string) int {
	if len(tree.Content) == 0 {
		return 0
	}
	node := tree.Content[0]
	line := node.Line
	for _, token := range pointer {
		if i, err := strconv.Atoi(token); err == nil && node.Kind == yaml.SequenceNode && 0 <= i && i < len(node.Content) {
			node = node.Content[i]
			line = node.Line
			continue
		}
		i := 0
		for i < len(node.Content) && node.Content[i].Value != token {
			i += 2
		}
		if node.Kind != yaml.MappingNode || i >= len(node.Content) {
			break
		}
		line, node = node.Content[i].Line, node.Content[i+1]
	}
	return line
}
