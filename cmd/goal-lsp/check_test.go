package main

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// TestCheck runs scripts as [TestScripts] does. They also have $EXAMPLES and two commands: commit, which commits
// everything to a repository that it makes if need be, and sarif, which holds stdout to the SARIF schema.
func TestCheck(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	sarif, err := compiler.Compile("testdata/sarif/sarif-schema-2.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	all := maps.Clone(commands)
	all["commit"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Check(ts.Exec("sh", "-ec", "git init -qb main; git add .; git -c user.name=Test -c user.email=test@example.com commit -qm Change"))
	}
	all["sarif"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(ts.ReadFile("stdout")))
		ts.Check(err)
		ts.Check(sarif.Validate(log))
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/check", Cmds: all, RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		env.Setenv("EXAMPLES", examples)
		return setUp(env)
	}})
}
