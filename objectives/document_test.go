package objectives

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"
)

func checkRoundTrips(t rapid.TB, o Objective) {
	t.Helper()
	asJSON, err := json.Marshal(o)
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{asJSON, o.YAML()} {
		if again, err := Parse(o.Path, data); err != nil || !reflect.DeepEqual(again, o) {
			t.Fatalf("%q\ngives %+v, %v\nwant  %+v", data, again, err, o)
		}
	}
}

func TestAnyTextSurvivesARoundTrip(t *testing.T) {
	pieces := []string{
		"a", " ", "\t", "\n", "\r", ": ", "- ", "#", "!", "*", "&", "'", `"`, `\\`, "|", ">", "%", "null", "true", "1", "~",
		"<<", "---", ",", "😀", "é", "\u0085", "\u2028", "\uFEFF", "\x1b",
	}
	texts := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5), func(p []string) string { return strings.Join(p, "") })
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		for _, keys := range []map[string]any{
			{"objective": text, "criteria": text, "fix": text},
			{"criteria": map[string]string{"forbid": text}},
			{"criteria": map[string]string{"run": "a", "id": text}},
			{"objective": "a", "context": text, "lines": "2-3"},
		} {
			data, _ := json.Marshal(keys)
			if o, err := Parse("", data); err == nil {
				checkRoundTrips(t, o)
			}
		}
	})
}

func TestYAMLIsTidy(t *testing.T) {
	const tidy = `objective: Prices keep their cents.
files: ['*.go']
criteria:
  - Errors name the input
  - id: tests
    run: go test "$GOAL_DIR"
    timeout: 10m
budget: {iterations: 3, time: 1h30m}
`
	equal(t, string(mustParse(t, teamPath, tidy).YAML()), tidy)
}

func TestJSONOmitsDefaults(t *testing.T) {
	var o Objective
	if err := json.Unmarshal([]byte(`{"criteria":{"id":"c1","run":"make","timeout":"2m","required":true},"keep":"best","lines":"1-2"}`), &o); err != nil {
		t.Fatal(err)
	}
	data, _ := json.Marshal(o)
	equal(t, string(data), `{"lines":{"start":1,"end":2},"criteria":[{"run":"make"}]}`)
}

func TestBudgetArithmetic(t *testing.T) {
	equal(t, Budget{}.Resolved(), Budget{5, 40, 400_000, 20 * time.Minute, 4})
	equal(t, Budget{Iterations: 10, Calls: 7}.Resolved(), Budget{10, 7, 800_000, 40 * time.Minute, 4})
	equal(t, Budget{Iterations: 1 << 30}.Resolved().Time > 0, true)
	a, b := Budget{Iterations: 9, Calls: 2, Tokens: 5}, Budget{Iterations: 3, Calls: 4, Time: time.Second}
	equal(t, a.Or(b), Budget{9, 2, 5, time.Second, 0})
	equal(t, a.Min(b), Budget{3, 2, 5, time.Second, 0})
}

func TestBudgetInSettings(t *testing.T) {
	var fromYAML, fromJSON struct{ Budget Budget }
	if err := yaml.Load([]byte("budget: {calls: 3, time: 20m}"), &fromYAML); err != nil {
		t.Fatal(err)
	}
	data, _ := json.Marshal(fromYAML)
	equal(t, string(data), `{"Budget":{"calls":3,"time":"20m"}}`)
	equal(t, json.Unmarshal(data, &fromJSON), nil)
	equal(t, fromJSON.Budget, Budget{Calls: 3, Time: 20 * time.Minute})
	equal(t, json.Unmarshal([]byte(`{"Budget":{"call":3}}`), &fromJSON).Error(), `unknown key "call"; did you mean "calls"?`)
}
