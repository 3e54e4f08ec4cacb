package lsp_test

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"testing"

	"goal-lsp/internal/editortest"
)

func TestTheReferenceHasEveryCommandAndStatusField(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/protocol.md")
	must(t, err)
	var documented []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(goal\\.\\w+)` \\|").FindAllSubmatch(page, -1) {
		documented = append(documented, string(row[1]))
	}
	slices.Sort(documented)

	e := newProject(t).connect(editortest.Options{})
	answer, err := e.Initialize()
	must(t, err)
	var server struct {
		Capabilities struct{ ExecuteCommandProvider struct{ Commands []string } }
	}
	must(t, json.Unmarshal(answer, &server))
	equal(t, "the documented commands", documented, server.Capabilities.ExecuteCommandProvider.Commands)

	for field := range ask[fields](e.open("calc.sh"), "goal.status", nil) {
		contains(t, string(page), "`"+field+"`")
	}
}
