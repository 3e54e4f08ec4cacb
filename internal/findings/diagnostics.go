package findings

import (
	"cmp"
	"path"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	stylishRow = holding(":", `^\s+(\d{1,9}):\d+\s+((?:error|warning|✖|⚠)\s.*)$`)
	goPackage  = starting("# ", `[^\s\[]\S*( \[\S+\])?$`)
	// fileVerdict is how black, ruff and prettier name a file that is not formatted.
	fileVerdict = lazyregexp.New(`^(?:would reformat |Would reformat: |\[warn\] )(.+)$`)

	elaboration = lazyregexp.New(`^(note|help): |^in \S+$|^[A-Za-z]*Warning: `)
	pylintCode  = lazyregexp.New(`^[CRWE]\d{4}: `)
	syntaxError = lazyregexp.New(`^(syntax error|SyntaxError|invalid-syntax|E999|E0001|error Parsing error|error\[E\d+\]|` +
		`error TS1\d{3}\b|error CS\d|fatal error:|expected .*, found |error: (Expected (expression|indented block|":")|"." was not closed|Unexpected indentation))`)

	truncated = lazyregexp.New(`too many errors|errors prevented further checking|^compilation terminated|-fmax-errors|only showing the first \d+|` +
		`(?i)diagnostics not shown|\d+ more (errors|issues|problems)|issues .* were hidden`)
	// excerpt is a numbered line of source code, or of a suggested fix.
	excerpt = lazyregexp.New(`^\d+ +[|+-](?: |$)`)
	// remarks are what compilers and linters print around their findings.
	remarks = lazyregexp.New(`^(?:\d* *\||(?:help|note|info|hint|warning)\b|[=~^*-]+(?: |$)|\.\.\.|\[\*\] |Found \d|` +
		`\W*\d+ (?:[a-z]+ )?(?:problems?|errors?|warnings?|issues?|files?|offenses?)\b|No fixes available|Your code has been rated|` +
		`For more information|Some errors have detailed|All checks passed|Success: no issues|Oh no!|All done!|\[warn\] Code style|` +
		`cc1\w*: (?:all|some) warnings being|In file included from|\S+: (?:In|At) [a-z ]+|Errors +Files$|exit status 1$|ESLint found too many warnings|` +
		`error: aborting due to|\d+$)`)
)

// diagnostics reads compilers and linters, and notes what is left that nothing explains.
type diagnostics struct {
	// previous is the last line, and heading the last that was not indented.
	previous, heading string
	// unreadBefore and straysBefore are the step's state before the last line, which the next may yet explain.
	unreadBefore bool
	straysBefore int
	inGoBuild    bool
}

func (d *diagnostics) read(t *tally, l *line) bool {
	if l.text == "" {
		return false
	}
	unread, strays := t.step.unread, len(t.step.strays)
	taken := d.readFinding(t, l)
	if !taken && !l.indented() {
		d.heading = l.text
		d.readOther(t, l)
	} else if l.text[len(l.text)-1] == '^' || l.text[len(l.text)-1] == '~' {
		// The line above a caret is source code.
		d.explainPrevious(t)
		unread, strays = t.step.unread, len(t.step.strays)
	}
	d.previous, d.unreadBefore, d.straysBefore = l.text, unread, strays
	if taken {
		d.unreadBefore = t.step.unread
	}
	return taken
}

func (d *diagnostics) explainPrevious(t *tally) {
	t.step.unread, t.step.strays = d.unreadBefore, t.step.strays[:min(d.straysBefore, len(t.step.strays))]
}

func (d *diagnostics) readFinding(t *tally, l *line) bool {
	message := messageAfter(l.after)
	switch {
	case l.indented() && strings.HasPrefix(strings.TrimLeft(l.text, " "), "--> "):
		// Rustc and ruff put the place under the message.
		if d.previous == d.heading && d.previous != "" {
			d.explainPrevious(t)
			d.add(t, l.place, d.previous)
		}
	case message != "" && (l.foreign || l.before == "" || l.before == "vet: "):
		d.add(t, l.place, message).mayBeLog(l)
	case l.place.found() && strings.TrimSpace(l.before) == "" && (strings.HasPrefix(l.after, " - error: ") || strings.HasPrefix(l.after, " - warning: ")):
		d.add(t, l.place, message) // Pyright indents its findings.
	case l.indented():
		row := stylishRow.groups(l)
		if row == nil {
			return false
		}
		at := t.file(d.heading)
		at.line = number(row[1])
		d.add(t, at, row[2])
	default:
		return d.readWholeFile(t, l)
	}
	return true
}

