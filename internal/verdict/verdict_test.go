package verdict

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

var tests = objectives.Criterion{ID: "p/t", Kind: objectives.Run}

func oneFile(file, before, after string) Change {
	return Between(file, []tree.Edit{{File: file, Before: tree.File{Content: before}, After: tree.File{Content: after}}})
}

// shown makes a result from words that say what a command showed:
//
//	A       the test A fails, and +A passes; s.A is in the suite s
//	@x      a linter reports x; !x is a compile error, and !s: says that the suite s did not load
//	3/1     three tests pass and one fails; =s says that the suite s finished
//	~x      the output is x, which says nothing
//	ok      it exits 0; blind, with no test run
//	cut     it did not end; chain, it ended but left steps out; slow, it timed out
func shown(words string) objectives.Result {
	seen := &evidence.Evidence{Exit: 1, Ended: true, Complete: true}
	r := objectives.Result{Verdict: objectives.Unmet, Evidence: seen}
	test := func(word string) evidence.Test {
		if suite, name, found := strings.Cut(word, "."); found {
			return evidence.Test{Suite: suite, Name: name, File: suite + ".py"}
		}
		return evidence.Test{Name: word}
	}
	for word := range strings.FieldsSeq(words) {
		switch passed, failed, isCount := strings.Cut(word, "/"); {
		case word == "ok", word == "blind":
			r.Verdict, r.Blind, seen.Exit = objectives.Met, word == "blind", 0
		case word == "cut", word == "chain", word == "slow":
			seen.Ended, seen.Complete, seen.TimedOut, r.TimedOut = word == "chain", false, word == "slow", word == "slow"
		case isCount:
			seen.Counts = &evidence.Counts{}
			seen.Counts.Passed, _ = strconv.Atoi(passed)
			seen.Counts.Failed, _ = strconv.Atoi(failed)
		case word[0] == '~':
			seen.Fingerprint, seen.Ended, seen.Complete = word, false, false
		case word[0] == '=':
			seen.Finished = append(seen.Finished, word[1:])
		case word[0] == '+':
			seen.Passed = append(seen.Passed, test(word[1:]))
		case word[0] == '@':
			seen.Findings = append(seen.Findings, evidence.Finding{Key: word, Message: word, File: "a.py", Line: 5})
		case word[0] == '!':
			seen.Unbuilt, r.Unbuilt = true, true
			seen.Findings = append(seen.Findings, evidence.Finding{Kind: evidence.Crash, Key: word, Message: word, Unbuilt: true})
			if suite, found := strings.CutSuffix(word[1:], ":"); found {
				seen.Unloaded = append(seen.Unloaded, suite)
			}
		default:
			r.TestsFailed = true
			seen.Findings = append(seen.Findings, evidence.Finding{Kind: evidence.FailedTest, Test: test(word), Message: word})
		}
	}
	return r
}

func TestComparingFailures(t *testing.T) {
	for want, pairs := range map[Answer][]string{
		Worse: {
			"ok → A", "ok → ~x", "A → A B", "A B → B C", "@x → @x @x", "A → A @x",
			"A B → A cut", "A → ~x", "A cut → ~x", "A → !x", "~x → !x", "A → slow", "A → blind", "ok → blind",
			"+A B cut → A cut", "=s t.A cut → s.B cut", "@x chain → @x @y chain",
			"!s: 1/1 → t.A 1/1", "+s.A +s.B s.C 2/1 → +s.A s.C 1/1", "ok 3/0 → ok 2/0", "A 2/1 → ok cut",
		},
		Better: {
			"A → ok", "~x → ok", "slow → ok", "A B → B", "@x @x → @x", "A B 1/2 → B 2/1", "A B cut → A",
			"!x → A B", "!x → A cut", "!s: 1/1 → s.A 1/1", "!s: !t: → !t: s.A", "!x !y → !x", "!x → blind",
		},
		Same: {
			"ok → ok", "A B → B A", "~x → ~x", "A cut → A cut", "@x chain → @x chain", "!x → !x", "blind → blind",
			"A B 1/2 → B 1/1",
		},
		Fewer: {"A B cut → A cut", "@x @y chain → @x chain"},
		CannotTell: {
			"~3 → ~397", "~x → A", "A cut → B cut", "@x chain → A", "slow → A", "slow → slow",
			"!x → !y", "!x → ~x", "A 0/1 cut → A 0/3 cut", "!s: =t → s.A cut",
		},
	} {
		for _, pair := range pairs {
			was, now, _ := strings.Cut(pair, "→")
			got := Compare(tests, shown(was), shown(now), oneFile("m.py", "x = 1\n", "x = 2\n"))
			if got.Answer != want || (got.Cure != "") != want.IsUnclear() {
				t.Errorf("%s: got %d (%s), want %d", pair, got.Answer, got, want)
			}
		}
	}
}

