package reply

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"goal-lsp/internal/text"
)

const (
	tax      = "package shop\n\nconst rate = 20\n\nfunc Tax(n int) int {\n\treturn n * rate\n}\n"
	taxFixed = "package shop\n\nconst rate = 20\n\nfunc Tax(n int) int {\n\treturn n * rate / 100\n}\n"
	taxBlock = "'''go\n" + taxFixed + "'''\n"
	deleted  = "(deleted)"
)

var (
	taxEdit  = editBlock("\treturn n * rate\n", "\treturn n * rate / 100\n")
	codeEdit = editBlock("\treturn 1\n", "\treturn 2\n")
)

func shop(file string) Files {
	texts := map[string]string{"src/a.go": code, "shop/tax.go": tax, "README.md": ticks(readme), "mon café/a b.txt": "a\n", "unshown.go": "x\n"}
	return Files{File: file, Shown: []string{"src/a.go", "shop/tax.go", "README.md"}, Read: func(file string) (string, bool) {
		clean, ok := texts[file]
		return clean, ok
	}}
}

type texts = map[string]string

func wantChange(t *testing.T, file, reply string, want texts) {
	t.Helper()
	proposal, err := Parse(ticks(reply), false, shop(file))
	got := texts{}
	for name, becomes := range proposal.Change {
		if got[name] = strings.ReplaceAll(becomes.Content, "`", "'"); becomes.Deleted {
			got[name] = deleted
		}
	}
	if err != nil || !maps.Equal(got, want) || proposal.Requests != nil {
		t.Errorf("with file %q:\n%s\ngot %q, %v; want %q", file, reply, got, err, want)
	}
}

func TestPathsAsModelsWriteThem(t *testing.T) {
	for _, form := range []string{
		"@", "**@**", "'@'", "**'@'**:", "### @", "## File: '@'", "File: @", "**File:** @", "**File: @**", "@:", "./@", "1. '@':", "- **@**",
		"@ (read-only):", "@ (excerpts):", "'@' (new file)", "Updated '@':", "--- @ ---", "### @\nThis mends it:\n", "\"@\"",
	} {
		for _, file := range []string{"", "src/a.go"} {
			for _, name := range []string{"shop/tax.go", "shop/__new__.go", "mon café/a b.txt", "mon café/été 2.go"} {
				wantChange(t, file, "Here.\n\n"+strings.Replace(form, "@", name, 1)+"\n'''\nb\n'''", texts{name: "b\n"})
			}
			wantChange(t, file, strings.Replace(form, "@", "shop/tax.go", 1)+"\n"+taxEdit, texts{"shop/tax.go": taxFixed})
		}
	}
	for _, opening := range []string{
		"'''go:shop/tax.go", "'''go shop/tax.go", "'''shop/tax.go", "'''go title=\"shop/tax.go\"", "'''go\n// shop/tax.go", "'''go\nshop/tax.go",
		"'''go\n// File: shop/tax.go\n", "shop\\tax.go\n'''go", "shop/tax.go\n'''go\nshop/tax.go",
	} {
		for _, body := range []string{taxFixed, taxEdit} {
			wantChange(t, "", opening+"\n"+body+"'''", texts{"shop/tax.go": taxFixed})
			wantChange(t, "src/a.go", opening+"\n"+body+"'''", texts{"shop/tax.go": taxFixed})
		}
	}
}

