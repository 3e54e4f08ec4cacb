package rewrite

import (
	"strings"
	"testing"
)

const described = "Returns the root of the sum of all the given numbers."

// function finds the one whose header holds the word "root".
func function(t *testing.T, file, clean string) (Function, bool) {
	t.Helper()
	for i, line := range strings.Split(clean, "\n") {
		if strings.Contains(line, "root(") || strings.Contains(line, "root =") {
			return At(file, clean, i+1)
		}
	}
	t.Fatal("the text has no such function")
	return Function{}, false
}

func TestOnlyTheBodyIsHiddenAndReplaced(t *testing.T) {
	for _, c := range []struct{ file, frame, old, hidden, answer, body string }{
		{
			"a.py", "class Sums:\n\t@cache\n\tdef root(\n\t\tself, all,\n\t):\n\t\t\"\"\"\n\t\t" + described + "\n\n\t\t\"\"\"\nBODY\n\tdef other(self):\n\t\tpass\n",
			"\t\t# A note.\n\t\treturn 0\n", "\t\t# TODO: write the body\n",
			"def root(self, all):\n    '''Mine.'''\n    note = '''\n    kept\n    '''\n    return sum(all)\n\nprint(root(1))\n",
			"\t\tnote = '''\n    kept\n    '''\n\t\treturn sum(all)\n",
		},
		{
			"a.go", "package a\n\n// " + described + "\nfunc (s Sums) root(all []int) interface{} {\nBODY}\n",
			"\treturn 0\n", "\t// TODO: write the body\n",
			"func (s Sums) root(all []int) any {\n\tif len(all) == 0 {\n\t\treturn 1\n\t}\n\treturn 2\n}\n\nfunc main() {\n}\n",
			"\tif len(all) == 0 {\n\t\treturn 1\n\t}\n\treturn 2\n",
		},
		{
			"a.ts", "/** " + described + " */\nexport const root = (all: { n: number }[]) => {\nBODY};\n",
			"  return 0;\n", "  // TODO: write the body\n", "function root(all) {\n    return 1;\n}\n", "  return 1;\n",
		},
		{
			"a.rs", "impl Sums {\n    /// " + described + "\n    pub fn root(all: &[u8]) -> u8\n    {\nBODY    }\n}\n",
			"        0\n", "        // TODO: write the body\n", "fn root(all: &[u8]) -> u8 {\n    all[0]\n}\n", "        all[0]\n",
		},
		{
			"a.rb", "# " + described + "\ndef root(all)\nBODYend",
			"  0\n", "  # TODO: write the body\n", "def root(all)\n  all.sum\nend\n", "  all.sum\n",
		},
	} {
		t.Run(c.file, func(t *testing.T) {
			with := func(body string) string { return strings.Replace(c.frame, "BODY", body, 1) }
			f, ok := function(t, c.file, with(c.old))
			if !ok || f.Hidden() != with(c.hidden) {
				t.Fatalf("found is %v, and the model sees:\n%s", ok, f.Hidden())
			}
			if got, _ := f.Fill(c.answer); got != with(c.body) {
				t.Errorf("the file becomes:\n%s", got)
			}
		})
	}
}

