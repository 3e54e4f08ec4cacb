package scope

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

// execute notes a script, and follows it if the shell runs it.
func (f *follower) execute(word string, args []string, sh *shell, isShell bool) {
	for _, file := range f.files(sh.dir, word) {
		f.Scripts, f.folders = append(f.Scripts, file), append(f.folders, path.Dir(file))
		script := f.project.Text(file)
		first, _, _ := strings.Cut(script, "\n")
		isPlain := path.Ext(file) == "" && !strings.HasPrefix(first, "#!")
		// Gradle's and Maven's wrappers call nothing of the project's.
		if !isShell && !isPlain && source.LanguageOf(file, script) != source.Shell || isConfig(file) {
			continue
		}
		if inner := sh.child(); !slices.Contains(sh.callers, file) && f.isFirstTime(append([]string{file, sh.dir}, args...)...) {
			inner.callers = append(inner.callers, file)
			inner.variables["BASH_SOURCE"], inner.variables["@"], inner.isCaptured = rootMark+"/"+file, strings.Join(args, " "), false
			for i, arg := range append([]string{rootMark + "/" + file}, args...) {
				inner.variables[strconv.Itoa(i)] = arg
			}
			f.shell(script, inner)
		}
	}
}

func (f *follower) source(word string, sh *shell) {
	for _, file := range f.files(sh.dir, word) {
		if !isLibrary(f.project.Text(file)) {
			f.Scripts = append(f.Scripts, file)
		}
		if f.isFirstTime(file, sh.dir) {
			f.shell(f.project.Text(file), sh)
		}
	}
}

// checkFunction matches the name of a shell function that helps a test.
var checkFunction = lazyregexp.New(`(?i)^_*(?:assert|expect|check|verify|fail|test|ok$|pass$)`)

// isLibrary reports whether a sourced script only defines things, and no checks. It is then the code under test, as an
// imported module is. So is one that is still to be written, or that does not parse.
func isLibrary(script string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	return err != nil || !slices.ContainsFunc(file.Stmts, func(statement *syntax.Stmt) bool {
		switch command := statement.Cmd.(type) {
		case *syntax.FuncDecl:
			return command.Name == nil || checkFunction.MatchString(command.Name.Value)
		case *syntax.CallExpr:
			return len(command.Args) > 0 && !slices.Contains([]string{".", "source", "set"}, command.Args[0].Lit())
		case *syntax.DeclClause:
			return false
		}
		return true
	})
}

func (f *follower) startShell(args []string, sh *shell) {
	for i, arg := range args {
		switch {
		case isFlag(arg), i > 0 && shellOption.MatchString(args[i-1]):
			continue
		case i > 0 && isFlag(args[i-1]) && !strings.HasPrefix(args[i-1], "--") && strings.Contains(args[i-1], "c"):
			f.shell(arg, sh.child())
		default:
			f.execute(arg, args[i+1:], sh, true)
		}
		return
	}
}

func (f *follower) python(args []string, sh *shell) {
	f.folders = append(f.folders, sh.dir)
	for i := 0; i < len(args); i++ {
		if !isFlag(args[i]) {
			f.execute(args[i], nil, sh, false)
			f.execute(args[i]+"/__main__.py", nil, sh, false)
			return
		}
		option := pythonValue.FindStringSubmatch(args[i])
		if option == nil {
			continue
		}
		if option[2] == "" && i+1 < len(args) {
			i++
			option[2] = args[i]
		}
		switch option[1] {
		case "m":
			f.module(option[2], sh)
			f.call(append([]string{option[2]}, args[i+1:]...), sh)
			return
		case "c":
			return
		}
	}
}

// module notes each file that Python might run for a module's name.
func (f *follower) module(name string, sh *shell) {
	for _, folder := range slices.Concat([]string{sh.dir, path.Join(sh.dir, "src")}, f.folders) {
		base := path.Join(folder, strings.ReplaceAll(name, ".", "/"))
		f.Scripts = append(f.Scripts, base+".py", base+"/__main__.py")
	}
}

// interpret takes the first word that names a file for the script. With --test, they all are.
func (f *follower) interpret(args []string, sh *shell) {
	for i, arg := range args {
		if inlineCode.MatchString(arg) {
			return
		}
		if isFlag(arg) || i > 0 && preloadFlag.MatchString(args[i-1]) {
			continue
		}
		var found []string
		for _, ending := range []string{"", ".js", ".ts", "/index.js"} {
			found = append(found, slices.DeleteFunc(f.files(sh.dir, arg+ending), func(file string) bool {
				return !f.project.Has(file) && (ending != "" || !source.LanguageOf(file, "").IsProgram())
			})...)
		}
		if f.Scripts = append(f.Scripts, found...); len(found) > 0 && !slices.Contains(args, "--test") {
			return
		}
	}
}

// goRun notes the files of the program, though not of the packages that it imports.
func (f *follower) goRun(args []string, sh *shell) {
	for _, arg := range args {
		place := f.place(sh.dir, arg)
		if strings.HasSuffix(arg, ".go") {
			f.Scripts = append(f.Scripts, f.files(sh.dir, arg)...)
		} else if strings.HasPrefix(arg, ".") && f.isFolder(place) {
			f.Scripts = append(f.Scripts, f.files(place, "*.go")...)
			return
		}
	}
}
