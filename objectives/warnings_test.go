package objectives_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"goal-lsp/objectives"
)

func TestAPatternThatCannotMeanWhatWasTypedOpensWithAWarning(t *testing.T) {
	for typed, cause := range map[string]string{
		`"\bTODO\b"`: `\b is a backspace`, `"\frac"`: `\f is the invisible character U+000C`, `"a\_b"`: `\_ is the invisible`,
		"|\n      TODO": "final newline", ">\n      TODO": "final newline", `“TODO”`: "curly quotes", `‘\bTODO’`: "curly quotes",
		`r"TODO"`: "drop the r", `/todo/i`: "(?i)", `'\\bTODO\\b'`: "one backslash",

		`'\bTODO\b'`: "", `"\\bTODO\\b"`: "", `"\t|\r\n"`: "", `"\x1b\\["`: "", `"\u00a0"`: "", "|-\n      TODO": "",
		`“|”`: "", `'“TODO”'`: "", `/assets/img`: "", `'\\begin'`: "",
	} {
		data := []byte("criteria:\n  - forbid: " + typed + "\n")
		if _, err := objectives.Parse(".goals/t.yaml", data); err != nil {
			t.Errorf("%s no longer opens: %v", typed, err)
		}
		got := objectives.Warnings(".goals/t.yaml", data).Error()
		if (got == "") != (cause == "") || !strings.Contains(got, cause) || got != "" && !strings.HasPrefix(got, ".goals/t.yaml:2:13: ") {
			t.Errorf("%s: got %q, want %q", typed, got, cause)
		}
	}
}

func TestOnlyFilesThatLookLikeObjectivesAreNamedAsPassedOver(t *testing.T) {
	const goal = "files: '*.py'\ncriteria: [{forbid: TODO}]\n"
	fsys := fstest.MapFS{}
	for name, content := range map[string]string{
		"t.json": `{"criteria": ["Clear"]}`, "t.YAML": goal, "python/t.yaml": goal, "t.yaml.txt": goal, "t.toml": "[[criteria]]\n",

		"g.yaml": "criteria: [{run: lint .goals/rules/lint.yaml}]\n", "rules/lint.yaml": goal, "README.md": goal, ".g.yaml.swp": goal,
		"g.yaml~": goal, "g.yaml.disabled": goal, "schema.json": `{"properties": {"criteria": {}}}`, "check.sh": "exit 0\n",
	} {
		fsys[".goals/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	var named []string
	for _, warning := range objectives.NewCatalog().Warnings(fsys, "src/deep") {
		if named = append(named, strings.TrimPrefix(warning.Path, ".goals/")); !strings.HasSuffix(warning.Message, " .goals/t.yaml") {
			t.Errorf("no cure in %v", warning)
		}
	}
	if got, want := strings.Join(named, " "), "python/t.yaml t.YAML t.json t.toml t.yaml.txt"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFileThatIsNotUTF8SaysSo(t *testing.T) {
	utf16 := strings.Join(strings.Split("objective: Clear\n", ""), "\x00") + "\x00"
	for data, want := range map[string]string{"objective: Clear\n# r\xe8gle\n": ":2:1: this file is not UTF-8", utf16: ":1:1: this file is not UTF-8"} {
		if _, err := objectives.Parse(".goals/t.yaml", []byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
	if _, err := objectives.Parse(".goals/t.yaml", []byte("\xff\xfe"+utf16)); err != nil {
		t.Errorf("UTF-16 with a byte order mark no longer opens: %v", err)
	}
}
