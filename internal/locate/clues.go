package locate

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
)

const (
	maxFindings = 40
	maxPlaces   = 200
	// maxOutput is how much of a command's output is searched for names.
	maxOutput = 64 << 10
	// margin is how many lines are shown on each side of a required one.
	margin = 3
)

// printedPath matches a path, and the line after it as compilers and stack traces write one.
var printedPath = lazyregexp.New(`File "([^"\n]+)", line (\d+)|([\pL\d_@./\\-]*[./][\pL\d_-]+)(?:(?::|\(|:? line )(\d+))?`)

// A trail is the search from one set of clues.
type trail struct {
	*index
	clues Clues
	// isPartial means that the index has only the files that the clues are among.
	isPartial bool
	// starts lists the blocks that a clue points right at.
	starts []*block
	// required holds the lines that are shown before any block: changes, and the uses of a name in the objective.
	required map[*file][]span
	// names weighs the names that the clues hold outside any file.
	names map[string]float64
	// terms weighs the words that the faulty code is likely to hold.
	terms map[string]float64
	// lookups keeps the answers of definitions.
	lookups map[lookup][]definition
	// knowsTest is set once the source of a failing test is found.
	knowsTest bool
}

// follow reads the clues, and follows the names in what they point at.
func follow(p Project, c Clues) *trail {
	isRename := slices.ContainsFunc(c.Words, asksForRename)
	paths, isPartial := c.Among, c.Among != nil && !isRename
	if !isPartial {
		paths = p.Files()
	}
	t := &trail{
		index: newIndex(p, paths), isPartial: isPartial, clues: c, required: map[*file][]span{},
		names: map[string]float64{}, terms: map[string]float64{}, lookups: map[lookup][]definition{},
	}
	if isRename {
		t.build(t.origin(), maxRenamedBytes)
	} else {
		t.build(t.origin(), maxIndexedBytes)
	}
	for _, failure := range c.Failures {
		t.readFailure(failure)
	}
	for _, sentence := range c.Words {
		t.readSentence(sentence)
	}
	for _, name := range c.Changed {
		t.readChange(name)
	}
	if f := t.open(c.File); f != nil {
		t.parse(f)
		for _, line := range c.Lines {
			t.require(f, span{line, line})
			t.startAt(f, span{line, line}, 1)
		}
	}
	t.spread()
	return t
}

// origin returns a path near the fault, from which a project that is too large to index whole is indexed.
func (t *trail) origin() string {
	origin := t.clues.File
	for _, failure := range t.clues.Failures {
		for _, finding := range findingsOf(failure) {
			if origin = cmp.Or(origin, finding.Test.File, finding.File); origin != "" {
				return origin
			}
			// A Go suite is an import path, which ends in the package's folder.
			for _, name := range t.paths {
				if folder := path.Dir(name) + "/"; len(folder) > len(origin) && strings.HasSuffix("/"+finding.Test.Suite+"/", "/"+folder) {
					origin = folder
				}
			}
		}
	}
	return origin
}

func findingsOf(failure Failure) []evidence.Finding {
	if failure.Evidence == nil {
		return nil
	}
	return failure.Evidence.Findings[:min(len(failure.Evidence.Findings), maxFindings)]
}

// startAt marks the blocks in a span as ones that a clue points right at. The weight says how surely, up to 1.
func (t *trail) startAt(f *file, s span, weight float64) {
	for _, b := range t.parse(f).blocksIn(s) {
		if b.start == 0 {
			t.starts = append(t.starts, b)
		}
		b.start = max(b.start, weight)
	}
}

func (t *trail) startAtFile(f *file, weight float64) { t.startAt(f, t.parse(f).all(), weight) }

// require has a span, with its margin, shown ahead of any ranked block.
func (t *trail) require(f *file, s span) {
	t.required[f] = append(t.required[f], span{max(1, s.first-margin), min(len(t.parse(f).lines), s.last+margin)})
}

func (t *trail) readFailure(failure Failure) {
	output := text.Clip(failure.Output, maxOutput)
	for _, finding := range findingsOf(failure) {
		if f := t.open(finding.File); f != nil && finding.Line > 0 {
			t.startAt(f, span{finding.Line, finding.Line}, 1)
		}
		if finding.Kind == evidence.FailedTest {
			t.readTest(finding)
		}
		t.addTerms(finding.Test.Name, 4)
		t.addTerms(finding.Message, 1.5)
		t.addNames(finding.Message, 0.5)
	}
	mentioned := t.readPlaces(output)
	output = withoutPaths(output)
	t.addTerms(output, 0.3)
	for _, f := range t.filesIn(failure.Command) {
		if !t.knowsTest || !f.isTest() {
			t.startAtFile(f, 0.4)
		}
	}
	if t.knowsTest {
		return
	}
	// With no failing test to go by, any name or file in the output may be the benchmark or the script.
	t.addNames(withoutPaths(failure.Command), 0.7)
	t.addNames(output, 0.5)
	if len(t.starts) == 0 {
		for _, f := range mentioned {
			t.startAtFile(f, 0.3)
		}
	}
}

