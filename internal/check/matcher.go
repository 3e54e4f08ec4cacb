package check

import (
	"bytes"
	"regexp"
)

const (
	// A matcher searches its window once that holds windowBytes.
	windowBytes = 1 << 20
	// overlapBytes at the window's end are searched again with what follows, so that a match may be that long.
	overlapBytes = 64 << 10
	// enoughMatches is as far as a matcher counts.
	enoughMatches = 100
)

// A matcher is a writer that finds a pattern in a stream of any length, in bounded memory.
type matcher struct {
	pattern *regexp.Regexp
	window  []byte
	count   int
	// first is the first match's first group, or else the whole of it.
	first string
}

func (m *matcher) Write(p []byte) (int, error) {
	if m.count < enoughMatches {
		m.window = append(m.window, p...)
	}
	if len(m.window) >= windowBytes {
		end := len(m.window) - overlapBytes
		// The next window starts a line, where one is near, so that ^ keeps its meaning.
		if line := bytes.LastIndexByte(m.window[:end], '\n'); line > end-overlapBytes {
			end = line + 1
		}
		m.window = append(m.window[:0], m.window[m.search(end):]...)
	}
	return len(p), nil
}

// search counts the matches that start before end, and returns where the next search must start.
func (m *matcher) search(end int) int {
	next := end
	for _, at := range m.pattern.FindAllSubmatchIndex(m.window, enoughMatches-m.count) {
		if at[0] >= end {
			break
		}
		if group := min(2, len(at)-2); m.count == 0 && at[group] >= 0 {
			m.first = string(m.window[at[group]:at[group+1]])
		}
		m.count, next = m.count+1, max(next, at[1])
	}
	return next
}

// found ends the stream, and returns the number of matches.
func (m *matcher) found() int {
	if m.pattern != nil {
		m.search(len(m.window) + 1)
		m.pattern, m.window = nil, nil
	}
	return m.count
}
