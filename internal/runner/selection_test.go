package runner

import (
	"encoding/json"
	"strings"
	"testing"

	"goal-lsp/internal/config"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

func TestUpdateRefusesLinesPastTheEnd(t *testing.T) {
	const raw = "\ufeffone\r\n\r\nthree"
	r := New(config.Settings{Database: ":memory:", Cache: t.TempDir()})
	defer r.Close()
	file := workspace.File{Root: t.TempDir(), Path: "list.txt"}
	o, err := objectives.Parse("", []byte("objective: It is sorted."))
	if err == nil {
		err = r.Set(file, raw, o)
	}
	if err == nil {
		err = r.Update(file, raw, map[string]json.RawMessage{"lines": []byte(`"2-3"`)})
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, lines := range []string{`"3-4"`, `"8-9"`} {
		if err := r.Update(file, raw, map[string]json.RawMessage{"lines": []byte(lines)}); err == nil || !strings.Contains(err.Error(), "select within 1-3") {
			t.Errorf("lines %s gave %v", lines, err)
		}
	}
	status, err := r.Status(file, raw)
	if err != nil || status.Personal().Spec.Lines != (objectives.Lines{Start: 2, End: 3}) {
		t.Errorf("after the refusals: %+v, %v", status.Personal(), err)
	}
}
