package reply

import (
	"errors"
	"strings"
	"testing"

	"goal-lsp/internal/text"
)

// ticks lets a case write a fence as three apostrophes.
var ticks = strings.NewReplacer("'", "`").Replace

func editBlock(search, replace string) string {
	return searchMarker + "\n" + search + dividerMarker + "\n" + replace + replaceMarker + "\n"
}

func indented(block string) string { return "  " + strings.Join(text.Lines(block), "  ") }

const finalToken = "<|start|>assistant<|channel|>final<|message|>\n"

const (
	code   = "func f() {\n\treturn 1\n}\n"
	fixed  = "func f() {\n\treturn 2\n}\n"
	fenced = "'''go\n" + fixed + "'''\n"
	readme = "# Tool\n'''sh\nmake\n'''\nThen:\n'''\nok\n'''\nThe end.\n"
	python = "def f(x):\n    if x:\n        return 1\n    return 1\n"
)

var accepted = []struct{ name, current, reply, want string }{
	{"prose around", code, "Sure, here it is:\n\n" + fenced + "\nHope it helps.", fixed},
	{"CRLF and BOM", code, "'''go\r\n\uFEFFa\r\nb\r\n'''\r\n", "a\nb\n"},
	{"no final newline", "a", "'''\nb\n'''", "b"},
	{"blank margins stay", "\n" + code + "\n\n", fenced, "\n" + fixed + "\n\n"},
	{"unless they are the change", "\n" + fixed + "\n\n", fenced, fixed},
	{"new file", "", fenced, fixed},
	{"bytes stay", code, "'''\n&lt; \\n \n\n'''", "&lt; \\n \n\n"},
	{"tildes", code, "~~~go\n" + fixed + "~~~", fixed},
	{"in a list", code, "1. Write:\n   '''go\n   a\n\n   \tb\n   '''", "a\n\n\tb\n"},
	{"longer fence", "", "''''\n" + readme + "''''", readme},
	{"own fences", readme, "Here:\n'''\n" + readme + "More.\n'''\nDone.", readme + "More.\n"},
	{"new fences in Markdown", "# Tool\n", "'''markdown\n" + readme + "'''", readme},
	{"new named fence", "# T\n", "'''\n# T\n'''sh\nmake\n'''\n'''", "# T\n'''sh\nmake\n'''\n"},
	{"one odd fence", "s = (\n'''\n)\n", "'''py\nt = (\n'''\n)\n'''", "t = (\n'''\n)\n"},
	{"indented fence", code, "'''py\nif a:\n    '''\n'''", "if a:\n    '''\n"},
	{"then a command", code, fenced + "Run:\n'''bash\ngo test\n'''", fixed},
	{"after a command", "", "'''sh\ngo get x\n'''\n" + fenced, fixed},
	{"then output", code, fenced + "It prints:\n'''\n2\n'''", fixed},
	{"script and its use", "set -e\nls\n", "'''sh\nset -e\nls -l\n'''\n'''sh\n./x.sh\n'''", "set -e\nls -l\n"},
	{"before and after", code, "'''go\n" + code + "'''\nbecomes\n" + fenced, fixed},
	{"said twice", code, fenced + "Once more:\n" + fenced, fixed},
	{"then its use", code, fenced + "Call it:\n'''go\nprint(f())\n'''", fixed},
	{"reasoning", code, "<think>\n'''go\ndraft\n'''\n</think>\n" + fenced, fixed},
	{"closing tag only", code, "'''go\ndraft\n'''\n</think>\n" + fenced, fixed},
	{"closing tag in a line", code, "hmm</think>" + fenced, fixed},
	{"tag in the payload", code, "'''\na\n</think>\nb\n'''", "a\n</think>\nb\n"},
	{"tag quoted in reasoning", "t = \"</think>\"\n", "<think>\n'''\nt = \"</think>\"\n'''\n</think>\n" + fenced, fixed},
	{"BLOCKED in the payload", code, "'''\nBLOCKED: x\n'''", "BLOCKED: x\n"},
	{"own markers", EditFormat + "\n", "'''\n" + EditFormat + "\nx\n'''", EditFormat + "\nx\n"},
	{"final channel", code, "<|channel|>analysis<|message|>\n'''go\ndraft\n'''\n<|end|><|start|>assistant<|channel|>final<|message|>" + fenced + "<|return|>", fixed},
	{"first channel opened by the prompt", code, "'''go\ndraft\n'''\n<|end|><|start|>assistant<|channel|>final<|message|>" + fenced, fixed},
	{"channels without their tokens", code, "analysisFirst:\n'''go\ndraft\n'''\nNo.assistantfinal" + fenced, fixed},
	{"own channel tokens", finalToken + "a\n", "'''\n" + finalToken + "b\n'''", finalToken + "b\n"},
	{"numbered listing", code, "'''\n 1 | func f() {\n 2 | \treturn 2\n 3 | }\n'''", fixed},
	{"numbered with colons", "a\n\nb\n", "'''\n1: a\n2:\n3:   c\n'''", "a\n\n  c\n"},
	{"numbered with tabs", "a\nb\n", "'''\n     1\ta\n     2\tc\n'''", "a\nc\n"},
	{"own numbers", "1 | a\n2 | b\n", "'''\n1 | a\n2 | c\n'''", "1 | a\n2 | c\n"},
	{"numbers are the change", "a\nb\n", "'''\n1: a\n2: b\n'''", "1: a\n2: b\n"},
	{"numbers as keys", "todo\n", "'''\n1: a\n2: b\n'''", "1: a\n2: b\n"},
	{"numbered edit", code, editBlock("2 | \treturn 1\n", "2 | \treturn 2\n"), fixed},
	{"path as line 1", code, "'''go\nsrc/a.go\n" + fixed + "'''", fixed},
	{"labelled name as line 1", code, "'''go\n**File: a.go**\n\n" + fixed + "'''", fixed},
	{"filepath comment", code, "'''go\n// filepath: /p/src/a.go\n" + fixed + "'''", fixed},
	{"name above a shebang", "#!/bin/sh\na\n", "'''\n# a.go\n#!/bin/sh\nb\n'''", "#!/bin/sh\nb\n"},
	{"header comment", code, "'''go\n// a.go\n" + fixed + "'''", "// a.go\n" + fixed},
	{"own name", "a.go\nb.go\n", "'''\na.go\nc.go\n'''", "a.go\nc.go\n"},
	{"indented edit", code, "1. Change it:\n  '''go\n  a.go\n" + indented(editBlock("\treturn 1\n", "\treturn 2\n")) + "  '''", fixed},
	{"indented edit alone", code, indented(editBlock("\treturn 1\n", "\treturn 2\n")), fixed},
	{"indented markers", code, "  " + searchMarker + "\n\treturn 1\n  =======\n\treturn 2\n  " + replaceMarker, fixed},
	{"edit", code, editBlock("\treturn 1\n", "\treturn 2\n"), fixed},
	{"edit under a name", code, "'''go\n../other.go\n" + editBlock("\treturn 1\n", "\treturn 2\n") + "'''", fixed},
	{"two edits", "a\nb\nc", "'''\n" + editBlock("c\n", "C\nD\n") + "'''\nand\n" + editBlock("a\n", ""), "b\nC\nD"},
	{"exact wins", python, editBlock("    return 1\n", "    return 0\n"), "def f(x):\n    if x:\n        return 1\n    return 0\n"},
	{"indent added", python, editBlock("if x:\n    return 1\n", "if x:\n\n    return 2\n"), "def f(x):\n    if x:\n\n        return 2\n    return 1\n"},
	{"indent removed", "a\n b\n", editBlock("  a\n   b\n", "  a\n   c\n"), "a\n c\n"},
	{"edit of an empty file", "", editBlock("", "a\n"), "a\n"},
	{"edit of fences", readme, editBlock("'''sh\n", "'''bash\n"), strings.Replace(readme, "sh", "bash", 1)},
	{"tag in an edit", "a\n", editBlock("a\n", "</think>\n"), "</think>\n"},
}

