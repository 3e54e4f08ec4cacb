package reply

import (
	"path"
	"strconv"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
)

var (
	lineNumber = lazyregexp.New(`^ *(\d{1,7})(?: ?([|│→]) ?|\t|:(?: |\n|$))`)
	// pathLabel matches a line that holds one name: bare, in Markdown's emphasis, after "File:", or in a comment.
	pathLabel = lazyregexp.New("^\\s*(#+|//|--|;|/\\*|<!--)?\\s*[*`]*(?i:(file ?path|file ?name|file|path): *)?[*` ]*(.+?)[*`:]*\\s*(?:\\*/|-->)?\\s*$")
)

// withoutPath drops a first line that only names the file. A line that the file had, or that is the whole change, stays.
// So does a comment, which may be a wanted header, unless the file can have nothing in that place.
func withoutPath(content, file, current string) string {
	first, rest, _ := strings.Cut(content, "\n")
	label := pathLabel.FindStringSubmatch(first)
	if label == nil || isBlank(rest) || lineSet(current)[strings.TrimSpace(first)] || strings.TrimSpace(rest) == strings.TrimSpace(current) {
		return content
	}
	comment, key, name := label[1], label[2], path.Clean(strings.ReplaceAll(label[3], `\`, "/"))
	if !strings.HasSuffix("/"+file, "/"+name) && !strings.HasSuffix(name, "/"+file) {
		return content
	}
	rest = strings.TrimLeft(rest, "\n")
	mustLead := strings.HasPrefix(rest, "#!") || strings.HasPrefix(rest, "<?") || path.Ext(file) == ".json" || path.Ext(file) == ".ipynb"
	if comment != "" && !mustLead && !strings.EqualFold(key, "filepath") {
		return content
	}
	return rest
}

// A numbering describes the numbers at the head of some lines.
type numbering struct {
	// all means that every line that is not blank has a number, and rising that none is lower than the one before.
	all, rising bool
	// gutter means that a bar or an arrow follows each, as in a listing and seldom in a file.
	gutter       bool
	first, count int
}

// splitNumbers returns the lines without their numbers.
func splitNumbers(lines []string) ([]string, numbering) {
	bare := make([]string, len(lines))
	found, last := numbering{all: true, rising: true, gutter: true}, -1
	for i, line := range lines {
		match := lineNumber.FindStringSubmatch(line)
		if match == nil {
			bare[i], found.all = line, found.all && isBlank(line)
			continue
		}
		bare[i] = strings.TrimSuffix(line[len(match[0]):], "\n") + "\n"
		n, _ := strconv.Atoi(match[1]) // The pattern admits only short numbers.
		if found.count++; found.count == 1 {
			found.first = n
		}
		found.rising, found.gutter, last = found.rising && n >= last, found.gutter && match[2] != "", n
	}
	found.all = found.all && found.count > 0
	return bare, found
}

// withoutLineNumbers reads a file that was sent as a numbered listing. The numbers stay where they can be the file's
// own: it is new, it had them, or they are the whole change.
func withoutLineNumbers(content, current string) (string, error) {
	lines, numbers := splitNumbers(text.Lines(content))
	if !numbers.all || !numbers.rising || isBlank(current) {
		return content, nil
	}
	bare, own := strings.Join(lines, ""), lineSet(current)
	if _, had := splitNumbers(text.Lines(current)); 2*had.count >= len(own) || strings.TrimSpace(bare) == strings.TrimSpace(current) {
		return content, nil
	}
	switch {
	case !numbers.gutter && shared(lineSet(bare), own) == 0:
		return content, nil
	case numbers.first > 1:
		return "", refuse(screenTruncation, "the block is a numbered listing that starts at line %d; send the whole file, with no line numbers", numbers.first)
	}
	return bare, nil
}
