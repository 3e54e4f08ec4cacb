package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// shapes give the fields that are always there, by example. An array's one element is the shape of all its elements.
var shapes = map[string]string{
	"run":     runShape,
	"history": "[" + runShape + "]",
	"status":  `{"file": "", "objectives": [{"name": "", "objective": "", "status": "", "iterations_used": 0}]}`,
}

const (
	criteriaShape = `[{"id": "", "kind": "", "verdict": "", "reason": "", "findings": [{"line": 0, "message": ""}]}]`
	runShape      = `{"run": 0, "file": "", "outcome": "", "reason": "", "best": 0, "proven": false, "basis": "", "warnings": [""],
		"start": ` + criteriaShape + `, "criteria": ` + criteriaShape + `,
		"iterations": [{"n": 0, "decision": "", "reason": "", "review": "", "flags": [""], "criteria": ` + criteriaShape + `}],
		"usage": {"calls": 0, "prompt_tokens": 0, "completion_tokens": 0}}`
)

func decode(ts *testscript.TestScript, document string) (value any) {
	ts.Check(json.Unmarshal([]byte(document), &value))
	return value
}

// shape NAME requires stdout to be one document of that shape.
func checkShape(ts *testscript.TestScript, _ bool, args []string) {
	requireShape(ts, "$", decode(ts, ts.ReadFile("stdout")), decode(ts, shapes[args[0]]))
}

func requireShape(ts *testscript.TestScript, path string, value, shape any) {
	if fmt.Sprintf("%T", value) != fmt.Sprintf("%T", shape) {
		ts.Fatalf("%s is %v, want a %T", path, value, shape)
	}
	switch shape := shape.(type) {
	case map[string]any:
		for key := range shape {
			requireShape(ts, path+"."+key, value.(map[string]any)[key], shape[key])
		}
	case []any:
		for i, element := range value.([]any) {
			requireShape(ts, path+"."+strconv.Itoa(i), element, shape[0])
		}
	}
}

// json PATH=VALUE... requires values in the document on stdout. A path is keys and indexes with dots between, or "length".
func checkJSON(ts *testscript.TestScript, _ bool, args []string) {
	document := decode(ts, ts.ReadFile("stdout"))
	for _, arg := range args {
		path, want, _ := strings.Cut(arg, "=")
		value := document
		for key := range strings.SplitSeq(path, ".") {
			value = child(value, key)
		}
		if got := fmt.Sprint(value); got != want {
			ts.Fatalf("%s is %q, want %q", path, got, want)
		}
	}
}

func child(parent any, key string) any {
	switch parent := parent.(type) {
	case map[string]any:
		return parent[key]
	case []any:
		if key == "length" {
			return len(parent)
		}
		if i, err := strconv.Atoi(key); err == nil && i < len(parent) {
			return parent[i]
		}
	}
	return nil
}