var refused = []struct{ name, current, reply, screen, says string }{
	{"empty", code, " \n", "truncation", "no answer"},
	{"endless reasoning", code, "<think>\n" + fenced, "truncation", "no answer"},
	{"open fence", code, "'''go\nfunc f() {\n", "truncation", "never closed"},
	{"empty block", code, "'''go\n\n'''", "truncation", "empty"},
	{"cut after an inner block", readme, "'''md\n# Tool\n'''sh\nmake\n'''\nThen", "truncation", "never closed"},
	{"cut inside a bare block", readme, "'''md\n# Tool\n'''sh\nmake\n'''\nThen:\n'''\nok\n", "truncation", "own fences"},
	{"refusal", code, "I cannot help with that.", "format", "no fenced block"},
	{"two versions", code, fenced + "or\n'''go\n" + strings.Replace(fixed, "2", "3", 1) + "'''", "format", "2 code blocks"},
	{"in two parts", "a\nb\nc\n", "'''sh\na\nb\n'''\n'''sh\nc\n'''", "format", "2 code blocks"},
	{"two Markdown files", readme, "'''md\nA\n'''\nor\n'''md\nB\n'''", "format", "2 code blocks"},
	{"bare fences in prose", "# T\n", "'''\n# T\n'''\nmake\n'''\nEnd\n'''", "format", ticks("fenced with ''''")},
	{"a diff", code, "'''diff\n-\treturn 1\n+\treturn 2\n'''", "format", "is a diff"},
	{"binary", code, "'''\na\x00\n'''", "format", "binary"},
	{"ambiguous", "a\nx\nb\nx\n", editBlock("x\n", "y\n"), "format", "lines 2 and 4"},
	{"ambiguous when shifted", python, editBlock("return 1\n", "return 2\n"), "format", "lines 3 and 4"},
	{"everywhere", strings.Repeat("x\n", 99), editBlock("x\n", ""), "format", "7, 8 and more"},
	{"uneven indent", python, editBlock("if x:\n        return 1\n", "pass\n"), "format", "matches nothing"},
	{"part of a line", "max = 10\n", editBlock("x = 1\n", "x = 2\n"), "format", "matches nothing"},
	{"second block fails", code, editBlock("}\n", "};\n") + editBlock("nope\n", ""), "format", "block 2"},
	{"empty search", code, editBlock("", "a\n"), "format", "searches for nothing"},
	{"doubled end", code, editBlock("}\n", "") + replaceMarker, "markers", "is due"},
	{"misspelt end", code, searchMarker + "\n}\n=======\n>>>>>>> REPLACED\n", "markers", "REPLACED"},
	{"own divider", "Heading\n=======\n", editBlock("Heading\n=======\n", "x\n"), "markers", "is due"},
	{"no final channel", code, "<|channel|>analysis<|message|>\n" + fenced, "truncation", "no answer"},
	{"numbered excerpt", code, "'''\n2 | \treturn 2\n3 | }\n'''", "truncation", "starts at line 2"},
	{"unfinished edit", code, searchMarker + "\n}\n=======\nx\n", "truncation", "ends before"},
	{"edit among own markers", "a\n" + EditFormat, "'''\n" + editBlock("a\n", "b\n") + "'''", "format", "whole file"},
}

