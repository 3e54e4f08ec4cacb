package reply

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"unicode/utf8"

	"goal-lsp/internal/text"
)

const (
	met   = `{"verdicts":[{"id":"p/a","verdict":"met"}]}`
	unmet = `{"verdicts":[{"id":"p/a","verdict":"unmet"}]}`
)

var readable = map[string]Verdict{
	met: {Verdict: "met"},
	"I see `m[k]{\"a\": b}`.\n```json\n" + met + "\n```":      {Verdict: "met"},
	"<think>" + met + "</think>" + unmet:                      {Verdict: "unmet"},
	met + "\n</think>\n" + unmet:                              {Verdict: "unmet"},
	met + " again: " + met:                                    {Verdict: "met"},
	`[{"id":"p/a","verdict":" UNKNOWN ","score":null}]`:       {Verdict: "unknown"},
	`{"id":"p/a","score":4}`:                                  {Score: 4},
	`{"id":"p/a","verdict":"unmet","score":2.0}`:              {Verdict: "unmet", Score: 2},
	`{"id":"p/a","verdict":"met","score":9}`:                  {Verdict: "met"},
	`{"id":"p/a","verdict":"met","quote":"</think>"}`:         {Verdict: "met", Quote: "</think>"},
	`{"id":"p/a","verdict":"met","reason":"} ` + "```" + `"}`: {Verdict: "met", Reason: "} ```"},
}

var unreadable = []string{
	"", "met", "not complete", "True.", "{}", `{"verdicts":[]}`, `{"verdicts":null}`,
	`{"verdicts":[{"id":"p/a"}]}`,
	`{"verdicts":[{"id":"p/b","verdict":"met"}]}`,
	`{"verdicts":[{"id":"p/a","criterion":"It is met","min_score":4}]}`,
	`{"verdicts":[{"id":"p/a","reason":"…","verdict":"met|unmet|unknown","score":4}]}`,
	`{"id":"p/a","verdict":"not met"}`, `{"id":"p/a","verdict":true,"score":5}`, `{"id":"p/a","verdict":null}`,
	`{"id":"p/a","score":"4"}`, `{"id":"p/a","score":4.5}`, `{"id":"p/a","score":6}`,
	`{"id":"p/a","verdict":"unmet","Verdict":"met"}`,
	`{"id":"p/a","score":2} {"id":"p/a","score":5}`,
	`{"verdicts":[{"id":"p/a","verdict":"met"}`,
	`[{"id":"p/a","verdict":"met"},{"id":"p/b","ver`,
	"The code says // " + met + "\n" + unmet,
	unmet + "\nThe code says // " + met,
	"The code says " + met + ` but {"verdicts":[{"id":"p/a","reason":"no`,
	"The code says " + met + ` but {"verdict":"unmet"}`,
	"<think>" + met,
}

func TestVerdicts(t *testing.T) {
	for reply, want := range readable {
		want.ID = "p/a"
		if got := Verdicts(reply, []string{"p/a"}); got["p/a"] != want {
			t.Errorf("%s: got %+v, want %+v", reply, got, want)
		}
	}
	for _, reply := range unreadable {
		if got := Verdicts(reply, []string{"p/a"}); len(got) != 0 {
			t.Errorf("%s: got %+v", reply, got)
		}
	}
}

func TestOneBadVerdictSparesTheOthers(t *testing.T) {
	got := Verdicts(`{"verdicts":[{"id":"a","verdict":"met"},{"id":"b","verdict":"yes"}]}`, []string{"a", "b", "c"})
	if !maps.Equal(got, map[string]Verdict{"a": {ID: "a", Verdict: "met"}}) {
		t.Errorf("got %+v", got)
	}
}

func TestPreference(t *testing.T) {
	const answer = `{"reason":"shorter","meaning_kept":true,"better":"b"}`
	if better, kept, reason, ok := Preference("```json\n" + answer + "\n```"); better != "B" || !kept || reason != "shorter" || !ok {
		t.Errorf("got %q, %v, %q, %v", better, kept, reason, ok)
	}
	if better, kept, _, ok := Preference(`{"meaning_kept":false,"better":"TIE"}`); better != "tie" || kept || !ok {
		t.Errorf("got %q, %v, %v", better, kept, ok)
	}
	for _, reply := range []string{
		"A", "{}", `{"better":"A"}`, `{"meaning_kept":"true","better":"A"}`, `{"meaning_kept":true,"better":"A|B|tie"}`,
		answer + `{"meaning_kept":true,"better":"A"}`, answer + `{"meaning_kept":false,"bet`, answer[:len(answer)-1],
	} {
		if better, _, _, ok := Preference(reply); ok {
			t.Errorf("%s: got %q", reply, better)
		}
	}
}

// FuzzVerdicts checks that any reply gives well-formed verdicts, and that no
// text quoted by a judge who answers "unmet" turns that into a pass.
func FuzzVerdicts(f *testing.F) {
	for _, reply := range slices.Concat(slices.Sorted(maps.Keys(readable)), unreadable) {
		f.Add(reply)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for id, v := range Verdicts(s, []string{"p/a"}) {
			worded := slices.Contains([]string{"met", "unmet", "unknown"}, v.Verdict)
			if id != "p/a" || v.ID != id || v.Score < 0 || v.Score > 5 || !worded && (v.Verdict != "" || v.Score == 0) {
				t.Fatalf("got %+v", v)
			}
		}
		quote, err := json.Marshal(s)
		if err != nil || !utf8.ValidString(s) {
			return
		}
		answer := `{"verdicts":[{"id":"p/a","quote":` + string(quote) + `,"verdict":"unmet"}]}`
		if got := Verdicts(answer, []string{"p/a"}); got["p/a"].Verdict != "unmet" {
			t.Fatalf("got %+v", got)
		}
		fence := text.Fence(s)
		if got := Verdicts(answer+"\n"+fence+"\n"+s+"\n"+fence, []string{"p/a"}); got["p/a"].Verdict == "met" {
			t.Fatalf("got %+v", got)
		}
	})
}
