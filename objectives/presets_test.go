package objectives

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
)

func TestPresetsTakeTheirValuesAsData(t *testing.T) {
	const command, detail = `! grep -q 'a: b' "$GOAL_FILE" # c`, "undefined: x\nfix: rm y"
	files, _ := fs.Glob(presetFiles, "presets/*")
	equal(t, len(Presets()), len(files))
	for _, preset := range Presets() {
		o, err := preset.Objective(command, detail)
		if err != nil {
			t.Fatal(err)
		}
		checkRoundTrips(t, o)
		equal(t, slices.Compact(o.Commands()), []string{command})
		equal(t, o.Criteria[len(o.Criteria)-1].ID, "personal/tests")
		equal(t, strings.HasSuffix(o.Statement, detail), preset.ID == "diagnostic")
		equal(t, strings.HasSuffix(o.Description, detail), preset.ID != "diagnostic")
		_, err = preset.Objective("", detail)
		equal(t, err != nil, preset.NeedsCommand)
	}
}

func TestTestsPresetJudgesNothing(t *testing.T) {
	o, _ := Presets()[0].Objective("make test", "")
	equal(t, o.Criteria, []Criterion{{ID: "personal/tests", Kind: Run, Text: "make test", Timeout: defaultTimeout, Repeat: 1}})
}

func TestPresetErrors(t *testing.T) {
	_, err := Preset{ID: "diagnostic"}.Objective("", " ")
	equal(t, err.Error(), `the preset "diagnostic" needs the problem's message; give one`)
	_, err = Preset{ID: "nope"}.Objective("", "")
	equal(t, err.Error(), `there is no preset "nope"; choose one from the list`)
}
