package workspace

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"goal-lsp/objectives"
)

// Starter proposes .goals/tests.yaml for a Go, Rust, Node or Python project: its own tests must pass.
func Starter(root string) (objectives.Objective, error) {
	p := project{canonical(root), "."}
	check := map[string]string{"id": "tests"}
	var files, exclude []string
	switch {
	case p.has("go.mod", "go.work"):
		check["run"], files, exclude = goTest, []string{"*.go"}, []string{"*_test.go", "vendor/**", "**/testdata/**"}
	case p.has("Cargo.toml"):
		check["run"], files = cargoTest, []string{"**/src/**/*.rs"}
	case p.hasTestScript():
		check["run"], files = p.packageManagerTest(), []string{"*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"}
		exclude = []string{"*.{test,spec,config}.*", "*.d.ts", "**/{__tests__,test,tests,dist,node_modules}/**"}
	case p.has(pythonMarkers...) || p.has(pythonManifests...) || p.entry(".", "*.py") != "" || p.entry("tests", "*.py") != "":
		check["run"], files = cmp.Or(p.pythonCommand(""), "python3 -m unittest discover"), []string{"*.py"}
		exclude = []string{"test_*.py", "*_test.py", "conftest.py", "setup.py", "**/{test,tests}/**"}
		if strings.Contains(check["run"], "unittest") {
			check["expect"] = `^Ran [1-9]` // Before Python 3.12, unittest passes when it finds no tests.
		}
	default:
		return objectives.Objective{}, fmt.Errorf(
			"%s holds no Go, Rust or Python project and no Node test script; write .goals/tests.yaml with your test command under criteria", root)
	}
	data, err := json.Marshal(map[string]any{
		"description": "The project's own tests pass.", "files": files, "exclude": exclude, "criteria": check,
	})
	if err != nil {
		return objectives.Objective{}, err
	}
	return objectives.Parse(".goals/tests.yaml", data)
}