func TestChangesWithOrWithoutAFile(t *testing.T) {
	both, onlyTax, onlyCode := texts{"src/a.go": fixed, "shop/tax.go": taxFixed}, texts{"shop/tax.go": taxFixed}, texts{"src/a.go": fixed}
	for reply, want := range map[string]texts{
		"src/a.go\n" + fenced + "shop/tax.go\n" + taxBlock + "Run:\n'''sh\ngo test\n'''": both,
		"'''\nsrc/a.go\n" + codeEdit + "\nshop/tax.go\n" + taxEdit + "'''":               both,
		"src/a.go\n'''go\n" + codeEdit + "'''\nshop/tax.go\n'''go\n" + taxEdit + "'''":   both,
		fenced + "shop/tax.go\n" + taxEdit:                                               both,
		"shop/tax.go\n" + taxEdit + "And now a.go needs this:\n" + codeEdit:              both,
		"a.go\n" + codeEdit + "shop/tax.go\n" + taxEdit:                                  both,
		"a.go\n" + fenced + "shop/tax.go\n" + taxBlock:                                   both,
		"tax.go\n" + taxEdit:  onlyTax,
		"tax.go\n" + taxBlock: onlyTax,
		"src/a.go (read-only):\n'''go\n" + code + "'''\nshop/tax.go\n" + taxBlock:         onlyTax,
		"shop/tax.go\n'''go\n" + tax + "'''\nbecomes\n" + taxBlock:                        onlyTax,
		"The fault is not in 'shop/tax.go':\n" + fenced:                                   onlyCode,
		"- shop/tax.go\nis right, so:\n" + fenced:                                         onlyCode,
		"### 'Cart.total'\n" + fenced:                                                     onlyCode,
		"READ: shop/tax.go:x\n" + fenced:                                                  onlyCode,
		"shop/tax.go\n" + editBlock("const rate = 20\n", "const rate = 20\n") + taxEdit:   onlyTax,
		"DELETE: src/b.go\n**DELETE:** 'mon café/a b.txt'\nshop/tax.go\n" + taxEdit:       {"src/b.go": deleted, "mon café/a b.txt": deleted, "shop/tax.go": taxFixed},
		"DELETE: shop/tax.go\nshop/vat.go\n'''go\n" + tax + "'''":                         {"shop/tax.go": deleted, "shop/vat.go": tax},
		"'''\nDELETE: shop/tax.go\n'''":                                                   {"shop/tax.go": deleted},
		"DELETE: shop/tax.go\ntax.go\n" + taxBlock:                                        {"shop/tax.go": deleted, "tax.go": taxFixed},
		fenced + "shop/tax.go\n'''sh\ngo vet\n'''":                                        onlyCode,
		"new.py\n" + editBlock("", "a\n"):                                                 {"new.py": "a\n"},
		"p/__init__.py\n'''python\n'''":                                                   {"p/__init__.py": ""},
		"p/\\_\\_init\\_\\_.py\n'''\na\n'''":                                              {"p/__init__.py": "a\n"},
		"p\\_private.py\n'''\na\n'''\nMakefile\n'''\nb\n'''":                              {"p_private.py": "a\n", "Makefile": "b\n"},
		"a/../../x.go\n" + fenced + "/etc/x\n'''\na\n'''":                                 {"../x.go": fixed, "/etc/x": "a\n"},
		"n.txt\n'''\nDELETE: shop/tax.go\nREAD: x\n'''":                                   {"n.txt": "DELETE: shop/tax.go\nREAD: x\n"},
		"README.md\n'''md\n" + readme + "More.\n'''\nshop/tax.go\n" + taxBlock:            {"README.md": readme + "More.\n", "shop/tax.go": taxFixed},
		"README.md\n''''\n" + readme + "x.go\n'''\na\n'''\n''''\nshop/tax.go\n" + taxEdit: {"README.md": readme + "x.go\n'''\na\n'''\n", "shop/tax.go": taxFixed},
	} {
		wantChange(t, "", reply, want)
		wantChange(t, "src/a.go", reply, want)
	}
}

func TestBareBlocksFindTheirFile(t *testing.T) {
	for _, reply := range []string{taxBlock, taxEdit, "'''go\n" + taxEdit + "'''", "Unlike src/a.go, this is wrong:\n" + taxBlock + "'''\nok\n'''"} {
		wantChange(t, "", reply, texts{"shop/tax.go": taxFixed})
	}
	wantChange(t, "", taxEdit+codeEdit, texts{"src/a.go": fixed, "shop/tax.go": taxFixed})
	wantChange(t, "", taxEdit+editBlock("\treturn n * rate / 100\n", "\treturn 0\n"), texts{"shop/tax.go": strings.Replace(tax, "n * rate", "0", 1)})
	wantChange(t, "", "'''\n"+readme+"More.\n'''", texts{"README.md": readme + "More.\n"})
	wantChange(t, "src/a.go", taxBlock, texts{"src/a.go": taxFixed})
}

