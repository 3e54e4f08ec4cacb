package findings

import (
	"cmp"
	"path"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/lazyregexp"
)

// reported is a line that a compiler or a linter objects to. It is small, since there may be very many.
type reported struct {
	message string
	at      place
	unbuilt bool
	// aside marks what may be a test's log line or a compiler's warning. Beside a test runner, it is no finding.
	aside bool
}

func (r reported) finding() evidence.Finding {
	found := evidence.Finding{
		Key: withoutNumbers(r.message), Message: r.message, Unbuilt: r.unbuilt,
		File: r.at.file(), Line: r.at.line, Namesakes: r.at.namesakes(),
	}
	if !r.at.found() {
		found.Kind, found.Line = evidence.Crash, 0
	}
	return found
}

// withoutNumbers masks each number that stands alone: F401 and int32 are names.
func withoutNumbers(message string) string {
	var key strings.Builder
	copied := 0
	for i := 0; i < len(message); i++ {
		if isDigit(message[i]) && (i == 0 || !isWordByte(message[i-1])) {
			key.WriteString(message[copied:i])
			key.WriteByte('#')
			for i < len(message) && (isWordByte(message[i]) || message[i] == '.') {
				i++
			}
			copied = i
		}
	}
	if copied == 0 {
		return message
	}
	return key.String() + message[copied:]
}

var (
	stylishRow = holding(":", `^\s+(\d{1,9}):\d+\s+((?:error|warning|✖|⚠)\s.*)$`)
	goPackage  = starting("# ", `[^\s\[]\S*( \[\S+\])?$`)
	// fileVerdict is how black, ruff and prettier name a file that is not formatted.
	fileVerdict = lazyregexp.New(`^(?:would reformat |Would reformat: |\[warn\] )(.+)$`)

	elaboration = lazyregexp.New(`^(note|help): |^in \S+$|^[A-Za-z]*Warning: `)
	pylintCode  = lazyregexp.New(`^[CRWE]\d{4}: `)
	syntaxError = lazyregexp.New(`^(syntax error|SyntaxError|invalid-syntax|E999|E0001|error Parsing error|error\[E\d+\]|` +
		`error TS1\d{3}\b|error CS\d|fatal error:|expected .*, found )`)

	truncated = lazyregexp.New(`too many errors|errors prevented further checking|^compilation terminated|-fmax-errors|only showing the first \d+|` +
		`(?i)diagnostics not shown|\d+ more (errors|issues|problems)|issues .* were hidden`)
	// remarks are what compilers and linters print around their findings.
	remarks = lazyregexp.New(`^(?:\d* *\||(?:help|note|info|hint|warning)\b|[=~^*-]+(?: |$)|\.\.\.|\[\*\] |Found \d|` +
		`\W*\d+ (?:[a-z]+ )?(?:problems?|errors?|warnings?|issues?|files?|offenses?)\b|No fixes available|Your code has been rated|` +
		`For more information|Some errors have detailed|All checks passed|Success: no issues|Oh no!|All done!|\[warn\] Code style|` +
		`cc1\w*: (?:all|some) warnings being|In file included from|\S+: (?:In|At) [a-z ]+|Errors +Files$|exit status 1$|ESLint found too many warnings|` +
		`error: aborting due to|\d+$)`)

	// scriptRejected is how dash, bash and Perl refuse a script. Bash's other syntax errors are of arithmetic, at run time.
	scriptRejected = lazyregexp.New(`^[^\s:][^:]*: (\d+: ([^:]+: )?Syntax error: |` +
		`line \d+: (syntax error near unexpected token|syntax error: unexpected end of file|unexpected EOF while looking))|^syntax error at .+ line \d+`)
)

// diagnostics reads compilers and linters, and notes what is left that nothing explains.
type diagnostics struct {
	// previous is the last line, and heading the last that was not indented.
	previous, heading string
	// unreadBefore and straysBefore are the step's state before the last line, which the next may yet explain.
	unreadBefore bool
	straysBefore int
	inGoBuild    bool
	rejected     bool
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
		if d.previous == d.heading {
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
	if name, message, ok := strings.Cut(l.text, ": "); ok && hasExtension(name) && !strings.HasPrefix(message, "In ") && !strings.HasPrefix(message, "At ") {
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
	explained, unread := t.step.hasFinding, t.step.unread
	r := t.report(at, message)
	r.unbuilt = d.inGoBuild && strings.HasSuffix(at.file(), ".go") || syntaxError.MatchString(r.message) ||
		strings.HasSuffix(r.message, "[syntax]") || strings.HasSuffix(r.message, "(typecheck)") ||
		compiled && strings.HasPrefix(r.message, "error: ") && !strings.Contains(r.message, "[-Werror") && !strings.HasSuffix(at.file(), ".rs")
	switch {
	case compiled && strings.HasPrefix(r.message, "warning"):
		// A compiler's warning fails nothing, so it explains no failure.
		r.aside, t.step.hasFinding, t.step.unread = true, explained, unread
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

// report records a line that a tool objects to. The result is valid until the next call.
func (t *tally) report(at place, message string) *reported {
	t.step.explained()
	t.reported = append(t.reported, t.newReported(at, message))
	return &t.reported[len(t.reported)-1]
}

func (t *tally) newReported(at place, message string) reported {
	if strings.Contains(message, "  ") || strings.ContainsAny(message, "\t\r\n") {
		message = strings.Join(strings.Fields(message), " ")
	}
	t.bytes += reportedBytes + len(message)
	return reported{message: strings.Clone(message), at: at}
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
	t.failFast = cmp.Or(t.failFast, failFastOption(l.text))
	switch {
	case l.starts("# "):
		d.inGoBuild = d.inGoBuild && l.starts("# [") || goPackage.matches(l)
	case isTruncation(l.text):
		if t.step.hasFinding {
			t.stop(truncatedGap)
		}
	case strings.Contains(l.text, ": undefined reference to ") || l.starts("ImportError while loading conftest "):
		t.unbuilt = true
		t.step.placelessError(l.text)
	case (strings.Contains(l.text, "yntax error") || strings.Contains(l.text, "unexpected EOF")) && scriptRejected.MatchString(l.text):
		d.rejected = true
		t.step.placelessError(l.text)
	case len(t.step.strays) < maxStrays && looksLikeError(l.text) && !remarks.MatchString(l.text):
		t.step.placelessError(l.text)
	case t.step.hasFinding && !t.step.unread && !remarks.MatchString(l.text):
		t.step.unread = true
	}
}

func (d *diagnostics) finish(t *tally) {
	// Beside a test runner, a rejected script is one that a test ran.
	t.unbuilt = t.unbuilt || d.rejected && t.summaries == 0
}
