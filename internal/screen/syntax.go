package screen

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

// lenientJSON matches the files whose readers also take comments and trailing commas.
var lenientJSON = lazyregexp.New(`(?:^|/)(?:[jt]sconfig[^/]*|\.?devcontainer|\.eslintrc|\.vscode/[^/]+)\.json$|\.json[c5]$`)

// brokeJSON holds a file that was a JSON object or array to staying one. Notebooks and many other kinds of file are
// JSON under a name of their own, so the text decides wherever the name does not.
func brokeJSON(c *comparison) string {
	before := strings.TrimSpace(c.Before)
	isDocument := strings.HasPrefix(before, "{") || strings.HasPrefix(before, "[")
	if c.lang != source.JSON && c.lang != source.Unknown || !isDocument || !json.Valid([]byte(before)) {
		return ""
	}
	// One line of JSON may be the first record of many.
	if lenientJSON.MatchString(c.File) || c.lang == source.Unknown && !strings.Contains(before, "\n") && isJSONLines(c.After) {
		return ""
	}
	mistake, broken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(c.After), new(json.RawMessage)))
	if !broken {
		return ""
	}
	line := 1 + strings.Count(c.After[:max(mistake.Offset-1, 0)], "\n")
	return fmt.Sprintf("the file was valid JSON and no longer is, at line %d (%v); mind the commas, and escape quotes and line breaks inside strings", line, mistake)
}

func isJSONLines(text string) bool {
	for line := range strings.Lines(text) {
		if !isBlank(line) && !json.Valid([]byte(line)) {
			return false
		}
	}
	return true
}