// readPlaces starts at the lines that an output points at, and returns the files that it names with no line.
func (t *trail) readPlaces(output string) (mentioned []*file) {
	places := 0
	for _, m := range printedPath.FindAllStringSubmatch(output, -1) {
		paths := t.resolve(m[1] + m[3])
		if len(paths) != 1 || t.open(paths[0]) == nil {
			continue
		}
		f := t.open(paths[0])
		if line, err := strconv.Atoi(m[2] + m[4]); err == nil {
			t.startAt(f, span{line, line}, 0.7)
		} else if !slices.Contains(mentioned, f) && !f.isGenerated() {
			mentioned = append(mentioned, f)
		}
		if places++; places == maxPlaces {
			break
		}
	}
	return mentioned
}

// filesIn returns the files that a command or a sentence names, by path or as a Python module.
func (t *trail) filesIn(s string) (files []*file) {
	printed := strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`=:;,()<>|&", r) })
	for _, quote := range []string{`"`, "'", "`"} {
		printed = append(printed, strings.Split(s, quote)...)
	}
	for i, word := range printed {
		word = strings.TrimRight(word, ".")
		if i > 0 && printed[i-1] == "-m" {
			word = strings.ReplaceAll(word, ".", "/") + ".py"
		}
		// A word such as "test" is a path only if a file has just that one.
		if paths := t.resolve(word); len(paths) == 1 && (paths[0] == word || strings.ContainsAny(word, "./")) {
			if f := t.open(paths[0]); f != nil && !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
	}
	return files
}

// readTest starts at the declaration of a failed test.
func (t *trail) readTest(finding evidence.Finding) {
	name, _, _ := strings.Cut(finding.Test.Name, "[")
	var files []*file
	if f := t.open(finding.Test.File); f != nil {
		files = append(files, f)
	} else {
		files = t.filesOfTest(finding, name)
	}
	for _, f := range files {
		var best *source.Declaration
		bestMatch := 0
		for i, d := range t.parse(f).declarations {
			if d.Kind == source.Test && !strings.Contains(finding.Test.Name, d.Name) || d.Kind != source.Test && !holdsName(name, d.Name) {
				continue
			}
			match := 0
			for part := range strings.SplitSeq(d.Path, ".") {
				if strings.Contains(finding.Test.Suite+" "+finding.Test.Name, part) {
					match += len(part)
				}
			}
			if match > bestMatch {
				best, bestMatch = &f.declarations[i], match
			}
		}
		if best == nil {
			t.knowsTest = t.knowsTest || f.path == finding.File && finding.Line > 0
			continue
		}
		// Most of a long test is about other cases than the one that failed.
		t.startAt(f, span{best.First, best.Last}, min(1, 1.5*longBlock/float64(best.Last-best.First+1)))
		t.knowsTest = true
		return
	}
}

// filesOfTest guesses where a test is, when its runner does not say: in the files that hold the rarest word of its name.
func (t *trail) filesOfTest(finding evidence.Finding, name string) []*file {
	name, _, _ = strings.Cut(name, "/")
	var rarest []*file
	for _, word := range identifiers(name) {
		if all := t.holding(word).all; len(all) > 0 && (rarest == nil || len(all) < len(rarest)) {
			rarest = all
		}
	}
	scores := map[*file]float64{}
	for _, f := range rarest {
		scores[f] = float64(sharedFolders(f.path, finding.File))
		if f.path == finding.File || strings.HasSuffix(finding.Test.Suite, path.Dir(f.path)) {
			scores[f] += 100
		}
	}
	return byScore(scores)[:min(len(scores), maxDefiningFiles)]
}

func (t *trail) readChange(name string) {
	f := t.open(name)
	if f == nil {
		return
	}
	before := ""
	if t.clues.Before != nil {
		before = t.clues.Before(name)
	}
	for _, h := range text.Diff(before, f.text) {
		changed := span{h.NewStart + 1, h.NewStart + max(1, len(h.New))}
		t.require(f, changed)
		t.startAt(f, changed, 0.5)
	}
	if len(t.required[f]) == 0 {
		t.require(f, span{1, 1})
	}
}
