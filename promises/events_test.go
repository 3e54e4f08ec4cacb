package promises_test

import (
	"strings"

	"goal-lsp/internal/editortest"
)

// surroundings are the state of all that events change.
type surroundings struct {
	// second is the buffer of the expectations, or nil. It hides the disk only once it is edited.
	second       *editortest.Buffer
	secondEdited bool
	// unheard means that the server may not yet have read of an event, or of a buffer that was opened or saved.
	unheard bool
	// typedIn means that the user has changed the file's buffer since it was opened or saved.
	typedIn bool
	// displaced says how the file on disk has left its buffer behind, if it has.
	displaced displacement
}

type displacement string

const (
	deleted displacement = "a deleted file"
	// The buffer is outdated if it was not edited, and otherwise holds work that overrides the disk.
	outdated   displacement = "an outdated buffer"
	overridden displacement = "an edited buffer"
)

// now is the project as the user has it.
func (s *simulation) now() tree {
	now := tree{}
	for name, file := range s.written {
		now[name] = file.content
	}
	if now[target] = s.buffer.Text(); s.secondEdited {
		now[expectations] = s.second.Text()
	}
	return now
}

func (s *simulation) happen(e event, when string) {
	if e.Kind == "" || s.gone || s.displaced != "" {
		return
	}
	s.count("event: " + e.Kind)
	s.count("event: " + when)
	s.unheard, s.meddled = true, true
	switch e.Kind {
	case "write expectations":
		s.write(expectations, s.otherExpectations())
	case "open expectations":
		s.openSecond()
	case "type expectations":
		s.openSecond()
		must(s.t, s.second.Replace(s.second.Text(), s.otherExpectations()))
		s.secondEdited = true
	case "close expectations":
		if s.second != nil {
			s.second.Close()
			s.second, s.secondEdited = nil, false
		}
	case "checkout":
		s.checkout(e)
	case "delete":
		s.remove(target)
		s.displaced = deleted
	}
}

func (s *simulation) openSecond() {
	var err error
	s.second, err = s.editor.Open(expectations)
	s.unheard = true
	must(s.t, err)
}

// otherExpectations turns the expectations over, in a text that they have never had.
func (s *simulation) otherExpectations() string {
	s.stamps++
	return newExpectations(!isOn(s.now()[expectations], "expected"), s.stamps)
}

// checkout goes to the other branch, which has another text of the file and other objectives.
func (s *simulation) checkout(e event) {
	if _, onBranch := s.written[branchFile]; onBranch {
		s.remove(branchFile)
	} else {
		s.write(branchFile, branchObjective)
	}
	if e.Expectations {
		s.write(expectations, s.otherExpectations())
	}
	if e.Pulls && s.history.Team != "" {
		s.pull()
	}
	saved := s.savedText()
	s.write(target, s.bom()+turned(saved, e.Switch, !isOn(saved, e.Switch)))
	if s.displaced = outdated; s.typedIn || s.buffer.Text() != saved {
		s.displaced = overridden
	} else if e.Reloads {
		s.reconcile()
	}
}

func (s *simulation) savedText() string {
	return strings.TrimPrefix(s.written[target].content, s.bom())
}

// reconcile makes the file and its buffer agree again. Until then, no edit may have gone to a file that is no longer there.
func (s *simulation) reconcile() {
	was := s.displaced
	if (was == deleted || was == outdated) && s.buffer.Text() != s.own {
		s.broke("lost work: an edit went to "+string(was), "%s", s.buffer.Text())
	}
	switch s.displaced = ""; was {
	case outdated:
		// The server sees a reload as typing.
		s.own, s.typedIn = s.savedText(), true
		must(s.t, s.buffer.Replace(s.buffer.Text(), s.own))
	case deleted, overridden:
		s.save()
	}
}

// letServerCatchUp returns once the server has read of every event, since it cannot answer for one that is still on its way.
// The caller must not hold the lock, which the editor's reader may need.
func (s *simulation) letServerCatchUp() {
	var buffer *editortest.Buffer
	s.locked(func() {
		if s.unheard {
			buffer, s.unheard = s.buffer, false
		}
	})
	if buffer != nil {
		_, _ = buffer.Hover(editortest.Position{}) // Any answer will do, and an editor that has quit needs none.
	}
}
