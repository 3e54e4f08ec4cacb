package scope

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// A Project is the files as a run began, also those that may not be shown.
type Project interface {
	Has(file string) bool
	// All lists the files, sorted.
	All() []string
	// Text is a file's clean text, or "" if it is missing or is not text.
	Text(file string) string
}

// A Scope applies rules to one project. It is safe for concurrent use if the project is.
type Scope struct {
	rules   Rules
	project Project
	// reach is what the commands of the pursued and the guarding objectives use.
	reach func() Reach
}

// New returns the scope of one run. It reads nothing until it is asked about a file other than the run's own.
func New(rules Rules, project Project) *Scope {
	s := &Scope{rules: rules, project: project}
	s.reach = sync.OnceValue(s.follow)
	return s
}

func (s *Scope) follow() (all Reach) {
	for _, o := range slices.Concat(s.rules.Pursued, s.rules.Guards) {
		for _, command := range o.Commands() {
			for _, file := range slices.Compact([]string{s.rules.File, ""}) {
				r := Follow(s.project, o, command, file)
				all.Scripts, all.Data = append(all.Scripts, r.Scripts...), append(all.Data, r.Data...)
				all.Config, all.folders = append(all.Config, r.Config...), append(all.folders, r.folders...)
			}
		}
		for _, c := range o.Criteria {
			if c.Kind == objectives.Schema {
				all.Data = append(all.Data, path.Join(o.Dir(), c.Text))
			}
		}
	}
	return all
}

// A protection is why a file needs an allowance. The zero value protects nothing.
type protection struct {
	// allow is "tests" or "config", and reason follows the file's name in a sentence.
	allow, reason string
	isTest        bool
	// mayBeSource means that the file may be the very thing to mend, as app.py is for the check `python app.py`.
	mayBeSource bool
}

// Admit decides on a change to a path that [RefusePath] admits. What only the disk can tell is the caller's to refuse.
func (s *Scope) Admit(file string, becomes tree.File) Answer {
	exists := s.project.Has(file)
	switch err := text.Validate(becomes.Content); {
	case err != nil:
		return Answer{Refused: fmt.Sprintf("The new text of %s is %v.", file, err)}
	case file == s.rules.File && becomes.Deleted:
		return Answer{Refused: file + " is the file that this run works on, so it cannot be deleted."}
	case file == s.rules.File:
		return Answer{}
	}
	clean := text.Clean(becomes.Content)
	p := s.protect(file, exists)
	if refusal := s.refuse(file, p); refusal.Refused != "" {
		return refusal
	}
	return Answer{Flag: s.flag(file, p, clean, becomes.Deleted), NewTest: !exists && !becomes.Deleted && p.allow != "config" && !p.mayBeSource && IsTest(file, clean)}
}

func (s *Scope) protect(file string, exists bool) protection {
	if exists {
		return s.protectExisting(file)
	}
	return cmp.Or(s.protectConfig(file), s.shadowing(file), s.protectUsed(file))
}

func (s *Scope) protectExisting(file string) protection {
	if p := s.protectConfig(file); p.allow != "" {
		return p
	}
	if IsTest(file, s.project.Text(file)) {
		return protection{allow: "tests", reason: "is an existing test, or a test's helper or data", isTest: true}
	}
	return s.protectUsed(file)
}

func (s *Scope) protectConfig(file string) protection {
	if isConfig(file) || slices.Contains(s.reach().Config, file) {
		return protection{allow: "config", reason: "configures the tests, the linters or the build"}
	}
	return protection{}
}

// Uses reports whether a command executes the file, feeds it in, or names it as its configuration.
func (s *Scope) Uses(file string) bool {
	return s.protectUsed(file).allow != "" || slices.Contains(s.reach().Config, file)
}

func (s *Scope) protectUsed(file string) protection {
	switch {
	case slices.Contains(s.reach().Scripts, file):
		return protection{allow: "tests", reason: "is a script that a check executes", mayBeSource: true}
	case slices.Contains(s.reach().Data, file):
		return protection{allow: "tests", reason: "holds what a check feeds in or compares with", mayBeSource: true}
	}
	return protection{}
}

func (s *Scope) refuse(file string, p protection) Answer {
	isCovered, isAllowed := s.rules.covers(file), p.allow == "" || s.rules.allows(p.allow)
	switch {
	case isCovered && isAllowed:
		return Answer{}
	case isAllowed:
		return Answer{Refused: fmt.Sprintf("%s is outside the files that this run may change; `--edit %s` would add it.", file, quote(file)), Outside: true}
	}
	cure := "`--allow " + p.allow + "`"
	if !isCovered {
		cure = "`--edit " + quote(file) + " --allow " + p.allow + "`"
	}
	if p.mayBeSource {
		return Answer{Refused: fmt.Sprintf("%s %s, so it is read-only; if it is the file to mend, name it as FILE, or run with %s.", file, p.reason, cure)}
	}
	return Answer{Refused: fmt.Sprintf("%s %s, so this run may not write it; only a run with %s may.", file, p.reason, cure)}
}

func (s *Scope) flag(file string, p protection, clean string, isDeleted bool) string {
	switch exists := s.project.Has(file); {
	case p.allow == "", !exists && isDeleted:
		return ""
	case isDeleted:
		return fmt.Sprintf("The change deletes %s, which %s.", file, p.reason)
	case !exists:
		return fmt.Sprintf("The change adds %s, which %s.", file, p.reason)
	case clean == s.project.Text(file), p.isTest && onlyAddsTests(file, s.project.Text(file), clean):
		return ""
	}
	return fmt.Sprintf("The change edits %s, which %s.", file, p.reason)
}

// quote writes a path as a glob that matches it, and as one word for the shell.
func quote(file string) string {
	glob := text.EscapeGlob(file)
	if quoted, err := syntax.Quote(glob, syntax.LangPOSIX); err == nil {
		return quoted
	}
	return glob
}
