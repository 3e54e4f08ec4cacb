package main

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"goal-lsp/internal/source"
)

var (
	hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? `)
	pathLike   = regexp.MustCompile(`[\w./-]*\w`)
)

// touchedLines returns the old lines that a diff with no context changes or inserts next to, counted from 1.
func touchedLines(diff string) (lines []int) {
	for _, m := range hunkHeader.FindAllStringSubmatch(diff, -1) {
		first, _ := strconv.Atoi(m[1])
		count, err := strconv.Atoi(m[2])
		if err != nil {
			count = 1
		} else if count == 0 {
			count = 2
		}
		for n := range count {
			lines = append(lines, first+n)
		}
	}
	return lines
}

// showsLine reports whether a prompt holds a line of a text, in a run of lines that is long enough to be no other place.
// A lone brace or a common statement would otherwise be found in any prompt.
func showsLine(prompt, text string, line int) bool {
	const minBytes = 60
	lines := slices.Collect(strings.Lines(text))
	if line < 1 || line > len(lines) {
		return false
	}
	holds := func(from, to int) bool { return strings.Contains(prompt, strings.Join(lines[from:to], "")) }
	for from := line - 1; from >= 0 && holds(from, line); from-- {
		for to := line; to <= len(lines) && holds(from, to); to++ {
			if run := strings.Join(lines[from:to], ""); len(run) >= min(minBytes, len(text)) && strings.Count(text, run) == 1 {
				return true
			}
		}
	}
	return false
}

// namedIn lists the files whose paths a prompt holds, in the order in which it first names them.
func namedIn(prompt string, files []string) []string {
	order := map[string]int{}
	for i, word := range slices.Backward(pathLike.FindAllString(prompt, -1)) {
		order[strings.TrimPrefix(word, "./")] = i
	}
	maps.DeleteFunc(order, func(word string, _ int) bool { return !slices.Contains(files, word) })
	return slices.SortedFunc(maps.Keys(order), func(a, b string) int { return order[a] - order[b] })
}

// rankOfLast is how far down a list one must read to have met all the fix's sources, or 0 if one is missing.
// Only source files of the fix's language are counted, so tests and documents take no place.
func (f fix) rankOfLast(named []string) (rank int) {
	named = slices.DeleteFunc(slices.Clone(named), func(file string) bool { return !f.language.owns(file) || source.IsTestFile(file) })
	for _, file := range f.sources {
		at := slices.Index(named, file)
		if at < 0 {
			return 0
		}
		rank = max(rank, at+1)
	}
	return rank
}

// isShownIn reports whether the prompt shows a line of source that the fix changed or inserted next to.
func (f fix) isShownIn(prompt string) (bool, error) {
	for _, file := range f.sources {
		diff, err := git(f.dir(), "diff", "--unified=0", f.commit+"^", f.commit, "--", file)
		if err != nil {
			return false, err
		}
		text, err := git(f.dir(), "show", f.commit+"^:"+file)
		if err != nil {
			return false, err
		}
		isShown := func(line int) bool { return showsLine(prompt, text, line) }
		if len(namedIn(prompt, []string{file})) > 0 && slices.ContainsFunc(touchedLines(diff), isShown) {
			return true, nil
		}
	}
	return false, nil
}