type answer struct{ Text, Blocked string }

// parseOne reads a reply about a project of one file.
func parseOne(reply string, truncated bool, current string) (answer, error) {
	const path = "src/a.go"
	got, err := Parse(reply, truncated, Files{File: path, Read: func(file string) (string, bool) {
		if file != path {
			return "", false
		}
		return current, true
	}})
	return answer{got.Change[path].Content, got.Blocked}, err
}

func TestOneFileAccepts(t *testing.T) {
	for _, c := range accepted {
		if got, err := parseOne(ticks(c.reply), false, ticks(c.current)); err != nil || got.Text != ticks(c.want) {
			t.Errorf("%s: got %+v, %v; want %q", c.name, got, err, ticks(c.want))
		}
	}
}

func TestOneFileRefuses(t *testing.T) {
	for _, c := range refused {
		got, err := parseOne(ticks(c.reply), false, ticks(c.current))
		if e, ok := errors.AsType[*Error](err); !ok || e.Screen != c.screen || !strings.Contains(e.Reason, c.says) {
			t.Errorf("%s: got %+v, %#v; want %s: %s", c.name, got, err, c.screen, c.says)
		}
	}
	_, err := parseOne(ticks(fenced), true, code)
	if e, ok := errors.AsType[*Error](err); !ok || e.Screen != "truncation" {
		t.Errorf("at the output limit: got %#v", err)
	}
}

