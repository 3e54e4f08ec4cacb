package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/objectives"
)

var schemas = files{
	"s.json": "\uFEFF" + `{"type": "object", "required": ["name", "ports"], "additionalProperties": false, "properties": {
		"name": {"type": "string"}, "200": {}, "ports": {"items": {"$ref": "defs/port.yaml"}}}}`,
	"defs/port.yaml": "type: integer\r\n",
	"broken.json":    `{"type": 7}`,
	"outside.json":   `{"$ref": "../beside.json"}`,
}

func TestSchema(t *testing.T) {
	k := project(t, "a", schemas)
	for _, c := range []struct {
		file, text string
		unbuilt    bool
		lines      []int
	}{
		{"a.json", `{"name": "a", "ports": [1]}`, false, nil},
		{"a.json", "{\n\t\"name\": 1,\n\t\"ports\": [\n\t\t1,\n\t\t\"two\"\n\t],\n\t\"extra\": 0\n}", false, []int{2, 5, 7}},
		{"a.json", `{}`, false, []int{1, 1}},
		{"a.json", `{"name": "a", "ports": ["1"], "ports": [1, "two"]}`, false, []int{1}},
		{"a.json", "{\n\"name\": \"a\",\n}", true, []int{3}},
		{"a.json", `{"name": "a", "ports": []} {}`, true, nil},
		{"a.json", "", true, nil},
		{"a.yaml", "name: 2024-01-01\nports: [1]\n200: ok\n", false, nil},
		{"a.YML", "name: a\nports:\n  - 1\n  - two\n", false, []int{4}},
		{"a.yaml", "name: a\n  ports: b\n", true, []int{2}},
	} {
		k.File = c.file
		r := check(t, k, only("schema: s.json"), c.text)
		var lines []int
		for _, f := range r.Findings {
			lines = append(lines, f.Line)
		}
		if met := !c.unbuilt && c.lines == nil; (r.Verdict == objectives.Met) != met || r.Unbuilt != c.unbuilt || !slices.Equal(lines, c.lines) {
			t.Errorf("%s as %q: got %s", c.file, c.text, summary(r))
		}
	}
}

func TestMendingOneViolationLeavesNoNewFinding(t *testing.T) {
	k := project(t, "a.yaml", schemas)
	before, after := check(t, k, only("schema: s.json"), "x: 1\nz: 1\n"), check(t, k, only("schema: s.json"), "\nname: a\nz: 1\n")
	if added := agent.NewFindings(before.Findings, after.Findings); len(before.Findings) != 4 || len(after.Findings) != 2 || added != nil {
		t.Errorf("from %+v to %+v", before.Findings, after.Findings)
	}
}

func TestASchemaThatCannotBeUsedIsNoPass(t *testing.T) {
	k := project(t, "a.json", schemas)
	must(0, os.WriteFile(filepath.Join(k.Root, "../beside.json"), []byte("true"), 0o644))
	for _, name := range []string{"missing.json", "broken.json", "outside.json"} {
		if got := summary(check(t, k, only("schema: "+name), "{}")); !strings.HasPrefix(got, "unknown: the schema "+name+" cannot be used") {
			t.Errorf("%s: got %s", name, got)
		}
		if err := k.Ready(t.Context(), only("schema: "+name), k.File); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: a run would start: %v", name, err)
		}
	}
	must(0, k.Ready(t.Context(), only("schema: s.json"), k.File))
}