// readWholeFile reads a finding that names a file and no line.
func (d *diagnostics) readWholeFile(t *tally, l *line) bool {
	if l.starts("would ") || l.starts("Would ") || l.starts("[warn] ") {
		if m := fileVerdict.FindStringSubmatch(l.text); m != nil && !l.starts("[warn] Code style") {
			t.report(t.file(m[1]), "is not formatted")
			return true
		}
	}
	if t.listsFiles && t.file(l.text).found() {
		t.report(t.file(l.text), "is not formatted")
		return true
	}
	if name, message, ok := strings.Cut(l.text, ": "); ok && hasExtension(name) {
		if at := t.file(name); at.found() && (strings.HasPrefix(message, "error: ") || strings.HasPrefix(message, "warning: ")) {
			d.add(t, at, message)
			return true
		}
	}
	return false
}

// messageAfter gives the message that follows a place, or "".
func messageAfter(after string) string {
	for _, separator := range [...]string{": ", " - ", " error ", " warning "} {
		if strings.HasPrefix(after, separator) {
			return strings.TrimLeft(after, ":- ")
		}
	}
	// Hadolint and markdownlint go straight on to the rule's code.
	if len(after) > 4 && after[0] == ' ' && 'A' <= after[1] && after[1] <= 'Z' && (isDigit(after[2]) || isDigit(after[3])) {
		return after[1:]
	}
	return ""
}

func (d *diagnostics) add(t *tally, at place, message string) *reported {
	if isTruncation(message) {
		t.stop(truncatedGap)
		return nil
	}
	if (message[0] == 'n' || message[0] == 'h' || message[0] == 'i' || strings.Contains(message, "Warning: ")) && elaboration.MatchString(message) {
		return nil
	}
	compiled := isCompiled(at.file())
	if compiled && strings.HasPrefix(message, "warning") {
		return t.reportWarning(at, message)
	}
	r := t.report(at, message)
	r.unbuilt = d.inGoBuild && strings.HasSuffix(at.file(), ".go") || syntaxError.MatchString(r.message) ||
		strings.HasSuffix(r.message, "[syntax]") || strings.HasSuffix(r.message, "(typecheck)") ||
		compiled && strings.HasPrefix(r.message, "error: ") && !strings.Contains(r.message, "[-Werror") && !strings.HasSuffix(at.file(), ".rs")
	switch {
	case strings.HasPrefix(r.message, "error TS"):
		t.statuses[2] = true
	case len(r.message) > 5 && r.message[5] == ':' && !t.statuses[30] && pylintCode.MatchString(r.message):
		// Pylint's status has a bit for each class of message.
		for status := 2; status <= 30; status += 2 {
			t.statuses[status] = true
		}
	}
	return r
}

// mayBeLog marks a Go line with no column, which is how package log prints and no linter does.
func (r *reported) mayBeLog(l *line) {
	if r == nil {
		return
	}
	r.unbuilt = r.unbuilt || l.before == "vet: "
	if where := strings.TrimSuffix(l.text, l.after); strings.Contains(where, ".go:") && strings.Count(where, ":") == 1 {
		r.aside = true
	}
}

func isCompiled(file string) bool {
	switch path.Ext(file) {
	case ".c", ".h", ".cc", ".hh", ".cpp", ".hpp", ".cxx", ".m", ".mm", ".java", ".swift", ".rs", ".cs":
		return true
	}
	return false
}

const truncatedGap = "the tool cut its list of findings short; mend those that it shows, or raise its limit"

func isTruncation(text string) bool {
	return (strings.Contains(text, "errors") || strings.Contains(text, "show") || strings.Contains(text, "terminated") ||
		strings.Contains(text, "issues") || strings.Contains(text, " more ")) && truncated.MatchString(text)
}

// readOther reads a line that is no finding.
func (d *diagnostics) readOther(t *tally, l *line) {
	if t.step.hasFinding && isDigit(l.text[0]) && excerpt.MatchString(l.text) {
		return
	}
	t.sawGolangci = t.sawGolangci || t.step.hasFinding && strings.HasSuffix(l.text, " issues:")
	// Make echoes each command.
	t.failFast = cmp.Or(t.failFast, failFastOption(l.text))
	switch {
	case l.starts("# "):
		d.inGoBuild = goPackage.matches(l)
	case isTruncation(l.text):
		if t.step.hasFinding {
			t.stop(truncatedGap)
		}
	case strings.Contains(l.text, ": undefined reference to ") || l.starts("ImportError while loading conftest "):
		t.unbuilt = true
		t.step.placelessError(l.text)
	case len(t.step.strays) < maxStrays && looksLikeError(l.text) && !remarks.MatchString(l.text):
		t.step.placelessError(l.text)
	case t.step.hasFinding && !t.step.unread && !remarks.MatchString(l.text):
		t.step.unread = true
	}
}
