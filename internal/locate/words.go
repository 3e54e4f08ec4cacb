package locate

import (
	"path"
	"slices"
	"strings"
)

// readSentence starts at the files that a sentence names. Where it writes a name as code, lines that use the name must be shown.
func (t *trail) readSentence(sentence string) {
	for _, f := range t.filesIn(sentence) {
		t.startAtFile(f, 0.8)
		sentence = strings.ReplaceAll(sentence, path.Base(f.path), "")
	}
	sentence = withoutPaths(sentence)
	t.addTerms(sentence, 2)
	isRename := asksForRename(sentence)
	for at, name := range identifiers(sentence) {
		isCode, holders := looksLikeCode(sentence, at, name), t.holding(name)
		switch {
		case !isCode && isFiller(strings.ToLower(name)):
		case isCode && (isRename || len(holders.all) <= namedFiles), isRename && t.isDefined(name):
			t.names[name] = 1
			t.requireUses(name, isRename)
		case isCode:
			t.names[name] = 1
		case t.clues.File == "":
			t.names[name] = max(t.names[name], 0.3)
		}
	}
}

func asksForRename(sentence string) bool { return strings.Contains(strings.ToLower(sentence), "renam") }

func (t *trail) isDefined(name string) bool { return len(t.definitions(name, nil)) > 0 }

// requireUses requires the lines that hold a name: all of them for a rename, and else the first in each file of code.
func (t *trail) requireUses(name string, isRename bool) {
	holders := t.holding(name).all
	for _, f := range holders[:min(len(holders), maxNamedFiles)] {
		if !isRename && (f.isData || f.isTest()) {
			continue
		}
		for _, l := range t.parse(f).lines {
			if holdsName(l.Raw, name) {
				if t.require(f, span{l.Number, l.Number}); !isRename {
					break
				}
			}
		}
	}
}

// withoutPaths drops the paths from a message, since the names of folders say nothing of the fault.
func withoutPaths(s string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(s), func(word string) bool { return strings.Contains(word, "/") }), " ")
}

func (t *trail) addTerms(s string, weight float64) {
	for _, name := range identifiers(s) {
		for _, term := range termsOf(name) {
			t.terms[term] = max(t.terms[term], weight)
		}
	}
}

// addNames takes the names in a message. Plain words count for less, since most are only English.
func (t *trail) addNames(s string, weight float64) {
	for at, name := range identifiers(s) {
		if looksLikeCode(s, at, name) {
			t.names[name] = max(t.names[name], weight)
		} else if t.clues.File == "" && !isFiller(strings.ToLower(name)) {
			t.names[name] = max(t.names[name], weight/4)
		}
	}
}
