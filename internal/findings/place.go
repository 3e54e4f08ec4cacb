package findings

import (
	"net/url"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// A place is a line of a project file. The zero place is nowhere.
type place struct {
	// files lists what the printed path might mean, the likeliest first. Places with one path share it.
	files *[]string
	line  int
}

func (p place) found() bool { return p.files != nil }

func (p place) file() string {
	if p.files == nil {
		return ""
	}
	return (*p.files)[0]
}

func (p place) namesakes() []string {
	if p.files == nil || len(*p.files) == 1 {
		return nil
	}
	return (*p.files)[1:]
}

// Paths may hold spaces and brackets, so only the end of one can be recognised; the project says where it starts.
const (
	pathOpeners = " \t(\"'["
	maxPathCuts = 8
	maxMentions = 4
	// maxRemembered bounds each table that only saves work or adds detail.
	maxRemembered = 5000
)

var (
	// position matches what follows the path in `a.go:3:7`, `a.ts(3,7)`, `"a.py", line 3`, `A.java:[3,7]` and `a.ipynb:cell 2:3:7`.
	position = lazyregexp.New(`^(?::(\d{1,9})(?::\d+)?(?:-\d+(?::\d+)?)?|\((\d{1,9})(?:,\d+)+\)|(?:", |:)line (\d{1,9})|` +
		`:\[(\d{1,9})(?:,\d+)?\]|:cell[ _]\d+:\d+(?::\d+)?)`)
	fileScheme = lazyregexp.New(`^file://(?:/([A-Za-z]:))?`)
)

// locate finds the first place in the project that the line names.
func (t *tally) locate(l *line) {
	text, mentions := l.text, 0
	for i := 1; i < len(text)-1 && mentions < maxMentions; i++ {
		c, next := text[i], text[i+1]
		if c != ':' && c != '(' && c != '"' || !isDigit(next) && next != ',' && next != '[' && next != 'c' && next != 'l' {
			continue
		}
		path := text[:i]
		extension, first := hasExtension(path), mentions == 0 && !strings.ContainsAny(path, " \t:")
		if !extension && (!first || isDigit(text[0])) {
			continue
		}
		m := position.FindStringSubmatch(text[i:])
		if m == nil {
			continue
		}
		mentions++
		if start, at := t.fileEnding(path); at.found() {
			at.line = number(m[1] + m[2] + m[3] + m[4])
			l.place, l.before, l.after, l.foreign = at, text[:start], text[i+len(m[0]):], false
			return
		}
		if mentions == 1 && !l.indented() && (first || extension && strings.Contains(path, "/") && !strings.Contains(path, ": ")) {
			l.foreign, l.after = true, text[i+len(m[0]):]
		}
	}
}

func hasExtension(path string) bool {
	start := len(path)
	for start > 0 && isWordByte(path[start-1]) {
		start--
	}
	return start > 0 && start < len(path) && path[start-1] == '.' && isLetter(path[start])
}

// fileEnding finds the longest end of text that names a project file.
func (t *tally) fileEnding(text string) (start int, at place) {
	end := len(text)
	for range maxPathCuts {
		end = strings.LastIndexAny(text[:end], pathOpeners)
		if found := t.file(text[end+1:]); found.found() {
			start, at = end+1, found
		}
		if end < 0 {
			break
		}
	}
	return start, at
}

// file gives the project file that path names, with no line. Installed dependencies are not the project's.
func (t *tally) file(path string) place {
	if path == "" || path[0] == ' ' || path[0] == '\t' || t.command.Resolve == nil {
		return place{}
	}
	files, known := t.resolved[path]
	if !known {
		if found := slices.DeleteFunc(slices.Clone(t.command.Resolve(fromURL(path))), isDependency); len(found) > 0 {
			files = &found
		}
		if len(t.resolved) >= maxRemembered {
			clear(t.resolved)
		}
		t.resolved[strings.Clone(path)] = files
	}
	return place{files: files}
}

func isDependency(file string) bool {
	return strings.Contains("/"+file, "/node_modules/") || strings.Contains("/"+file, "/site-packages/")
}

func fromURL(path string) string {
	if !strings.HasPrefix(path, "file://") {
		return path
	}
	unescaped, err := url.PathUnescape(fileScheme.ReplaceAllString(path, "$1"))
	if err != nil {
		return path
	}
	return unescaped
}

// mention remembers the place that a line points at, for display.
func (t *tally) mention(l *line) {
	if l.place.found() && len(t.pointedAt) < maxRemembered {
		t.pointedAt = append(t.pointedAt, Place{l.place.file(), l.place.line, strings.Clone(clip(l.remark(), maxDetail))})
	}
}
