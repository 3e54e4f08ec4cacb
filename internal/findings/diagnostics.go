package findings

import (
	"strconv"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/objectives"
)

var (
	// A number stands alone: F401 and int32 are names.
	number = lazyregexp.New(`\b\d[\w.]*`)

	arrow       = lazyregexp.New(`^\s*--> $`)
	stylishRow  = lazyregexp.New(`^\s+(\d{1,9}):\d+\s+((?:error|warning)\s.*)$`)
	elaboration = lazyregexp.New(`^(note|help): |^in \S+$`)
	goPackage   = lazyregexp.New(`^# [^\s\[]\S*( \[\S+\])?$`)

	syntaxError = lazyregexp.New(`^(syntax error|SyntaxError|invalid-syntax|E999|error Parsing error|error\[E\d+\]|` +
		`error TS1\d{3}\b|fatal error:|expected .*, found )|(\[syntax\]|\(typecheck\))$`)
	compiledFile = lazyregexp.New(`\.(c|h|cc|hh|cpp|hpp|cxx|m|mm|java|swift)$`)
	buildFailed  = lazyregexp.New(`^FAIL\t.* \[(build|setup) failed\]$|^ImportError while loading conftest |: undefined reference to `)
	rustRejected = lazyregexp.New(`^error: could not compile `)
	deniedLint   = lazyregexp.New("^\\s*= note: `(-D |#\\[(deny|forbid))")

	// scriptRejected is how dash, bash and Perl refuse a script. Bash's other syntax errors are of arithmetic, at run time.
	scriptRejected = lazyregexp.New(`^[^\s:][^:]*: (\d+: ([^:]+: )?Syntax error: |` +
		`line \d+: (syntax error near unexpected token|syntax error: unexpected end of file|unexpected EOF while looking))|^syntax error at .+ line \d+`)
)

// didNotBuild reads the verdicts of build tools. Cargo words a denied lint as it does a compile error.
func didNotBuild(t *transcript) bool {
	return t.has(buildFailed) || t.has(rustRejected) && !t.has(deniedLint)
}

// diagnostics reads the reports of compilers and linters.
func diagnostics(t *transcript) []failure {
	var failures []failure
	var previous string
	inGoBuild := false
	for _, l := range t.lines {
		if strings.HasPrefix(l.text, "# ") {
			inGoBuild = goPackage.MatchString(l.text)
		}
		if message := reported(l, previous); message != "" && !elaboration.MatchString(message) {
			f := diagnostic(l.place, message)
			f.unbuilt = f.unbuilt || l.before == "vet: " || inGoBuild && strings.HasSuffix(l.place.file, ".go")
			failures = append(failures, f)
		}
		previous = l.text
	}
	return append(failures, stylish(t)...)
}

// reported gives the message of a `file:line: message` line, or of rustc's and ruff's `--> file:line` under it.
func reported(l line, previous string) string {
	switch {
	case l.place.file == "":
		return ""
	case arrow.MatchString(l.before):
		return previous
	case l.before != "" && l.before != "vet: ":
		return ""
	}
	for _, separator := range []string{": ", " - ", " error ", " warning "} {
		if strings.HasPrefix(l.after, separator) {
			return strings.TrimLeft(l.after, ":- ")
		}
	}
	return ""
}

func diagnostic(at place, message string) failure {
	message = strings.Join(strings.Fields(message), " ")
	rejected := compiledFile.MatchString(at.file) && strings.HasPrefix(message, "error: ") && !strings.Contains(message, "[-Werror")
	return failure{
		key:     at.file + ": " + number.ReplaceAllString(message, "#"),
		message: message,
		places:  []place{at},
		unbuilt: rejected || syntaxError.MatchString(message),
	}
}

// IsReportedLine tells a compiler's or linter's report, which concerns its own file alone, from a failed test or a crash.
func IsReportedLine(f objectives.Finding) bool {
	return f.Key == diagnostic(place{file: f.File}, f.Message).key
}

// stylish reads ESLint's default format: a path on a line of its own, then a row for each problem.
func stylish(t *transcript) []failure {
	var failures []failure
	var heading string
	for _, l := range t.lines {
		row := stylishRow.FindStringSubmatch(l.text)
		if row == nil {
			if !strings.HasPrefix(l.text, " ") {
				heading = l.text
			}
		} else if file := t.file(heading); file != "" {
			n, _ := strconv.Atoi(row[1])
			failures = append(failures, diagnostic(place{file, n}, row[2]))
		}
	}
	return failures
}
