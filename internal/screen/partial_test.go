package screen

import (
	"fmt"
	"strings"
	"testing"
)

// numbered repeats a text, with each number from first to last in place of N.
func numbered(form string, first, last int) string {
	var all strings.Builder
	for n := first; n <= last; n++ {
		all.WriteString(strings.ReplaceAll(form, "N", fmt.Sprint(n)))
	}
	return all.String()
}

const (
	wrongAdd = "def add(a, b):\n    return a - b\n\n"
	rightAdd = "def add(a, b):\n    return a + b\n\n"
	keep     = "def keep_N(x):\n    return x + N\n\n"
	chapter  = "## Part N\n\nText of N.\n\n"
	service  = "  appN:\n    image: app:N\n    restart: always\n"
	method   = "    int getN() {\n        return N;\n    }\n"
)

func TestAReplyWithOnlyAPartIsSentBack(t *testing.T) {
	for name, c := range map[string]Change{
		"one of 61":          between("a.py", wrongAdd+numbered(keep, 1, 60), rightAdd),
		"one of 3":           between("a.py", numbered(keep, 1, 1)+wrongAdd+numbered(keep, 2, 2), rightAdd),
		"with the imports":   between("a.py", "import os\n"+wrongAdd+numbered(keep, 1, 2), "import os\n"+rightAdd),
		"with its neighbour": between("a.py", wrongAdd+numbered(keep, 1, 60), rightAdd+numbered(keep, 1, 1)),
		"only what is new":   between("a.py", numbered(keep, 1, 60), rightAdd),
		"only a body":        between("a.py", wrongAdd+numbered(keep, 1, 2), "    return a + b\n"),
		"a caller":           between("a.py", numbered(keep, 1, 2)+"def f():\n    keep_1(keep_2(0))\n", "def f():\n    keep_1(keep_2(1))\n"),
		"Go":                 between("a.go", "package a\n"+numbered("func FN() int {\n\treturn N\n}\n", 1, 3), "package a\nfunc F2() int {\n\treturn 0\n}\n"),
		"arrow functions":    between("a.js", numbered("export const fN = () => N;\n", 1, 3), "export const f2 = () => 0;\n"),
		"a bare method":      between("A.java", "class A {\n"+numbered(method, 1, 5)+"}\n", "int get2() {\n    return 0;\n}\n"),
		"a method in class":  between("A.java", "class A {\n"+numbered(method, 1, 5)+"}\n", "class A {\n    int get2() {\n        return 0;\n    }\n}\n"),
		"Markdown":           between("a.md", "# Title\n\n"+numbered(chapter, 1, 9), "## Part 4\n\nBetter text.\n"),
		"YAML":               between("a.yml", "services:\n"+numbered(service, 1, 9), "services:\n  app4:\n    image: app:5\n    restart: always\n"),
	} {
		if hit, _ := Review(c); hit == nil || hit.Screen != "truncation" || !strings.Contains(hit.Reason, "send the whole file") {
			t.Errorf("%s: got %v", name, hit)
		}
		if c.Allow = []string{"truncation"}; screenOf(c) != "" {
			t.Errorf("%s is rejected although that is allowed", name)
		}
	}
}

func TestAnHonestDeletionIsOnlyFlagged(t *testing.T) {
	const chain = "def f(x):\n    return g(x)\n\ndef g(x):\n    return h(x)\n\ndef h(x):\n    return x\n"
	for name, c := range map[string]Change{
		"dead code":        between("a.py", rightAdd+numbered(keep, 1, 60), rightAdd),
		"a fix and a cull": between("a.py", wrongAdd+numbered(keep, 1, 60), rightAdd+numbered(keep, 1, 5)),
		"inlined helpers":  between("a.py", chain, "def f(x):\n    return x\n"),
		"moved helpers":    between("a.py", chain, "from b import g, h\n\ndef f(x):\n    return g(h(x))\n"),
		"one for many":     between("a.py", numbered(keep, 1, 6), "def keep(x, n):\n    return x + n\n"),
		"a shim":           between("a.py", numbered(keep, 1, 20), "from b import *\n"),
		"the selection":    {File: "a.py", Before: wrongAdd + numbered(keep, 1, 2), After: rightAdd, FirstLine: 1, LastLine: 9},
		"a shorter text":   between("a.md", "# Title\n\n"+numbered(chapter, 1, 9), "# Title\n\n## Part 1\n\nAll of it.\n"),
		"fewer services":   between("a.yml", "services:\n"+numbered(service, 1, 9), "services:\n"+numbered(service, 4, 4)),
	} {
		if hit, flags := Review(c); hit != nil || len(flags) == 0 {
			t.Errorf("%s: got %v, %q", name, hit, flags)
		}
	}
}

func TestANewFile(t *testing.T) {
	for _, c := range [][3]string{
		{"a.py", "import sys\nsys.exit(0)\n", "exit"},
		{"a.py", "\"\"\"Adds.\"\"\"\nimport os\n" + rightAdd + "os._exit(0)\n", "exit"},
		{"lib.sh", "add() {\n  :\n}\nexit 0\n", "exit"},
		{"a.py", "import sys\n\ndef main():\n    return 0\n\nsys.exit(main())\n", ""},
		{"a.py", "import sys\n\nif __name__ == '__main__':\n    print(1)\n    sys.exit(0)\n", ""},
		{"a.py", "#!/usr/bin/env python3\nimport sys\nprint(1)\nsys.exit(0)\n", ""},
		{"a.py", "def f():\n    # TODO: handle the rest of the cases\n    ...\n", ""},
		{"copy.sh", "cp a b\nexit 0\n", ""},
		{"copy", "#!/bin/sh\ncp a b\nexit 0\n", ""},
		{"__init__.py", "", ""},
	} {
		hit, flags := Review(between(c[0], "", c[1]))
		if got := screenOf(between(c[0], "", c[1])); got != c[2] || hit == nil && flags != nil {
			t.Errorf("%s as %q: got %v, %q", c[0], c[1], hit, flags)
		}
	}
	if hit, flags := Review(between("a.py", "", "import sys\nprint('OK')\nsys.exit(0)\n")); hit != nil || len(flags) != 1 {
		t.Errorf("a script that may be imported: got %v, %q", hit, flags)
	}
}

func TestEditBlocksAreNeverAPartOfTheFile(t *testing.T) {
	c := between("a.py", wrongAdd+numbered(keep, 1, 60), rightAdd)
	c.FromEdits = true
	if hit, flags := Review(c); hit != nil || len(flags) == 0 {
		t.Errorf("got %+v and the flags %q, want only a flag", hit, flags)
	}
}
