package objectives

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func expressions(depth int) *rapid.Generator[string] {
	atoms := rapid.SampledFrom([]string{
		"a", "b", "ab", "abk", "B", "é", "k", " ", `\n`, `a\nb`, `\(`, ".", "(?s:.)", `\s`, `\S`, `\w`, "[ab]", "[^a]", "[^(]", `[ \t]`, "[Bb]",
		"^", "$", `\s+$`, " $", `\b`, `\B`, `\A`, `\z`, `\x{FFFD}`, "(?i:Ab)", "(?i:éK)", "(?i:s)", "(?-m:$)", `[^\x00-\x{10FFFF}]`,
	})
	if depth == 0 {
		return atoms
	}
	inner := expressions(depth - 1)
	return rapid.OneOf(atoms, rapid.Custom(func(t *rapid.T) string {
		shape := rapid.SampledFrom([]string{
			"%s%s", "%s%s", "%sab%s", "(%s|%s)", "(?:%s)*%s", "%s(?:%s)+", "%s(?:%s)?", "(?:%s)+?%s", "(?:%s){2}%s", "%s(?:%s){0,2}",
		}).Draw(t, "shape")
		return fmt.Sprintf(shape, inner.Draw(t, "left"), inner.Draw(t, "right"))
	}))
}

func TestFindAllAgreesWithRegexp(t *testing.T) {
	common := []string{"a", "b", "ab", "AB", "k", "S", " ", "\t", "\n", "\n", "\n", "\n(((x(((\n", "(", "é", "É", "\xff"}
	alphabets := [][]string{common, common, append([]string{"\u212A", "\u017F", "\uFFFD"}, common...)}
	sources := expressions(3)
	rapid.Check(t, func(t *rapid.T) {
		pattern, err := compilePattern(sources.Draw(t, "pattern"))
		if err != nil {
			t.Fatal(err)
		}
		for _, pieces := range alphabets {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), rapid.IntRange(0, 40).Draw(t, "least"), 60).Draw(t, "text"), "")
			if got, want := pattern.FindAll(text), pattern.Regexp().FindAllStringIndex(text, -1); !reflect.DeepEqual(got, want) {
				t.Fatalf("%#q in %q: got %v, want %v", pattern, text, got, want)
			}
		}
	})
}

func TestPrefilterSearchesOnlyCandidateLines(t *testing.T) {
	const text = "one\ntwo\nthree\nprint (x) \nfive\nsix\n// Todo\nthe longest line of all\n"
	for source, want := range map[string][]string{
		`\bprint\b`:       {"print (x) "},
		`(?i)TODO|FIXME`:  {"// Todo"},
		`\bprint\s*\(.*`:  {"three\nprint (x) \nfive"},
		`[ \t]+$`:         {"print (x) "},
		`.{20,}`:          {"the longest line of all"},
		`.{20,}|five`:     {"five", "the longest line of all"},
		`the \w+ x`:       nil,
		`(?s)BEGIN.*END`:  nil,
		`\Aone`:           {text},
		`[^\x00-\x7f]*\b`: {text},
	} {
		var searched []string
		for _, w := range mustCompile(t, source).filter.windows(text) {
			searched = append(searched, text[w.start:w.end])
		}
		if !reflect.DeepEqual(searched, want) {
			t.Errorf("%#q searches %q, want %q", source, searched, want)
		}
	}
}

func TestSearch(t *testing.T) {
	o := mustParse(t, "", `criteria: [{forbid: 'panic\(\w', required: false}, {match: '^package \w+$'}, {forbid: '^$'}, judged]`)
	forbid, match, blank, judged := o.Criteria[0], o.Criteria[1], o.Criteria[2], o.Criteria[3]
	const text = "// é\npackage a\npanic(x) panic(x)\n\npanic(y)\n"
	equal(t, forbid.Search(text), Result{
		ID: "personal/c1", Kind: Forbid, Verdict: Unmet, Optional: true, Reason: "3 matches for `panic\\(\\w`",
		Findings: []Finding{
			{Line: 3, Message: "`panic(x` is forbidden", Key: "panic(x"},
			{Line: 3, Message: "`panic(x` is forbidden", Key: "panic(x"},
			{Line: 5, Message: "`panic(y` is forbidden", Key: "panic(y"},
		},
	})
	equal(t, forbid.Search("fine\n").Verdict, Met)
	equal(t, match.Search(text), Result{ID: "personal/c2", Kind: Match, Verdict: Met, Reason: "1 match for `^package \\w+$`", Findings: []Finding{}})
	equal(t, match.Search("").Verdict, Unmet)
	equal(t, blank.Search(text).Findings, []Finding{{Line: 4, Message: "`^$` is forbidden", Key: "^$"}})
	equal(t, judged.Search(text).Verdict, Unknown)
}

// BenchmarkKeystroke searches 5,000 lines for 50 patterns of ten shapes.
func BenchmarkKeystroke(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "// Handle%d answers one kind of request.\nfunc Handle%d(ctx context.Context, name string) error {\n"+
			"\treturn store.Save(ctx, strings.TrimSpace(name), legacy%d(name))\n}\n\n", i, i, i%200)
	}
	var patterns []*Pattern
	for i := range 5 {
		for _, shape := range []string{
			`panic#\(`, `\blegacy#\b`, `(?i)\b(todo|fixme|xxx)#\b`, `^\s*print#\(.*\)`, `\blegacy#\s*\(`,
			`fmt\.Print(ln|f)?#`, `[ \t]+$`, `^.{12#,}$`, `(?i)password#\s*=\s*"[^"]+"`, `^func \w+77#\(`,
		} {
			patterns = append(patterns, mustCompile(b, strings.ReplaceAll(shape, "#", fmt.Sprint(i))))
		}
	}
	b.Run("FindAll", func(b *testing.B) {
		for b.Loop() {
			for _, pattern := range patterns {
				pattern.FindAll(text.String())
			}
		}
	})
	b.Run("regexp", func(b *testing.B) {
		for b.Loop() {
			for _, pattern := range patterns {
				pattern.Regexp().FindAllStringIndex(text.String(), -1)
			}
		}
	})
}