func TestABodyBringsWhatItNeeds(t *testing.T) {
	python := "def root(all):\n    \"\"\"" + described + "\"\"\"\n"
	golang := "// " + described + "\nfunc root(all []float64) float64 {\n"
	for _, c := range []struct{ name, file, before, answer, after string }{
		{
			"a first import goes below the interpreter", "a.py", "#!/usr/bin/env python3\n" + python + "    return 0\n",
			"import math\ndef root(all):\n    return math.sqrt(sum(all))\n",
			"#!/usr/bin/env python3\nimport math\n\n\n" + python + "    return math.sqrt(sum(all))\n",
		},
		{
			"a further import goes in no block", "a.py", "import os\ntry:\n    import fast\nexcept ImportError:\n    pass\n" + python + "    return 0\n",
			"import os\nfrom math import (\n    sqrt,\n)\ndef root(all):\n    return sqrt(1)\n",
			"import os\nfrom math import (\n    sqrt,\n)\ntry:\n    import fast\nexcept ImportError:\n    pass\n" + python + "    return sqrt(1)\n",
		},
		{
			"only helpers that are used and new come along", "a.py", "def mine():\n    return 1\n" + python + "    return 0\n",
			"START = 2\ndef mine():\n    return 9\ndef root(all):\n    return total() + mine()\ndef total():\n    return START\ndef test():\n    root()\n",
			"def mine():\n    return 1\nSTART = 2\n\n\ndef total():\n    return START\n\n\n" + python + "    return total() + mine()\n",
		},
		{
			"an import that the body does not use stays out", "a.py", python + "    return 0\n",
			"import unittest\nfrom a import root\ndef root(all):\n    return root(all[1:])\n", python + "    return root(all[1:])\n",
		},
		{
			"Go's first import follows its package", "a.go", "package a\n\nconst (\n\tA = 1\n)\n\n" + golang + "\treturn 0\n}\n",
			"import \"fmt\"\nimport \"math\"\n\n" + golang + "\treturn math.Pi\n}\n\nfunc main() {\n\tfmt.Println()\n}\n",
			"package a\n\nimport \"math\"\n\nconst (\n\tA = 1\n)\n\n" + golang + "\treturn math.Pi\n}\n",
		},
		{
			"a namesake's body is not taken", "a.py", "class B:\n    # " + described + "\n    def root(self):\n        return 0\n",
			"class A:\n    def root(self):\n        return 1\nclass B:\n    def root(self):\n        return 2\n",
			"class B:\n    # " + described + "\n    def root(self):\n        return 2\n",
		},
		{
			"a group of imports is taken apart", "a.go", "package a\n\nimport (\n\t\"fmt\" // why\n)\n\n" + golang + "\treturn 0\n}\n",
			"package main\n\nimport (\n\t\"fmt\"\n\tm \"math\"\n)\n\n" + golang + "\treturn m.Pi\n}\n",
			"package a\n\nimport (\n\t\"fmt\" // why\n)\nimport m \"math\"\n\n" + golang + "\treturn m.Pi\n}\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			f, _ := function(t, c.file, c.before)
			if got, _ := f.Fill(c.answer); got != c.after {
				t.Errorf("the file becomes:\n%s", got)
			}
		})
	}
}

func TestWhatCannotBeWrittenAfresh(t *testing.T) {
	for why, clean := range map[string]string{
		"no description":      "def root(all):\n    return 0\n",
		"a short description": "def root(all):\n    \"\"\"The root.\"\"\"\n    return 0\n",
		"no body":             "def root(all):\n    \"\"\"" + described + "\"\"\"\n",
		"one line":            "# " + described + "\ndef root(all): return 0\n",
		"a long body":         "# " + described + "\ndef root(all):\n" + strings.Repeat("    step()\n", maxLines+1),
		"no function":         "# " + described + "\nclass root(Base):\n    size = 1\n",
	} {
		if _, ok := function(t, "a.py", clean); ok {
			t.Errorf("with %s it is found", why)
		}
	}
	f, _ := function(t, "a.py", "# "+described+"\ndef root(all):\n    return 0\n")
	for _, answer := range []string{"", "return 1\n", "def other():\n    return 1\n", "def root(all):\n", "def root():\n    return '\x00'\n", strings.Repeat("def root():\n    return 1\n", 2)} {
		if got, ok := f.Fill(answer); ok {
			t.Errorf("%q gives:\n%s", answer, got)
		}
	}
}

func TestTheNoteIsNoBody(t *testing.T) {
	f, _ := function(t, "a.go", "package a\n\n// "+described+"\nfunc root() {\n\tstep()\n}\n")
	if got, ok := f.Fill(f.Hidden()); ok {
		t.Errorf("the file becomes:\n%s", got)
	}
}
