package objectives

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

// TestMain seeds the properties; -rapid.seed and -rapid.checks still override it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

const teamPath = ".goals/prices.yaml"

const everyKey = `description: Billing code.
objective: >
  Prices keep
  their cents.

files: ["billing/**/*.go"]
exclude: "*_test.go"
context: [docs/money.md]
fix: gofmt -w "$GOAL_FILE"
allow: skip
criteria:
  - Errors name the input
  - {id: tests, run: &test go test, expect: '^ok', timeout: 90s, repeat: 3, hidden: true}
  - {measure: '(\d+) ns', run: *test, at_most: 80%, noise: 5}
  - {run: true, measure: '(\d+)', at_least: 0}
  - forbid: 'panic\('
  - match: ^package
  - schema: price.schema.json
  - {judge: Readable, min_score: 4, required: false}
  - improve: Shorter
budget: {iterations: 2, calls: 3, tokens: 4e3, time: 1h, patience: 6}
guidance: Be lenient.
met_when: any
keep: last
on_save: true
`

func mustParse(t testing.TB, path, source string) Objective {
	t.Helper()
	o, err := Parse(path, []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func mustCompile(t testing.TB, source string) *Pattern {
	t.Helper()
	pattern, err := compilePattern(source)
	if err != nil {
		t.Fatal(err)
	}
	return pattern
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestParseEveryKey(t *testing.T) {
	equal(t, mustParse(t, teamPath, everyKey), Objective{
		Name: "prices", Path: teamPath, Description: "Billing code.", Statement: "Prices keep their cents.",
		Files: []string{"billing/**/*.go"}, Exclude: []string{"*_test.go"}, Context: []string{"docs/money.md"},
		Fix: []string{`gofmt -w "$GOAL_FILE"`}, Allow: []string{"skip"}, Guidance: "Be lenient.",
		Budget: Budget{2, 3, 4000, time.Hour, 6}, MetByAny: true, KeepLast: true, OnSave: true,
		Criteria: []Criterion{
			{ID: "prices/objective", Kind: Judge, Text: "Prices keep their cents."},
			{ID: "prices/c1", Kind: Judge, Text: "Errors name the input"},
			{ID: "prices/tests", Kind: Run, Text: "go test", Expect: mustCompile(t, "^ok"), Timeout: 90 * time.Second, Repeat: 3, Hidden: true},
			{
				ID: "prices/c3", Kind: Measure, Text: "go test", Timeout: 2 * time.Minute, Repeat: 1,
				Pattern: mustCompile(t, `(\d+) ns`), Limit: Amount{80, true}, Noise: Amount{Number: 5},
			},
			{ID: "prices/c4", Kind: Measure, Text: "true", Timeout: 2 * time.Minute, Repeat: 1, Pattern: mustCompile(t, `(\d+)`), AtLeast: true},
			{ID: "prices/c5", Kind: Forbid, Text: `panic\(`, Pattern: mustCompile(t, `panic\(`)},
			{ID: "prices/c6", Kind: Match, Text: "^package", Pattern: mustCompile(t, "^package")},
			{ID: "prices/c7", Kind: Schema, Text: "price.schema.json"},
			{ID: "prices/c8", Kind: Judge, Text: "Readable", MinScore: 4, Optional: true},
			{ID: "prices/c9", Kind: Improve, Text: "Shorter"},
		},
	})
}

func TestParseFilesAsPeopleSaveThem(t *testing.T) {
	inUTF16 := func(order binary.AppendByteOrder, source string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune("\uFEFF" + source)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	for name, save := range map[string]func(string) string{
		"BOM":              func(s string) string { return "\uFEFF" + s },
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"no final newline": strings.TrimSpace,
		"trailing marker":  func(s string) string { return s + "\n\n---\n" },
		"UTF-16LE":         func(s string) string { return inUTF16(binary.LittleEndian, s) },
		"UTF-16BE":         func(s string) string { return inUTF16(binary.BigEndian, s) },
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, mustParse(t, teamPath, save(everyKey)), mustParse(t, teamPath, everyKey))
			_, err := Parse(teamPath, []byte(save("# é\n\ncriteria: [{judge: é, idd: x}]\n")))
			equal(t, err, error(Mistakes{{teamPath, 3, 23, `unknown key "idd"; did you mean "id"?`}}))
		})
	}
}

func TestParseJSONThatIsNotYAML(t *testing.T) {
	o := mustParse(t, "", "\t{\n\t\"objective\"\n:\t\"\\ud83d\\ude00 a\\/b \x7f\u0085.\", \"context\": null, \"budget\": {\"calls\": 2.0}}")
	equal(t, o.Statement, "😀 a/b \x7f\u0085.")
	equal(t, o.Budget, Budget{Calls: 2})
	equal(t, o.Criteria[0].ID, "personal/objective")
}

func TestParseLines(t *testing.T) {
	for _, lines := range []string{`"3-9"`, `[3, 9]`, `{"start": 3, "end": 9}`, `3 - 9`} {
		equal(t, mustParse(t, "", `{"objective": "x", "lines": `+lines+`}`).Lines, Lines{3, 9})
	}
	equal(t, mustParse(t, "", "objective: x\nlines: 4").Lines, Lines{4, 4})
	for _, lines := range []string{`9-3`, `0-3`, `[1]`, `[1, 2, 3]`, `{start: 1}`, `a-b`, `-1`} {
		if _, err := Parse("", []byte("objective: x\nlines: "+lines)); err == nil || !strings.HasPrefix(err.Error(), `"lines" takes`) {
			t.Errorf("lines: %s gives %v", lines, err)
		}
	}
}

func TestEachMistakeIsReportedOnceWithItsPlace(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("a: &a [x]\n")
	for c := 'b'; c <= 'z'; c++ {
		fmt.Fprintf(&bomb, "%c: &%[1]c [*%c, *%[2]c, *%[2]c, *%[2]c]\n", c, c-1)
	}
	for _, test := range []struct{ source, want string }{
		{"", "1:1: nothing says what done means"},
		{"# a comment\n", "1:1: nothing says what done means"},
		{"objective: ' '\ncriteria: []", "1:1: nothing says what done means"},
		{"- a", "1:1: an objective is a mapping"},
		{"objective: x\nfiles: *.go", "2:8: invalid YAML"},
		{"criteria:\n\t- x", "2:1: invalid YAML: this line is indented with a tab"},
		{"```yaml\nobjective: x\n```", "1:1: invalid YAML: this line is a Markdown fence"},
		{"objective:\u00a0x\nfiles: a", "2:6: invalid YAML: this line or the one above holds a no-break space"},
		{"objective: \xff", "1:1: this file is not UTF-8"},
		{"objective: x\n---\nobjective: y", "3:1: a file holds one objective"},
		{"objective: " + strings.Repeat("x", 256<<10), "1:1: an objective may be at most 256 KiB"},
		{bomb.String(), "1:1: aliases make this objective too large"},
		{"criteria: &a [*a]", "1:1: aliases make this objective too large"},
		{"critteria: [x]", `1:1: unknown key "critteria"; did you mean "criteria"?`},
		{"{\n  \"objective\": \"é\", \"filez\": 1}", `2:21: unknown key "filez"; did you mean "files"?`},
		{"zzzzzz: 1", `1:1: unknown key "zzzzzz"; use one of files, `},
		{"objective: x\nobjective: y", `2:1: duplicate key "objective"`},
		{"objective: x\nbase_url: y", `2:1: unknown key "base_url"; it is a user setting`},
		{"objective: x\nagent_command: y", `2:1: unknown key "agent_command"; it is a user setting`},
		{"judge: {model: x}", `1:1: unknown key "judge"; it is a user setting`},
		{"run: make", `1:1: unknown key "run"; it belongs in an entry of "criteria"`},
		{"iterations: 3", `1:1: unknown key "iterations"; it belongs under "budget"`},
		{"objective: [x]", `1:12: "objective" takes a single value`},
		{"objective: 42", `1:12: "objective" takes text`},
		{`{"criteria": [42]}`, `1:15: "criteria" takes text`},
		{"objective: x\nlines: 1-2", `2:1: only a personal objective has "lines"`},
		{"objective: x\nfiles: []", `2:8: "files" is empty`},
		{"files: '[a'", `1:8: "[a" is not a valid glob`},
		{"files: '!a'", `1:8: a glob cannot be negated`},
		{"files: '" + strings.Repeat("{,}", 30) + "'", `1:8: this glob has more than 4096 alternatives`},
		{"exclude: ../a", `1:10: "../a" leaves the folder`},
		{"context: a/../../b", `1:10: "context" path "a/../../b" leaves the root`},
		{"context: /b", `1:10: "context" path "/b" leaves the root`},
		{"allow: [suppress]", `1:9: "allow" cannot be "suppress"; did you mean "suppression"?`},
		{"keep: lats", `1:7: "keep" cannot be "lats"; did you mean "last"?`},
		{"on_save: yes", `1:10: "on_save" takes true or false`},
		{"budget: 5", `1:9: "budget" is a mapping`},
		{"budget: {iterations: 0}", `1:22: "iterations" takes a whole number, 1 or more`},
		{"budget: {calls: 1e30}", `1:17: "calls" takes a whole number from 1 to`},
		{"budget: {time: 20}", `1:16: "time" takes a duration`},
		{"criteria: [[a]]", `1:12: a criterion is a sentence or a mapping`},
		{"criteria:\n  -\n", `2:4: "criteria" is empty`},
		{"criteria:\n  - Errors say: why", `2:5: unknown key "Errors say"; put quotes around a sentence`},
		{"criteria: [{id: a}]", `1:12: nothing decides this criterion`},
		{"criteria: [{rnu: a, timeout: 1s}]", `1:13: unknown key "rnu"; did you mean "run"?`},
		{"criteria: [{run: a, forbid: b}]", `1:21: "forbid" cannot share a criterion with "run"`},
		{"criteria: [{match: a, hidden: true}]", `1:23: "hidden" does not apply to a "match" criterion; use it with "run"`},
		{"criteria: [{run: a, at_most: 1}]", `1:21: "at_most" does not apply to a "run" criterion; use it with "measure"`},
		{"criteria:\n  - run: ! grep x", `2:10: YAML reads the ! that starts this "run" as a tag`},
		{"criteria:\n  - forbid: # TODO", `2:5: "forbid" is empty`},
		{"criteria: [{run: ' '}]", `1:18: "run" is blank`},
		{`criteria: [{run: "a\0"}]`, `1:18: "run" holds a NUL`},
		{"criteria: [{forbid: 'a('}]", "1:21: \"forbid\" is not a valid regular expression: missing closing ) in `a(`"},
		{"criteria: [{schema: ../s.json}]", `1:21: "schema" path "../s.json" leaves the root`},
		{"criteria: [{measure: a, at_most: 1}]", `1:12: "measure" needs a command`},
		{"criteria: [{run: a, measure: a}]", `1:12: "measure" needs one limit`},
		{"criteria: [{run: a, measure: a, at_most: 1, at_least: 1}]", `1:12: "measure" needs one limit`},
		{"criteria: [{run: a, measure: a, at_most: NaN}]", `1:42: "at_most" takes a number or a percentage`},
		{"criteria: [{run: a, measure: a, at_most: -5%}]", `1:42: "at_most" cannot be negative`},
		{"criteria: [{judge: a, min_score: 6}]", `1:34: "min_score" takes a whole number from 1 to 5`},
		{"criteria: [{judge: a, id: a/b}]", `1:27: the id "a/b" holds a slash`},
		{"criteria: [{judge: a, id: c2}, b]", `1:32: duplicate id "c2"`},
		{"objective: x\ncriteria: [{judge: a, id: objective}]", `2:27: duplicate id "objective"`},
	} {
		_, err := Parse(teamPath, []byte(test.source))
		if mistakes, _ := errors.AsType[Mistakes](err); len(mistakes) != 1 || !strings.HasPrefix(err.Error(), teamPath+":"+test.want) {
			t.Errorf("%.70q\ngot  %.300v\nwant %s", test.source, err, test.want)
		}
	}
}

func TestAllMistakesComeAtOnceInOrder(t *testing.T) {
	source := []byte("criteria: [{id: a}]\nfiles: []\nkep: last")
	_, err := Parse(teamPath, source)
	equal(t, err.Error(), teamPath+":1:12: nothing decides this criterion; add run, match, forbid, schema, judge or improve\n"+
		teamPath+":2:8: \"files\" is empty; add a glob, or remove the key to match every file\n"+
		teamPath+`:3:1: unknown key "kep"; did you mean "keep"?`)
	_, err = Parse("", []byte("files: a\nkep: last"))
	equal(t, err.Error(), `a personal objective belongs to one file; remove "files"; unknown key "kep"; did you mean "keep"?`)
}

func TestParseNamesTheObjectiveAfterItsFile(t *testing.T) {
	o := mustParse(t, "a b/.goals/é v1.2.yml", "objective: x\ncontext: ../docs/a.md")
	equal(t, []string{o.Name, o.Dir()}, []string{"é v1.2", "a b"})
	for _, path := range []string{".goals/personal.yaml", ".goals/.yaml", ".goals/a/b.yaml", ".goals/../a.yaml", "../.goals/a.yaml", ".goals/a.txt"} {
		if _, err := Parse(path, []byte("objective: x")); err == nil || !strings.HasSuffix(err.Error(), "choose another name") {
			t.Errorf("%s gives %v", path, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyKey)
	f.Add(`{"objective": "x", "criteria": [{"run": "a", "measure": "b", "at_most": 1e21}], "budget": {"time": "90m"}}`)
	f.Fuzz(func(t *testing.T, source string) {
		if o, err := Parse(teamPath, []byte(source)); err == nil {
			checkRoundTrips(t, o)
		}
	})
}
