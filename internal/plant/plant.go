// Package plant finds the small faults that could be planted in a source file, to see whether its tests notice.
//
// It reads the text with no parser, so some faults will not build. In
//
//	if n < limit && ready {
//
// it finds `<=` and `>=` for `<`, and `||` for `&&`. Comments, literals, tests and logging are left alone.
package plant

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/text"
)

// A Fault is one small change to one line.
type Fault struct {
	File string
	// Line counts from 1.
	Line int
	// Key identifies the fault while other lines of the file change.
	Key string

	// The fault puts replacement in place of the line's bytes from start up to end.
	raw         string
	start, end  int
	replacement string
	isDrop      bool
}

// Faults lists every fault that could be planted in a file's clean text, in order.
func Faults(file, clean string) []Fault {
	var all []Fault
	seen := map[string]int{}
	for _, site := range sites(file, clean) {
		for _, f := range site.faults() {
			f.File, f.Line, f.raw = file, site.Number, site.Raw
			key := fmt.Sprintf("%s\x00%s\x00%d\x00%s", site.within, strings.TrimSpace(site.Raw), f.start-len(site.Indent()), f.replacement)
			seen[key]++
			f.Key = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, key, seen[key])))[:16]
			all = append(all, f)
		}
	}
	return all
}

// Changed lists the faults on the lines that a change to the file has added or rewritten.
func Changed(file, before, after string) []Fault {
	isNew := map[int]bool{}
	for _, hunk := range text.Diff(before, after) {
		for i := range hunk.New {
			isNew[hunk.NewStart+i+1] = true
		}
	}
	if len(isNew) == 0 {
		return nil
	}
	return slices.DeleteFunc(Faults(file, after), func(f Fault) bool { return !isNew[f.Line] })
}

// Choose takes at most n faults, in an order that is as good as random and that only the source decides.
// An edit changes little of the choice, so that the shares of two versions can be compared.
func Choose(all []Fault, n int) []Fault {
	chosen := slices.SortedFunc(slices.Values(all), func(a, b Fault) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.File, b.File)) })
	return chosen[:min(n, len(chosen))]
}

// In returns the clean text in which the fault was found, with the fault planted.
func (f Fault) In(clean string) string {
	lines := text.Lines(clean)
	line := lines[f.Line-1]
	lines[f.Line-1] = line[:f.start] + f.replacement + line[f.end:]
	return strings.Join(lines, "")
}

// StillPass starts what is said of any survivor.
const StillPass = "the tests still pass"

// Survived says that the tests did not notice the fault.
func (f Fault) Survived() string {
	old := f.raw[f.start:f.end]
	switch {
	case f.isDrop:
		return StillPass + " without this statement"
	case f.replacement == "":
		return fmt.Sprintf(StillPass+" without the `%s` in `%s`", strings.TrimSpace(old), f.around())
	case strings.Count(f.raw, old) > 1:
		return fmt.Sprintf(StillPass+" with `%s` for the `%s` in `%s`", f.replacement, old, f.around())
	}
	return fmt.Sprintf(StillPass+" with `%s` here, in place of `%s`", f.replacement, old)
}

// around returns the fault's place with a word on each side.
func (f Fault) around() string {
	before, after := strings.TrimRight(f.raw[:f.start], " "), strings.TrimLeft(f.raw[f.end:], " ")
	from, to := strings.LastIndexAny(before, " \t")+1, len(f.raw)
	if space := strings.IndexByte(after, ' '); space >= 0 {
		to -= len(after) - space
	}
	return text.OneLine(f.raw[from:to], 60)
}

// Lines returns the line without the fault and with it, trimmed.
func (f Fault) Lines() (original, faulty string) {
	return strings.TrimSpace(f.raw), strings.TrimSpace(f.raw[:f.start] + f.replacement + f.raw[f.end:])
}