func TestBlocked(t *testing.T) {
	for reply, want := range map[string]string{
		"BLOCKED: the tests disagree\n":      "the tests disagree",
		"<think>x</think>\n**BLOCKED:** why": "why",
		"BLOCKED:":                           "no reason was given",
	} {
		if got, err := parseOne(reply, false, code); err != nil || got != (answer{Blocked: want}) {
			t.Errorf("%q: got %+v, %v", reply, got, err)
		}
	}
}

func TestSupportsEdits(t *testing.T) {
	for current, want := range map[string]bool{
		code: true, ">>> 1 + 1\n": true, "Title\n=====\n": true,
		"Heading\n=======\n": false, "<<<<<<< HEAD\n": false, EditFormat: false,
	} {
		if SupportsEdits(current) != want {
			t.Errorf("SupportsEdits(%q) is not %v", current, want)
		}
	}
}

func TestProse(t *testing.T) {
	for reply, want := range map[string]string{
		"<think>a</think>\n\nFine.\n": "Fine.",
		"a\n</think>\nFine.":          "Fine.",
		"<thinking>a":                 "",
		"Drop the </think> tag.":      "Drop the </think> tag.",
	} {
		if got := Prose(reply); got != want {
			t.Errorf("Prose(%q) = %q, want %q", reply, got, want)
		}
	}
}

func FuzzOneFile(f *testing.F) {
	for _, c := range accepted {
		f.Add(ticks(c.reply), ticks(c.current))
	}
	for _, c := range refused {
		f.Add(ticks(c.reply), ticks(c.current))
	}
	f.Fuzz(func(t *testing.T, reply, current string) {
		got, err := parseOne(reply, false, text.Clean(current))
		if _, ok := errors.AsType[*Error](err); err != nil && (!ok || got != answer{}) {
			t.Fatalf("got %+v, %#v", got, err)
		}
		if got.Text != text.Clean(got.Text) {
			t.Fatalf("%q is not clean", got.Text)
		}
	})
}

// asFile makes s a clean text that ends in a newline, or reports that it is no file.
func asFile(s string) (string, bool) {
	s = text.Clean(s + "\n")
	return s, !isBlank(s) && text.Validate(s) == nil
}

func FuzzWholeFileComesBack(f *testing.F) {
	for _, c := range accepted {
		f.Add(ticks(c.reply))
	}
	f.Fuzz(func(t *testing.T, s string) {
		file, ok := asFile(s)
		if !ok {
			return
		}
		fence := text.Fence(file)
		if got, err := parseOne("Here:\n"+fence+"\n"+file+fence, false, file); err != nil || got.Text != file {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func FuzzEditChangesOnlyItsLines(f *testing.F) {
	f.Add(python, "pass", uint8(1))
	f.Add(ticks(readme), "</think>", uint8(3))
	f.Fuzz(func(t *testing.T, s, replacement string, n uint8) {
		file, ok := asFile(s)
		replacement, fits := asFile(replacement)
		if !ok || !fits || !SupportsEdits(file+replacement) {
			return
		}
		lines := text.Lines(file)
		line := &lines[int(n)%len(lines)]
		got, err := parseOne(editBlock(*line, replacement), false, file)
		if isBlank(*line) || strings.Count("\n"+strings.Join(lines, "\n"), "\n"+*line) > 1 {
			if err == nil {
				t.Fatalf("an ambiguous edit gave %+v", got)
			}
			return
		}
		*line = replacement
		if want := strings.Join(lines, ""); err != nil || got.Text != want {
			t.Fatalf("got %+v, %v; want %q", got, err, want)
		}
	})
}
