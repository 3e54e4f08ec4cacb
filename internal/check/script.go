package check

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/shadow"
)

// lastStepFile appears in the side folder when the last step of a chain starts.
const lastStepFile = "last-step"

// maxScriptBytes bounds a script file that is read to see whether it stops early.
const maxScriptBytes = 64 << 10

// A script is what a command's shell text says of how it runs.
type script struct {
	// marked is the text to run. If that ends in a chain such as `a && b`, it creates lastStepFile just before b.
	marked   string
	isMarked bool
	// stopsEarly means that a failure may leave steps out, where no mark can show it.
	stopsEarly bool
	// steps are the commands that do work, with "" for each word that needs expanding.
	steps [][]string
	// dir is where a leading `cd DIR &&` leads, and changesFolder means that it also goes elsewhere.
	dir           string
	changesFolder bool
	// sources means that it reads another script, which may define any command.
	sources bool
}

var (
	// setUp lists the commands that only prepare for a step.
	setUp       = []string{"cd", "pushd", "popd", "export", "set", "unset", "source", ".", "echo", "printf", "mkdir", "rm", "exit", "break", "[", "test", ":"}
	stopsOnFail = lazyregexp.New(`^-\w*e|^errexit$`)
	folderFlag  = lazyregexp.New(`^(-C|--workspaces?|-ws|--prefix|--recursive|--filter)(=|$)`)
	runsTests   = lazyregexp.New(`(?i)test|spec|jest|mocha`)
)

// readScript takes a text that does not parse for a single step: the shell will say what is wrong with it.
func readScript(text string) script {
	s := script{marked: text}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil || len(file.Stmts) == 0 || file.Stmts[len(file.Stmts)-1].Cmd == nil {
		return s
	}
	chain := finalChain(file.Stmts)
	var exits, loops bool
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ForClause, *syntax.WhileClause:
			loops = true
		case *syntax.BinaryCmd:
			s.stopsEarly = s.stopsEarly || node.Op == syntax.AndStmt && !slices.Contains(chain, node) && doesWork(node.X) && !onlyPrints(node.Y)
		case *syntax.CallExpr:
			words := literals(node)
			s.note(words, node.Pos().Offset() == file.Pos().Offset())
			// An exit that ends the script leaves nothing out.
			exits = exits || stops(words) && node.End() != file.Stmts[len(file.Stmts)-1].Cmd.End()
		}
		return true
	})
	s.stopsEarly = s.stopsEarly || exits && (len(s.steps) > 1 || loops)
	if len(chain) > 0 && doesWork(chain[0].X) {
		at := chain[0].Y.Pos().Offset()
		s.marked, s.isMarked = text[:at]+`true >"$`+shadow.SideVariable+`/`+lastStepFile+`" && `+text[at:], true
	}
	return s
}

func (s *script) note(words []string, isFirst bool) {
	if len(words) == 0 {
		return
	}
	switch program := words[0]; {
	case program == "cd" && isFirst && len(words) == 2 && words[1] != "":
		s.dir = words[1]
	case program == "cd", program == "pushd", slices.ContainsFunc(words, folderFlag.MatchString):
		s.changesFolder = true
	case program == "source", program == ".":
		s.sources = true
	}
	if !slices.Contains(setUp, words[0]) {
		s.steps = append(s.steps, words)
	}
}

func stops(words []string) bool {
	return len(words) > 0 && (words[0] == "exit" || words[0] == "break" || words[0] == "set" && slices.ContainsFunc(words, stopsOnFail.MatchString))
}

// finalChain returns the && operators of the script's last statement, the last one first.
func finalChain(statements []*syntax.Stmt) (chain []*syntax.BinaryCmd) {
	last := statements[len(statements)-1]
	for {
		and, ok := last.Cmd.(*syntax.BinaryCmd)
		if !ok || and.Op != syntax.AndStmt {
			return chain
		}
		chain, last = append(chain, and), and.X
	}
}

func doesWork(statement *syntax.Stmt) (found bool) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && !slices.Contains(setUp, literals(call)[0]) {
			found = true
		}
		return !found
	})
	return found
}

// onlyPrints reports whether nothing is lost if the statement does not run, as in `check && echo ok || echo not ok`.
func onlyPrints(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && slices.Contains([]string{"echo", "printf"}, literals(call)[0]) && len(statement.Redirs) == 0 && !doesWork(statement)
}

// literals returns a command's words without their quotes, and "" for each that needs expanding.
func literals(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = word.Lit()
		switch quoted := word.Parts[0].(type) {
		case *syntax.SglQuoted:
			words[i] = quoted.Value
		case *syntax.DblQuoted:
			words[i] = (&syntax.Word{Parts: quoted.Parts}).Lit()
		}
	}
	return words
}

// leftSomeOut reports whether a failure may have kept a later step from running. It also looks into the scripts
// that the command calls, in its folder.
func (s script) leftSomeOut(seen evidence.Evidence, folder, side fs.FS) bool {
	if _, err := fs.Stat(side, lastStepFile); s.isMarked && err != nil {
		return true
	}
	if s.stopsEarly && !s.endsInTests(seen) {
		return true
	}
	return slices.ContainsFunc(s.steps, func(step []string) bool {
		inner := readScript(innerScript(step, folder))
		return (inner.stopsEarly || inner.isMarked) && !inner.endsInTests(seen)
	})
}

// endsInTests reports whether tests failed, and only the last step can have run them.
func (s script) endsInTests(seen evidence.Evidence) bool {
	first := slices.IndexFunc(s.steps, func(step []string) bool { return slices.ContainsFunc(step, runsTests.MatchString) })
	return first >= 0 && first == len(s.steps)-1 && hasFailedTest(seen)
}

// innerScript returns the shell text that a step such as `sh -c '…'`, `sh ci.sh` or `./ci.sh` runs, or "".
func innerScript(step []string, folder fs.FS) string {
	name, flags := step[0], ""
	if shell := path.Base(name); (shell == "sh" || shell == "bash") && len(step) > 1 {
		at := 1 + max(0, slices.IndexFunc(step[1:], func(word string) bool { return !strings.HasPrefix(word, "-") }))
		if name = step[at]; slices.ContainsFunc(step[1:at], stopsOnFail.MatchString) {
			flags = "set -e\n"
		}
		if strings.HasSuffix(step[at-1], "c") && at > 1 {
			return flags + name
		}
	} else if !strings.Contains(name, "/") {
		return ""
	}
	if info, err := fs.Stat(folder, path.Clean(name)); err != nil || !info.Mode().IsRegular() || info.Size() > maxScriptBytes {
		return ""
	}
	content, _ := fs.ReadFile(folder, path.Clean(name))
	if shebang, _, _ := strings.Cut(string(content), "\n"); strings.HasPrefix(shebang, "#!") && !strings.Contains(shebang, "sh") {
		return ""
	}
	return flags + string(content)
}