func TestUnclearRepliesAreRefused(t *testing.T) {
	for reply, says := range map[string]string{
		"I would change the rate.":              "changes no file",
		"'''go\nreturn n * rate / 100\n'''":     "names no file",
		editBlock("nope\n", ""):                 "matches none",
		editBlock("}\n", "};\n"):                "src/a.go or shop/tax.go",
		".env\n" + editBlock("a\n", "b\n"):      ".env: there is no such file",
		"shop/tax.go\n" + codeEdit:              "shop/tax.go: block 1",
		"shop/tax.go\n'''go\n" + taxFixed:       "never closed",
		"shop/tax.go\n'''go\n'''":               "empty",
		"shop/tax.go\n" + taxBlock + taxEdit:    "one or the other",
		"DELETE: shop/tax.go\n" + taxBlock:      "both changes and deletes",
		"DELETE: the old code":                  "names no file",
		"DELETE:":                               "names no file",
		taxEdit + replaceMarker:                 "is due",
		searchMarker + "\n}\n=======\n":         "ends before",
		"READ:":                                 "write READ: path",
		"READ: a.go:90-40":                      "write READ: path",
		"READ: a.go:0":                          "write READ: path",
		"READ: a.go:x-y":                        "write READ: path",
		"FIND: func Round(":                     "missing closing )",
		"FIND:":                                 "nothing to look for",
		"x.go\n" + fenced + "x.go\n" + taxBlock: "x.go: the reply has two texts",
		"shop/tax.go (excerpts):\n'''go\n[lines 1-4 are not shown: rate at 3]\nfunc Tax() {}\n'''": "marks a gap",
		"README.md\n'''md\n# Tool\n'''\nx.go\n'''\nEnd\n'''":                                       "unclear whether x.go",
	} {
		got, err := Parse(ticks(reply), false, shop(""))
		if e, ok := errors.AsType[*Error](err); !ok || !strings.Contains(e.Reason, says) {
			t.Errorf("%s\ngot %+v, %v; want %q", reply, got, err, says)
		}
	}
}

func TestRequests(t *testing.T) {
	for reply, want := range map[string][]Request{
		"READ: b/tax.go     READ: b/tax.go:40-90     FIND: func Round\\(": {{Read: "b/tax.go"}, {Read: "b/tax.go", First: 40, Last: 90}, {Find: `func Round\(`}},
		"I need more.\n- **READ:** './mon café/a b.txt'\n'FIND: a|b*'":    {{Read: "mon café/a b.txt"}, {Find: "a|b*"}},
		"'''text\nREAD: ../x:7\nREAD: ../x:7\n'''":                        {{Read: "../x", First: 7, Last: 7}},
		"This calls it:\n'''go\nRound(n)\n'''\nFIND: 'Round'":             {{Find: "Round"}},
		"src/a.go\n'''go\n" + code + "'''\nREAD: 'x.go' (lines 4-9)":      {{Read: "x.go", First: 4, Last: 9}},
	} {
		for _, file := range []string{"", "src/a.go"} {
			if got, err := Parse(ticks(reply), false, shop(file)); err != nil || !slices.Equal(got.Requests, want) || got.Change != nil {
				t.Errorf("%s\ngot %+v, %v", reply, got, err)
			}
		}
	}
}

func TestAReplyOfCopiesIsReadAsThoseFiles(t *testing.T) {
	got, err := Parse(ticks("shop/tax.go\n'''go\n"+tax+"'''"), false, shop(""))
	if err != nil || len(got.Change) != 1 || got.Change["shop/tax.go"].Content != tax {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEditedMarksOnlyEdits(t *testing.T) {
	got, err := Parse(ticks("src/a.go\n"+fenced+"shop/tax.go\n"+taxEdit), false, shop(""))
	if err != nil || got.Edited["src/a.go"] || !got.Edited["shop/tax.go"] {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range accepted {
		f.Add(ticks("shop/tax.go\n"+c.reply+"\nDELETE: x.go\nREAD: a:1-2"), true)
		f.Add(ticks(c.reply), false)
	}
	f.Fuzz(func(t *testing.T, reply string, withFile bool) {
		files := shop("")
		if withFile {
			files = shop("README.md")
		}
		got, err := Parse(reply, false, files)
		if _, refused := errors.AsType[*Error](err); refused == (len(got.Change)+len(got.Requests)+len(got.Blocked) > 0) {
			t.Fatalf("got %+v, %#v", got, err)
		}
		for name, becomes := range got.Change {
			if name == "" || becomes.Content != text.Clean(becomes.Content) {
				t.Fatalf("%q becomes %q", name, becomes.Content)
			}
		}
	})
}
