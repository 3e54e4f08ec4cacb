package findings

import (
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/lazyregexp"
)

const maxStrays = 50

// steps tracks whether each failure is accounted for. A step is the whole output, or the part up to a build tool's
// line that says that a recipe failed.
type steps struct {
	// hasFinding says that the current step showed a failure, and unread that lines which mean nothing came after the last.
	hasFinding, unread bool
	// strays are the current step's crashes and errors. A test runner that goes on to its end takes them back as its tests' logs.
	strays []stray

	// failed counts the steps that were said to fail, and unexplained those of them that did not show why.
	failed, unexplained int
	kept                []stray
}

// A stray is a crash, or an error that names no place. The latter is a finding only beside others, since alone it says too little.
type stray struct {
	*failure
	placeless bool
}

func (s *steps) explained() { s.hasFinding, s.unread = true, false }

func (s *steps) forgetStrays() { s.strays, s.unread = nil, false }

func (s *steps) crash(f *failure) { s.add(stray{failure: f}) }

func (s *steps) placelessError(text string) {
	if len(s.strays) < maxStrays {
		f := &failure{key: strings.Clone(clip(evidence.Steady(strings.TrimSpace(text)), maxDetail))}
		f.sayOnly(text)
		s.add(stray{f, true})
	}
}

func (s *steps) add(next stray) {
	if len(s.strays)+len(s.kept) < maxStrays && !slices.ContainsFunc(s.strays, func(earlier stray) bool { return earlier.key == next.key }) {
		s.strays = append(s.strays, next)
	}
}

// fail ends a step that failed.
func (s *steps) fail() {
	s.failed++
	if !s.hasFinding || s.unread {
		s.unexplained++
	}
	s.kept = append(s.kept, s.strays...)
	s.hasFinding, s.unread, s.strays = false, false, nil
}

var (
	errorStart = lazyregexp.New(`^(?:[\w./\[\]-]+:? ){0,2}\W{0,2}(?:(?i:error|fatal|panic|failed|failure|fail|exception|traceback|internalerror)\b|` +
		`[\w.]*[a-z](?:Error|Exception)(?::|$))`)
	errorEnd = lazyregexp.New(`(?:Segmentation fault|Aborted|Killed|Bus error|: (?:command )?not found|Permission denied|` +
		`No such file or directory)(?: \(core dumped\))?$`)
)

// looksLikeError reports whether a line that no tool knows says that something went wrong.
func looksLikeError(text string) bool {
	for _, part := range [...]string{"rror", "RROR", "ail", "AIL", "atal", "ATAL", "anic", "xception", "raceback"} {
		if strings.Contains(text, part) {
			if errorStart.MatchString(text) {
				return true
			}
			break
		}
	}
	for _, end := range [...]string{"fault", "Aborted", "Killed", "error", "found", "denied", "directory", "dumped)"} {
		if strings.HasSuffix(text, end) {
			return errorEnd.MatchString(text)
		}
	}
	return false
}
