package reply

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

// Files is what a reply is read against.
type Files struct {
	// File is the file that a bare block stands for, or "" if the run names none.
	File string
	// Shown lists the files that the prompt showed, best first.
	Shown []string
	// Read gives a file's clean text in the attempt in hand. It always succeeds for File.
	Read func(file string) (clean string, ok bool)
}

// A Proposal is a generator's answer: a change, its reason for giving none, or what it wants to see first.
type Proposal struct {
	// Change holds the whole new text of each file. A file that the reply only repeats is left out, unless nothing else changes.
	Change tree.Change
	// Edited marks the texts that search/replace blocks made, so that what they lack was deleted on purpose.
	Edited map[string]bool
	// Blocked may come with a change, if the reply holds both.
	Blocked  string
	Requests []Request
}

var blockedPrefix = lazyregexp.New(`^(?:BLOCKED:|\*\*BLOCKED(?::\*\*|\*\*:))`)

// Blocked returns the reason that follows "BLOCKED:" at the start of any line of a coding agent's message, or "".
func Blocked(message string) string {
	lines := text.Lines(text.Clean(message))
	for i, line := range lines {
		if prefix := blockedPrefix.FindStringIndex(line); prefix != nil {
			return cmp.Or(strings.TrimSpace(strings.Join(lines[i:], "")[prefix[1]:]), noReason)
		}
	}
	return ""
}

const noReason = "no reason was given"

// Parse reads a generator's reply. Truncated says that the model hit its output limit. Each text returned is clean
// and ends as its file does. A path is cleaned, but may lie outside the project. Every error is an *Error.
func Parse(reply string, truncated bool, files Files) (Proposal, error) {
	if truncated {
		return Proposal{}, refuse(screenTruncation, "the reply was cut off at the output limit; send a shorter one")
	}
	p := newProject(files)
	reply = trimBlankLines(dropReasoning(text.Clean(reply), p.shownText()))
	if reply == "" {
		return Proposal{}, refuse(screenTruncation, "the reply holds no answer; send the file in one fenced block")
	}
	prefix := blockedPrefix.FindStringIndex(reply)
	if prefix == nil {
		return p.parse(reply)
	}
	reason := cmp.Or(strings.TrimSpace(reply[prefix[1]:]), noReason)
	// Small models head a fix with the word, so code that follows it is kept beside the reason.
	var proposal Proposal
	if strings.Contains(reason, "\n```") {
		proposal, _ = p.parse(reason) // Code that is no change only illustrates the reason.
	}
	proposal.Blocked, proposal.Requests = reason, nil
	return proposal, nil
}

func (p *project) parse(reply string) (Proposal, error) {
	lines := text.Lines(reply + "\n")
	found := scan(lines, p)
	deleted, err := p.deletions(found)
	switch {
	case err != nil:
		return Proposal{}, err
	case len(deleted) == 0 && len(found.requests()) > 0 && !slices.ContainsFunc(found.parts, p.isChange):
		requests, err := parseRequests(found.requests())
		return Proposal{Requests: requests}, err
	case len(deleted) == 0 && p.isAllAboutFile(found.parts):
		return p.oneFile(lines)
	case found.fault != nil:
		return Proposal{}, found.fault
	}
	return p.severalFiles(found.parts, deleted)
}

// oneFile reads a reply that is all about Files.File.
func (p *project) oneFile(reply []string) (Proposal, error) {
	current := p.text(p.File)
	blocks := unindentEdits(reply, current)
	edited := holdsEdits(blocks) && !p.hasSearchMarker(p.File)
	var payload string
	var err error
	if edited {
		payload, err = applyEdits(blocks, current)
	} else {
		payload, err = wholeFile(reply, p.File, current)
	}
	if err == nil {
		payload, err = finish(payload, current)
	}
	if err != nil {
		return Proposal{}, err
	}
	return Proposal{Change: tree.Change{p.File: {Content: payload}}, Edited: map[string]bool{p.File: edited}}, nil
}