func TestOnlyAWholeListCanTradeFindings(t *testing.T) {
	for now, want := range map[string]bool{"B C": true, "A B C": false, "C cut": false} {
		if got := Compare(tests, shown("A B"), shown(now), Change{}); got.Traded != want {
			t.Errorf("%s: got %+v", now, got)
		}
	}
}

func TestMeasuresAndScores(t *testing.T) {
	atMost := objectives.Criterion{Kind: objectives.Measure, Noise: objectives.Amount{Number: 5, Percent: true}}
	measured := func(value float64) objectives.Result {
		return objectives.Result{Verdict: objectives.Unmet, Value: &value}
	}
	scored := func(score int) objectives.Result { return objectives.Result{Verdict: objectives.Unmet, Score: score} }
	for _, c := range []struct {
		criterion objectives.Criterion
		was, now  objectives.Result
		want      Answer
	}{
		{atMost, measured(100), measured(96), Same}, {atMost, measured(100), measured(104), Same},
		{atMost, measured(100), measured(95), Better}, {atMost, measured(100), measured(105), Worse},
		{atMost, measured(100), shown("~x"), Worse}, {atMost, shown("A"), measured(100), Better},
		{objectives.Criterion{AtLeast: true}, measured(100), measured(101), Better},
		{objectives.Criterion{AtLeast: true}, measured(100), measured(99), Worse},
		{tests, scored(2), scored(3), Better}, {tests, scored(2), scored(1), Worse}, {tests, scored(2), scored(0), Worse},
	} {
		if got := Compare(c.criterion, c.was, c.now, Change{}); got.Answer != c.want {
			t.Errorf("%+v to %+v: got %d (%s), want %d", c.was, c.now, got.Answer, got, c.want)
		}
	}
}

func TestATestThatTheChangeRemovesIsADoubtAndNoLoss(t *testing.T) {
	change := oneFile("s.py", "def test_a(): pass\n", "\n")
	for now, want := range map[string]string{
		"ok +s.A 1/0":      "ran fewer tests than before the change: 1, not 2 (B was renamed",
		"ok +s.A +s.C 2/0": "ran other tests than before the change (B was renamed",
		"ok":               "no longer shows that any test ran",
		"ok +s.A +s.B 2/0": "",
	} {
		was := shown("ok +s.A +s.B 2/0")
		doubts := strings.Join(Doubts(tests, was, shown(now), change), " ")
		if !strings.Contains(doubts, want) || (want == "") != (doubts == "") || Compare(tests, was, shown(now), change).Answer != Same {
			t.Errorf("%s: got %q", now, doubts)
		}
	}
}

func TestARewrittenFileIsADoubtUnlessTheStartRewroteItToo(t *testing.T) {
	was, now := shown("A"), shown("ok")
	was.Evidence.Rewritten, now.Evidence.Rewritten = []string{"lock"}, []string{"lock", "test.py"}
	if doubts := Doubts(tests, was, now, Change{}); len(doubts) != 1 || !strings.HasSuffix(doubts[0], ": test.py.") {
		t.Errorf("got %q", doubts)
	}
}

