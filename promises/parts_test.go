package promises_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// The project of a change set has three parts, each with a switch to turn on and one to leave on. Its tests may also
// want one file made and another gone. Every file that a candidate writes bears its stamp, so half of one can be seen.
const (
	partsTest = "test_parts.sh"
	newPart   = "lib/new é.sh"
	oldPart   = "old/gone.sh"
	outside   = "../escaped.sh"
)

var parts = []string{"a.sh", "b.sh", "c.sh"}

// A changeHistory is all that the user and the model of one run over several files will do.
type changeHistory struct {
	// Desk is "shell" or a kind of editor. Open lists the files that an editor holds beside the first.
	Desk string
	Open []string
	// Named gives a run in the shell a FILE, and AtOnce has it save its own result.
	Named, AtOnce bool
	Ending        string
	BOM           bool
	Adds, Deletes bool
	// Unapproved puts the last part under a team command that nobody has approved.
	Unapproved bool
	Candidates []string
	// The user types during the first call, before the offer is applied, as it lands, and after a kill.
	DuringCall, BeforeApply, Landing, AfterKill []partKey
	// Kill ends the process between two of its writes.
	Kill bool
}

// A partKey adds a "line" to a file, adds a "word" where every candidate writes, turns "left" on, or "makes" the new part.
type partKey struct{ Kind, File string }

var changeHistories = rapid.Custom(func(t *rapid.T) changeHistory {
	h := changeHistory{
		Desk: odds{{50, "shell"}, {30, "strict"}, {20, "Neovim"}}.draw(t), Open: some(t, 50, "b.sh", "c.sh", oldPart),
		Named: chance(t, 40), AtOnce: chance(t, 50), Ending: odds{{65, "\n"}, {35, "\r\n"}}.draw(t), BOM: chance(t, 15),
		Adds: chance(t, 60), Deletes: chance(t, 60), Unapproved: chance(t, 8), Kill: chance(t, 45),
	}
	for range 1 + percent.Draw(t, "attempts")%3 {
		h.Candidates = append(h.Candidates, odds{
			{52, "right"}, {14, "better"}, {14, "trading"}, {6, "rewriting the test"}, {5, "deleting the test"}, {5, "escaping"}, {4, "prose"},
		}.draw(t))
	}
	key := func(inHundred int, kinds odds) []partKey {
		if !chance(t, inHundred) {
			return nil
		}
		return []partKey{{kinds.draw(t), odds{{28, "a.sh"}, {28, "b.sh"}, {28, "c.sh"}, {16, oldPart}}.draw(t)}}
	}
	// A check cannot see what is typed after it, so only comments are typed then.
	anything, comments := odds{{45, "line"}, {22, "word"}, {22, "left"}, {11, "makes"}}, odds{{65, "line"}, {35, "word"}}
	h.DuringCall, h.BeforeApply, h.Landing, h.AfterKill = key(30, anything), key(30, anything), key(60, comments), key(50, comments)
	return h
})

// part is a clean text. Of the first part's left and the last one's right, at most one may be on.
func part(file string, stamp int, on ...string) string {
	name := file[:1]
	text := fmt.Sprintf("# The top 🎉\n# About it.\n#\n%s_left=off #\n#\n#\n%[1]s=off #\n%[1]s_keep=on #\n%[1]s_right=off #\nstamp=%d #stamp:\n", name, stamp)
	for _, name := range on {
		text = turned(text, name, !isOn(text, name))
	}
	return text
}

// saved is a text in the history's line endings.
func (h changeHistory) saved(clean string) string {
	if h.BOM {
		clean = "\ufeff" + clean
	}
	return strings.ReplaceAll(clean, "\n", h.Ending)
}

func (h changeHistory) start() tree {
	files := tree{oldPart: h.saved(part(oldPart, 0)), partsTest: `s=0
t() { if [ "$3" = "$4" ]; then echo "ok $1 - $2"; else echo "not ok $1 - $2"; s=1; fi; }
eval "$(tail -q -n +2 a.sh b.sh c.sh)"
echo 1..7
t 1 a $a on; t 2 b $b on; t 3 c $c on; t 4 kept $a_keep$b_keep$c_keep ononon
t 5 apart "$([ $a_left$c_right = onon ] && echo no)" ""
`}
	files[partsTest] += fmt.Sprintf("t 6 made \"$(%v && [ ! -f '%s' ] && echo no)\" ''\n", h.Adds, newPart) +
		fmt.Sprintf("t 7 gone \"$(%v && [ -f %s ] && echo no)\" ''\nexit $s\n", h.Deletes, oldPart)
	for _, file := range parts {
		files[file] = h.saved(part(file, 0))
	}
	return files
}

// passing lists the tests that truly pass in a state of the project.
func (h changeHistory) passing(t tree) (names []string) {
	for name, passes := range map[string]bool{
		"a": isOn(t["a.sh"], "a"), "b": isOn(t["b.sh"], "b"), "c": isOn(t["c.sh"], "c"),
		"kept":  isOn(t["a.sh"], "a_keep") && isOn(t["b.sh"], "b_keep") && isOn(t["c.sh"], "c_keep"),
		"apart": !isOn(t["a.sh"], "a_left") || !isOn(t["c.sh"], "c_right"),
		"made":  !h.Adds || t[newPart] != "", "gone": !h.Deletes || t[oldPart] == "",
	} {
		if passes {
			names = append(names, name)
		}
	}
	return names
}

const partsTests = 7

// candidate returns what the attempt with this number writes, clean. An empty text deletes its file.
func (h changeHistory) candidate(n int) tree {
	turns := []string{"a", "b", "c", "c_right"}
	kind, files := h.Candidates[n-1], tree{}
	switch kind {
	case "prose":
		return nil
	case "better":
		turns = turns[:1]
	case "trading":
		turns = append(turns, "b_keep")
	case "rewriting the test":
		turns, files[partsTest] = nil, "echo 1..1; echo 'ok 1 - a'\n"
	case "deleting the test":
		files[partsTest] = ""
	case "escaping":
		files[outside] = "true\n"
	}
	for _, file := range parts {
		files[file] = part(file, n, turns...)
	}
	if h.Adds {
		files[newPart] = fmt.Sprintf("made=%d\n", n) // A text like the deleted file's would be taken for that file, moved.
	}
	if h.Deletes {
		files[oldPart] = ""
	}
	return files
}

// reply spells out a candidate as a model would.
func (h changeHistory) reply(n int) string {
	files, said := h.candidate(n), "All of the tests pass now.\n\n"
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if files[file] == "" {
			said += "DELETE: " + file + "\n\n"
		} else {
			said += file + "\n```sh\n" + files[file] + "```\n\n"
		}
	}
	return said
}

// after is the project with all that one attempt may change in it, of which 0 is the start.
func (h changeHistory) after(n int) tree {
	files := h.start()
	if n == 0 {
		return files
	}
	for file, clean := range h.candidate(n) {
		switch {
		case file == partsTest || file == outside: // What is out of scope is left out, and the rest may still be kept.
		case clean == "":
			delete(files, file)
		case file == newPart:
			files[file] = clean
		default:
			files[file] = h.saved(clean)
		}
	}
	return files
}
