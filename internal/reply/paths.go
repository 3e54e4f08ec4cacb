package reply

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

const longestLabel = 400

var (
	// labelLead matches a heading's or a list's mark, and labelKey the words that announce a path.
	labelLead = lazyregexp.New(`^(?:(?:#{1,6}|[-*+>]|\d+[.)]|[-=]{2,})\s+)+`)
	labelKey  = lazyregexp.New(`(?i)^(?:((?:(?:new|updated|modified|create) )?(?:file ?path|file ?name|file|path)(?: \d+)?)\**:|(?:new|updated?|modified|modify|fixed|corrected|create|edit|in|file)(?: file)?:? )`)
	labelNote = lazyregexp.New(`(?:\s+\([^()]*\)|\s+[-=]{2,})$`)

	fileName      = lazyregexp.New(`(?:\.[A-Za-z][\w-]*|(?:^|/)(?:[A-Z][a-z]+file|LICENSE|README))$`)
	commonEnding  = lazyregexp.New(`^\.(?:[a-z\d]{1,4}|R|astro|cmake|example|gradle|graphql|ipynb|jsonl|properties|svelte)$`)
	commentedLine = lazyregexp.New(`^\s*(?:#|//|--|;+|/\*|<!--)\s*(.*?)\s*(?:\*/|-->)?\s*$`)
	// infoPath matches what follows a fence's language: go:a.go, go a.go or go title="a.go".
	infoPath = lazyregexp.New(`^[\w+#-]*[: ]\s*(?:\w+=)?(.+)$`)
)

// pathIn returns the path that a line holds, if it holds nothing else. A name that no file has must look like a path.
func (p *project) pathIn(line string) (string, bool) {
	if line = strings.TrimSpace(line); len(line) > longestLabel {
		return "", false
	}
	name, _ := unwrap(line)
	if file := cleanPath(name); p.exists(file) {
		return file, true
	}
	name, quoted := unwrap(labelLead.ReplaceAllString(line, ""))
	announced := false
	if key := labelKey.FindStringSubmatch(name); key != nil && !quoted && !p.exists(cleanPath(name)) {
		announced = key[1] != ""
		name, quoted = unwrap(name[len(key[0]):])
	}
	file := cleanPath(name)
	if p.exists(file) {
		return file, true
	}
	switch {
	case file == "" || strings.ContainsAny(file, "`*\"<>|?:=\t\x00") || strings.HasSuffix(name, "/"):
		return "", false
	case strings.Contains(file, " "):
		return file, fileName.MatchString(file) && (announced || quoted || p.isSpacedPath(file))
	}
	return file, announced || fileName.MatchString(file) && !p.isMemberName(file) || isOutside(file) && path.Base(file) != file
}

// isMemberName tells a name such as Cart.total from a file's, by its ending.
func (p *project) isMemberName(name string) bool {
	ending := path.Ext(name)
	return ending != "" && ending != name && !strings.Contains(name, "/") && !commonEnding.MatchString(ending) &&
		source.LanguageOf(name, "") == source.Unknown && !slices.ContainsFunc(p.Shown, func(file string) bool { return path.Ext(file) == ending })
}

// isSpacedPath tells a new path with spaces from a sentence or a command that ends in a path.
func (p *project) isSpacedPath(file string) bool {
	words := strings.Fields(file)
	if slices.ContainsFunc(words, p.exists) || slices.ContainsFunc(words[:len(words)-1], fileName.MatchString) {
		return false
	}
	inShownFolder := slices.ContainsFunc(p.Shown, func(shown string) bool { return path.Dir(shown) == path.Dir(file) })
	return strings.Contains(file, "/") && inShownFolder || strings.Contains(file[:strings.LastIndex(file, " ")], "/") && len(words) <= 3
}

// unwrap takes off the emphasis, quotes, colon and note in brackets around a name.
func unwrap(name string) (bare string, quoted bool) {
	for {
		bare = strings.TrimRight(strings.Trim(name, "* \t"), ":")
		bare = labelNote.ReplaceAllString(bare, "")
		if last := len(bare) - 1; last > 0 && bare[0] == bare[last] && strings.IndexByte("`\"'", bare[0]) >= 0 {
			bare, quoted = bare[1:last], true
		}
		if bare == name {
			return bare, quoted
		}
		name = bare
	}
}

// cleanPath also undoes Markdown's escape of an underscore, and Windows' separators.
func cleanPath(name string) string {
	if !strings.Contains(name, "/") && !strings.HasPrefix(name, `\_`) { // As in pkg\__init__.py.
		name = strings.ReplaceAll(name, `\__`, "/__")
	}
	name = path.Clean(strings.ReplaceAll(strings.ReplaceAll(name, `\_`, "_"), `\`, "/"))
	if name == "." {
		return ""
	}
	return name
}

// pathInInfo returns the path on the line of an opening fence.
func (p *project) pathInInfo(line string) (string, bool) {
	info := strings.TrimSpace(strings.TrimLeft(line, " \t`~"))
	if m := infoPath.FindStringSubmatch(info); m != nil && !p.exists(cleanPath(info)) {
		info = m[1]
	} else if !strings.ContainsAny(info, "./") {
		return "", false // A language may share its name with a file.
	}
	return p.pathIn(info)
}

// pathInFirstLine returns the path that a fenced text starts with, and that line's index among the part's lines.
func (p *project) pathInFirstLine(fenced part) (string, int) {
	first := firstOf(fenced.body)
	comment := commentedLine.FindStringSubmatch(first)
	label := first
	if comment != nil {
		label = comment[1]
	}
	file, ok := p.pathIn(label)
	switch {
	case !ok || strings.HasPrefix(first, "#!"):
		return "", 0
	case file != p.File && p.lines(p.File)[strings.TrimSpace(first)]:
		return "", 0
	case p.fits(fenced, file):
		return file, 1
	case comment == nil && !labelKey.MatchString(strings.Trim(first, "* ")), fenced.isSample() && (p.File != "" || path.Ext(file) != "."+fenced.language):
		return "", 0
	case !p.exists(file) && len(p.owners(fenced)) == 1 && endsAlike(file, p.owners(fenced)[0]):
		return p.owners(fenced)[0], 1
	}
	return file, 1
}
