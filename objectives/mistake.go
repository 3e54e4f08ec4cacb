package objectives

import (
	"fmt"
	"slices"
	"strings"
)

// A Mistake is one thing wrong with an objective.
type Mistake struct {
	// Path is the objective's file; empty for a personal objective.
	Path string
	// Line and Column count from 1, the column in code points.
	Line, Column int
	Message      string
}

// Error gives "path:line:column: message", or the message alone when there is no file.
func (m Mistake) Error() string {
	if m.Path == "" {
		return m.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", m.Path, m.Line, m.Column, m.Message)
}

// Mistakes is the error that [Parse] returns: everything that is wrong, in the order of the file.
type Mistakes []Mistake

// And adds those that are not among them yet. A folder's mistakes repeat those of the folders above it.
func (ms Mistakes) And(more Mistakes) Mistakes {
	return append(ms, slices.DeleteFunc(slices.Clone(more), func(m Mistake) bool { return slices.Contains(ms, m) })...)
}

// Error gives a line for each mistake in a file. Those of a personal objective share one line.
func (ms Mistakes) Error() string {
	separator := "; "
	messages := make([]string, len(ms))
	for i, m := range ms {
		messages[i] = m.Error()
		if m.Path != "" {
			separator = "\n"
		}
	}
	return strings.Join(messages, separator)
}
