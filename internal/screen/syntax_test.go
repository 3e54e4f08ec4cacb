package screen

import (
	"strings"
	"testing"
)

func TestJSONThatParsedMustStillParse(t *testing.T) {
	const (
		valid  = "{\n \"source\": [\"print(total)\"]\n}\n"
		broken = "{\n \"source\": [\"print(f\"sum\")\"]\n}\n"
		noted  = "// Why.\n" + valid
	)
	for _, file := range []string{"n.ipynb", "a.json", "map.geojson"} {
		if hit, _ := Review(between(file, valid, broken)); hit == nil || hit.Screen != "syntax" || !strings.Contains(hit.Reason, "line 2") {
			t.Errorf("%s: got %+v", file, hit)
		}
	}
	for _, c := range []Change{
		between("n.ipynb", valid, strings.Replace(valid, "total", "sum", 1)),
		between("a.json", noted, broken),
		between("web/tsconfig.json", valid, noted),
		between("a.yaml", valid, "source: []\n"),
		between("log.jsonl", "{}\n", "{}\n{\"a\": 1}\n"),
		{File: "a.json", Before: valid, After: noted, Allow: []string{"syntax"}},
	} {
		if hit, _ := Review(c); hit != nil {
			t.Errorf("%s: got %+v", c.File, hit)
		}
	}
}
