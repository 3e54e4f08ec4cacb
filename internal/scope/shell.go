package scope

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A shell is where a script has moved to, and the variables that it has set.
type shell struct {
	dir       string
	variables map[string]string
	// isCaptured means that the output becomes a value, as inside $(…).
	isCaptured bool
	// callers are the scripts that are under way, so that none is entered twice.
	callers []string
}

func (sh *shell) child() *shell {
	return &shell{dir: sh.dir, variables: maps.Clone(sh.variables), isCaptured: sh.isCaptured, callers: slices.Clip(sh.callers)}
}

// shell follows every branch of a script, as far as it parses.
func (f *follower) shell(script string, sh *shell) {
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(script)) {
		if err != nil {
			return
		}
		f.walk(statement, sh)
	}
}

func (f *follower) walk(root syntax.Node, sh *shell) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell:
			f.walkAll(node.Stmts, sh.child())
		case *syntax.CmdSubst:
			inner := sh.child()
			inner.isCaptured = true
			f.walkAll(node.Stmts, inner)
		case *syntax.ForClause:
			return !f.loop(node, sh)
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				f.assign(node.Name.Value, f.expand(node.Value, sh), sh)
			}
			return true
		case *syntax.BinaryCmd:
			return !f.pipeFromCat(node, sh)
		case *syntax.Stmt:
			f.statement(node, nil, sh)
		default:
			return f.calls < maxCalls
		}
		return false
	})
}

func (f *follower) walkAll(statements []*syntax.Stmt, sh *shell) {
	for _, statement := range statements {
		f.walk(statement, sh)
	}
}

func (f *follower) assign(name, value string, sh *shell) {
	sh.variables[name] = value
	if name == "PYTHONPATH" {
		for folder := range strings.SplitSeq(value, ":") {
			f.folders = append(f.folders, f.place(sh.dir, folder))
		}
	}
}

// loop follows the body of `for name in words` once for each word, and reports whether the loop has that form.
func (f *follower) loop(clause *syntax.ForClause, sh *shell) bool {
	list, ok := clause.Loop.(*syntax.WordIter)
	if !ok || len(list.Items) == 0 {
		return false
	}
	f.walk(list, sh)
	for _, item := range f.words(list.Items, sh) {
		sh.variables[list.Name.Value] = item
		f.walkAll(clause.Do, sh)
	}
	return true
}

// pipeFromCat follows `cat FILE | command` as `command < FILE`, and reports whether the command has that form.
func (f *follower) pipeFromCat(pipe *syntax.BinaryCmd, sh *shell) bool {
	call, isCall := pipe.X.Cmd.(*syntax.CallExpr)
	if pipe.Op != syntax.Pipe || !isCall {
		return false
	}
	words := f.words(call.Args, sh)
	if len(words) == 0 || path.Base(words[0]) != "cat" {
		return false
	}
	f.statement(pipe.X, nil, sh)
	f.statement(pipe.Y, words[1:], sh)
	return true
}

// statement follows a command with the files on its input: those that are piped in, and those that it redirects.
func (f *follower) statement(statement *syntax.Stmt, piped []string, sh *shell) {
	inputs := slices.Clone(piped)
	for _, redirect := range statement.Redirs {
		f.walk(redirect, sh)
		if redirect.Op == syntax.RdrIn {
			inputs = append(inputs, f.expand(redirect.Word, sh))
		}
	}
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall {
		// The script itself reads these, as in `while read …; done < cases.txt` or `$(< want.txt)`.
		if f.data(sh, inputs...); statement.Cmd != nil {
			f.walk(statement.Cmd, sh)
		}
		return
	}
	f.walk(call, sh)
	words, scripts := f.words(call.Args, sh), len(f.Scripts)
	f.call(words, sh)
	switch runsScript := slices.ContainsFunc(f.Scripts[scripts:], f.project.Has); {
	case len(words) == 0:
	case runsScript, comparer.MatchString(path.Base(words[0])):
		f.data(sh, inputs...)
	case len(words) == 1 || len(words) == 2 && words[1] == "-":
		for _, input := range inputs {
			f.call([]string{words[0], input}, sh) // An interpreter reads its script from there.
		}
	}
}

// words splits a variable that stands alone and unquoted, as the shell does.
func (f *follower) words(list []*syntax.Word, sh *shell) (words []string) {
	for _, word := range list {
		value := f.expand(word, sh)
		if _, isVariable := word.Parts[0].(*syntax.ParamExp); isVariable && len(word.Parts) == 1 {
			words = append(words, strings.Fields(value)...)
		} else {
			words = append(words, value)
		}
	}
	return words
}

func (f *follower) expand(word *syntax.Word, sh *shell) string {
	var value strings.Builder
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
		case *syntax.SglQuoted:
			value.WriteString(part.Value)
		case *syntax.DblQuoted:
			value.WriteString(f.expand(&syntax.Word{Parts: part.Parts}, sh))
		case *syntax.ParamExp:
			value.WriteString(f.variable(part, sh))
		case *syntax.CmdSubst:
			value.WriteString(f.output(part, sh))
		default:
			value.WriteString(unknown)
		}
	}
	// Variables that double each other must not fill the memory.
	if value.Len() > maxWordBytes {
		return unknown
	}
	return value.String()
}

const maxWordBytes = 64 << 10

func (f *follower) variable(use *syntax.ParamExp, sh *shell) string {
	if use.Param == nil {
		return unknown
	}
	value, isSet := sh.variables[use.Param.Value]
	hasDefault := use.Exp != nil && use.Exp.Word != nil &&
		slices.Contains([]syntax.ParExpOperator{syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull}, use.Exp.Op)
	switch {
	case use.Param.Value == "PWD":
		return rootMark + "/" + sh.dir
	case isSet && (use.Exp == nil || hasDefault):
		return value
	case hasDefault:
		return f.expand(use.Exp.Word, sh)
	}
	return unknown
}

// output knows what the commands print by which scripts find their own folder.
func (f *follower) output(substitution *syntax.CmdSubst, sh *shell) string {
	if len(substitution.Stmts) != 1 {
		return unknown
	}
	call, ok := substitution.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		return unknown
	}
	switch words := f.words(call.Args, sh); {
	case slices.Equal(words, []string{"pwd"}):
		return rootMark + "/" + sh.dir
	case slices.Contains(words, "--show-toplevel"):
		return rootMark
	case len(words) == 2 && words[0] == "dirname" && strings.Contains(words[1], "/"):
		return path.Dir(words[1])
	}
	return unknown
}
