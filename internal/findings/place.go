package findings

import (
	"net/url"
	"strconv"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// A place is a line of a project file. The zero place is nowhere.
type place struct {
	file string
	line int
}

// Paths may hold spaces and brackets, so only the end of one can be recognised; the project says where it starts.
const (
	pathOpeners = " \t(\"'["
	maxPathCuts = 8
	maxMentions = 4
)

var (
	// position matches the end of `a.go:3:7`, `a.ts(3,7)` and `"a.py", line 3`.
	position   = lazyregexp.New(`(\.[A-Za-z]\w*)(?::(\d{1,9})(?::\d+)?|\((\d{1,9}),\d+\)|", line (\d{1,9}))`)
	dependency = lazyregexp.New(`(^|/)(node_modules|site-packages)/`)
	fileScheme = lazyregexp.New(`^file://(?:/([A-Za-z]:))?`)
)

func (t *transcript) locate(text string) line {
	for _, m := range position.FindAllStringSubmatchIndex(text, maxMentions) {
		pathEnd := m[3]
		start, file := t.fileEnding(text[:pathEnd])
		if file == "" {
			continue
		}
		number, _ := strconv.Atoi(string(position.ExpandString(nil, "$2$3$4", text, m)))
		return line{text: text, place: place{file, number}, before: text[:start], after: text[m[1]:]}
	}
	return line{text: text}
}

// fileEnding finds the longest end of text that names a project file.
func (t *transcript) fileEnding(text string) (start int, file string) {
	end := len(text)
	for range maxPathCuts {
		end = strings.LastIndexAny(text[:end], pathOpeners)
		if found := t.file(text[end+1:]); found != "" {
			start, file = end+1, found
		}
		if end < 0 {
			break
		}
	}
	return start, file
}

// file gives the project file that path names, or "". Installed dependencies are not the project's.
func (t *transcript) file(path string) string {
	if path == "" || path[0] == ' ' || path[0] == '\t' {
		return ""
	}
	file, known := t.resolved[path]
	if !known {
		if found, ok := t.resolve(fromURL(path)); ok && !dependency.MatchString(found) {
			file = found
		}
		t.resolved[path] = file
	}
	return file
}

func fromURL(path string) string {
	if !fileScheme.MatchString(path) {
		return path
	}
	unescaped, err := url.PathUnescape(fileScheme.ReplaceAllString(path, "$1"))
	if err != nil {
		return path
	}
	return unescaped
}

// placesIn lists the places that the lines name, in order.
func placesIn(lines []line) []place {
	var places []place
	for _, l := range lines {
		if l.place.file != "" {
			places = append(places, l.place)
		}
	}
	return places
}

// orFile falls back on the file itself when no line of it is known.
func orFile(places []place, file string) []place {
	if len(places) == 0 {
		return []place{{file: file}}
	}
	return places
}
