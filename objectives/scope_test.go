package objectives

import (
	"strings"
	"sync"
	"testing"
	"testing/fstest"
)

func TestMatches(t *testing.T) {
	for _, test := range []struct{ keys, matched, unmatched string }{
		{"", "app/a.go app/x/.b", "a.go apple/a.go app/.goals/o.yaml"},
		{"files: '*.go'", "app/a.go app/x/y/a.go", "a.go app/a.gox"},
		{"files: ./*.go", "app/a.go", "app/x/a.go"},
		{"files: x/*.go", "app/x/a.go", "app/y/x/a.go app/x/y/a.go"},
		{"files: x/", "app/x/a app/x/y/a", "app/xy/a"},
		{"files: '*.{go,py}'\nexclude: ['*_test.go', gen/**]", "app/a.py app/x/gen/a.go", "app/x/a_test.go app/gen/a.go"},
		{"files: '*.yaml'", "app/a.yaml", "app/.goals/o.yaml"},
		{"files: .goals/*.yaml", "app/.goals/o.yaml", "app/a.yaml"},
	} {
		o := mustParse(t, "app/.goals/o.yaml", "objective: x\n"+test.keys)
		for want, files := range map[bool]string{true: test.matched, false: test.unmatched} {
			for file := range strings.FieldsSeq(files) {
				if o.Matches(file) != want {
					t.Errorf("%q: Matches(%s) is %t", test.keys, file, !want)
				}
			}
		}
	}
}

func TestVariables(t *testing.T) {
	for _, test := range [][5]string{
		{".", "billing/price.go", "./billing/price.go", "./billing", "price"},
		{"billing", "billing/-a b.test.ts", "./-a b.test.ts", ".", "-a b.test"},
		{"", ".bashrc", "./.bashrc", ".", ".bashrc"},
	} {
		equal(t, Variables(test[0], test[1]), map[string]string{"GOAL_FILE": test[2], "GOAL_DIR": test[3], "GOAL_STEM": test[4]})
	}
}

func TestCommands(t *testing.T) {
	equal(t, mustParse(t, teamPath, everyKey).Commands(), []string{`gofmt -w "$GOAL_FILE"`, "go test", "go test", "true"})
}

func TestSharedMatchesExactlyItsFile(t *testing.T) {
	personal := mustParse(t, "", "objective: x\nlines: 1-2\ncriteria: [{id: tests, run: make}]")
	const file = "[id] {a,b}*.tsx"
	shared := personal.Shared("page", file)
	checkRoundTrips(t, shared)
	equal(t, []bool{shared.Matches(file), shared.Matches("x/" + file), shared.Matches("i a.tsx")}, []bool{true, false, false})
	equal(t, []string{shared.Criteria[1].ID, personal.Criteria[1].ID}, []string{"page/tests", "personal/tests"})
}

func TestContextFiles(t *testing.T) {
	fsys := fstest.MapFS{}
	for name := range strings.FieldsSeq("docs/b.md docs/a.md [app]/README.md [app]/x/README.md [app]/x/[id]_test.go [app]/x/i_test.go") {
		fsys[name] = &fstest.MapFile{}
	}
	for entry, want := range map[string]string{
		"../docs/*.md":                   "docs/a.md docs/b.md",
		"../docs":                        "docs/a.md docs/b.md",
		"README.md":                      "[app]/README.md",
		"'*.md'":                         "[app]/README.md [app]/x/README.md",
		"$GOAL_DIR/${GOAL_STEM}_test.go": "[app]/x/[id]_test.go",
		"$GOAL_STEM_test.*":              "[app]/x/[id]_test.go",
		"$GOAL_DIR/../../docs/a.md":      "docs/a.md",
		"$GOAL_DIR/../../../*":           "",
	} {
		o := mustParse(t, "[app]/.goals/o.yaml", "objective: x\ncontext: "+entry)
		equal(t, entry+": "+strings.Join(o.ContextFiles(fsys, "[app]/x/[id].go"), " "), entry+": "+want)
	}
}

func file(content string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(content)} }

func summary(objs []Objective, mistakes Mistakes) string {
	var parts []string
	for _, o := range objs {
		parts = append(parts, o.Path+"="+o.Statement)
	}
	for _, m := range mistakes {
		parts = append(parts, "!"+m.Path)
	}
	return strings.Join(parts, " ")
}

func TestCatalog(t *testing.T) {
	fsys := fstest.MapFS{
		".goals/b.yaml":            file("objective: far"),
		".goals/a.yml":             file("objective: go\nfiles: '*.go'"),
		".goals/README.md":         file("Not an objective."),
		".goals/.#a.yaml":          file("An editor's lock."),
		"app/.goals/b.yml":         file("objective: near\nfiles: '*.go'"),
		"broken/.goals/b.yaml":     file("objectiv: x"),
		"broken/.goals/c.yaml/x":   file(""),
		"broken/.goals/huge.yaml":  file("objective: x\n" + strings.Repeat("\n", 256<<10)),
		"twice/.goals/b.yaml":      file("objective: one"),
		"twice/.goals/b.yml":       file("objective: two"),
		"not-a-folder/.goals":      file(""),
		"broken/ok/.goals/b.yaml":  file("objective: mended"),
		"elsewhere/.goals/z.yaml":  file("wrong"),
		"elsewhere/.goals/zz.yaml": file("wrong"),
	}
	catalog := NewCatalog()
	var group sync.WaitGroup
	for name, want := range map[string]string{
		"x.go":             ".goals/a.yml=go .goals/b.yaml=far",
		"app/new/x.go":     ".goals/a.yml=go app/.goals/b.yml=near",
		"app/x.py":         "",
		"broken/x.py":      "!broken/.goals/b.yaml !broken/.goals/c.yaml !broken/.goals/huge.yaml",
		"broken/ok/x.py":   "broken/ok/.goals/b.yaml=mended !broken/.goals/c.yaml !broken/.goals/huge.yaml",
		"twice/x.py":       "twice/.goals/b.yaml=one !twice/.goals/b.yml",
		"not-a-folder/x.c": ".goals/b.yaml=far",
	} {
		group.Go(func() { equal(t, name+": "+summary(catalog.For(fsys, name)), name+": "+want) })
	}
	group.Wait()

	fsys[".goals/b.yaml"] = file("objective: new")
	equal(t, summary(catalog.InScope(fsys, ".")), ".goals/a.yml=go .goals/b.yaml=new")
}

func TestEditSurvivesEncoding(t *testing.T) {
	o, err := Parse("svc/.goals/o.yaml", []byte("objective: x\nedit: [docs, './*.go']\nallow: [tests, config]\n"))
	equal(t, err, nil)
	encoded, err := o.MarshalJSON()
	equal(t, err, nil)
	for _, data := range [][]byte{encoded, o.YAML()} {
		again, _ := Parse(o.Path, data)
		equal(t, again, o)
	}
	for file, want := range map[string]bool{"svc/a.go": true, "svc/a/docs/b/c.md": true, "svc/a/b.go": false, "docs/a.md": false, "a.go": false} {
		equal(t, o.Edits(file), want)
	}
	if _, err := Parse("", []byte("objective: x\nedit: ../a")); err == nil {
		t.Error("a glob may leave the root")
	}
}