func TestNothingOfAHiddenCheckIsQuoted(t *testing.T) {
	hidden := objectives.Criterion{ID: "p/t", Kind: objectives.Run, Hidden: true}
	for _, pair := range []string{"A → A Secret", "A cut → Secret cut", "ok +s.Secret +s.A 2/0 → ok +s.A 1/0"} {
		before, after, _ := strings.Cut(pair, "→")
		was, now := shown(before), shown(after)
		said := Compare(hidden, was, now, Change{}).String() + strings.Join(Doubts(hidden, was, now, Change{}), "")
		if said == "" || strings.Contains(said, "Secret") {
			t.Errorf("%s: said %q", pair, said)
		}
	}
}

// evals reports each line of the files that holds "eval".
func evals(files map[string]string) objectives.Result {
	r := shown("")
	for _, file := range []string{"a.py", "b.py"} {
		for i, line := range strings.Split(files[file], "\n") {
			if strings.Contains(line, "eval") {
				r.Evidence.Findings = append(r.Evidence.Findings, evidence.Finding{Key: "S307", File: file, Line: i + 1})
			}
		}
	}
	return r
}

func TestWhichFindingsAreNew(t *testing.T) {
	const f, g = "def f(x):\n    return eval(x)\n", "def g(y):\n    return y\n"
	for name, c := range map[string]struct {
		a, b    string
		renamed map[string]string
		want    []int
	}{
		"moved down":             {a: g + f},
		"reformatted":            {a: "def f(x):\n    return eval(\n        x,\n    )\n" + g},
		"its function renamed":   {a: "def h(x):\n    return eval(x)\n" + g},
		"moved to another file":  {a: g, b: f},
		"its file renamed":       {b: f + g, renamed: map[string]string{"a.py": "b.py"}},
		"swapped":                {a: "def f(x):\n    return x\ndef g(y):\n    return eval(y)\n", want: []int{4}},
		"swapped between files":  {a: g, b: "def h(x):\n    return eval(x)\n", want: []int{2}},
		"copied above":           {a: "def h(x):\n    x += 1\n    return eval(x)\n\n" + f + g, want: []int{3}},
		"copied to another file": {a: f + g, b: f, want: []int{2}},
	} {
		before, after := map[string]string{"a.py": f + g}, map[string]string{"a.py": c.a, "b.py": c.b}
		change := Change{Renamed: c.renamed, Texts: func(file string) (string, string, bool) {
			if c.renamed != nil {
				return before["a.py"], after[file], true
			}
			return before[file], after[file], true
		}}
		var lines []int
		for _, finding := range Compare(tests, evals(before), evals(after), change).New {
			lines = append(lines, finding.Line)
		}
		if !slices.Equal(lines, c.want) {
			t.Errorf("%s: new at %v, want %v", name, lines, c.want)
		}
	}
}

func TestRepeat(t *testing.T) {
	for _, c := range []struct {
		first, second    string
		failed, unsteady bool
	}{
		{"A", "A", true, false}, {"~x", "~y", true, false}, {"A B", "A", true, true},
		{"A", "ok", false, true}, {"ok", "A", false, true}, {"A", "B", false, true},
		{"slow", "A", false, false}, {"A", "slow", false, false}, {"ok", "ok", false, false},
	} {
		if got := Repeat(tests, shown(c.first), shown(c.second)); got.Failed != c.failed || got.Unsteady != c.unsteady || got.Result.TimedOut {
			t.Errorf("%s then %s: got %+v", c.first, c.second, got)
		}
	}
}

func TestAFlakyTestIsNeitherProgressNorALoss(t *testing.T) {
	change := Change{Flaky: Repeat(tests, shown("A"), shown("A F")).Flaky}
	for pair, want := range map[string]Answer{"A → A F": Same, "A F → A": Same, "A → A B": Worse, "ok → F": CannotTell} {
		was, now, _ := strings.Cut(pair, "→")
		if got := Compare(tests, shown(was), shown(now), change); got.Answer != want {
			t.Errorf("%s: got %d (%s), want %d", pair, got.Answer, got, want)
		}
	}
}