func (p *project) severalFiles(parts []part, deleted []string) (Proposal, error) {
	byFile, err := p.assign(parts, deleted)
	if err != nil {
		return Proposal{}, err
	}
	proposal := Proposal{Change: tree.Change{}, Edited: map[string]bool{}}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		payload, edited, err := p.newText(file, byFile[file])
		if err != nil {
			return Proposal{}, inFile(file, err)
		}
		if !p.exists(file) || payload != p.text(file) {
			proposal.Change[file], proposal.Edited[file] = tree.File{Content: payload}, edited
		}
	}
	for _, file := range deleted {
		if _, changed := proposal.Change[file]; changed {
			return Proposal{}, refuse(screenFormat, "the reply both changes and deletes %s; do one or the other", file)
		}
		proposal.Change[file] = tree.File{Deleted: true}
	}
	if len(proposal.Change) == 0 {
		for file := range byFile {
			proposal.Change[file] = tree.File{Content: p.text(file)}
		}
	}
	if len(proposal.Change) > 0 {
		return proposal, nil
	}
	return Proposal{}, refuse(screenFormat, "the reply changes no file; send a line with a file's path, and then its fenced text or search/replace blocks")
}

// newText returns what a file's parts make of it.
func (p *project) newText(file string, parts []part) (payload string, edited bool, err error) {
	current := p.text(file)
	var edits, texts []string
	for _, each := range parts {
		if each.edit {
			edits = append(edits, unindentEdits(each.lines, current)...)
			continue
		}
		whole, err := p.wholeText(file, each)
		if err != nil {
			return "", false, err
		}
		if repeats := p.exists(file) && strings.TrimSpace(whole) == strings.TrimSpace(current); !repeats && !slices.Contains(texts, whole) {
			texts = append(texts, whole)
		}
		if len(texts) > 1 {
			return "", false, refuse(screenFormat, "the reply has two texts for it; send one whole text, or search/replace blocks")
		}
	}
	switch {
	case len(texts) > 0 && len(edits) > 0:
		return "", false, refuse(screenFormat, "the reply has both a whole text and search/replace blocks for it; send one or the other")
	case len(texts) > 0:
		payload, err = finish(texts[0], current)
		return payload, false, err
	case len(edits) == 0:
		return current, false, nil
	case !p.exists(file) && !createsFile(edits):
		return "", false, refuse(screenFormat, "there is no such file to edit; check the path, or send a new file whole")
	}
	if payload, err = applyEdits(edits, current); err == nil {
		payload, err = finish(payload, current)
	}
	return payload, true, err
}

func (p *project) wholeText(file string, fenced part) (string, error) {
	lines := fenced.lines
	if fenced.labelLine > 0 && !p.lines(file)[strings.TrimSpace(lines[fenced.labelLine])] {
		lines = slices.Concat(lines[:1], skipBlank(lines[fenced.labelLine+1:]))
	}
	if blocks, closed := splitBlocks(lines); closed && len(blocks) == 1 && isBlank(blocks[0].content()) && isBlank(p.text(file)) {
		return "", nil // A new file may be empty, as __init__.py often is.
	}
	return wholeFile(lines, file, p.text(file))
}

// finish makes a new text end as the current one does, and refuses what cannot be a file.
func finish(payload, current string) (string, error) {
	if payload = text.Clean(payload); !isBlank(current) {
		payload = text.SavedLike(current, payload)
	}
	if err := text.Validate(payload); err != nil {
		return "", refuse(screenFormat, "the new text is %v", err)
	}
	if gap := copiedGap(payload, current); gap != "" {
		return "", refuse(screenTruncation, "the new text copies %q, which only marks a gap in the excerpts; "+
			"send search/replace blocks that quote lines from one side of a gap", gap)
	}
	return payload, nil
}

// trimBlankLines trims the space around a reply, but keeps the indent of a first search marker, which its block shares.
func trimBlankLines(reply string) string {
	trimmed := strings.TrimSpace(reply)
	if !strings.HasPrefix(trimmed, searchMarker) {
		return trimmed
	}
	before, _, _ := strings.Cut(reply, searchMarker)
	return indentOf(before[strings.LastIndex(before, "\n")+1:]) + trimmed
}
