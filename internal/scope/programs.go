package scope

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

// These patterns match a program's base name.
var (
	shells         = lazyregexp.New(`^(?:ba|da|z|k|a)?sh$`)
	pythons        = lazyregexp.New(`^(?:python|pypy|py)[\d.]*$`)
	interpreters   = lazyregexp.New(`^(?:node|nodejs|tsx|ts-node(?:-esm)?|vite-node|zx|deno|bun|ruby|perl|php|lua[\d.]*|luajit|Rscript|julia|elixir|java|groovy|swift|dart|pwsh|fish|tclsh|expect|` + unknown + `)$`)
	packageRunners = lazyregexp.New(`^(?:npm|yarn|pnpm|bun|run-[sp]|npm-run-all2?|turbo)$`)
	makes          = lazyregexp.New(`^g?make$`)
	comparer       = lazyregexp.New(`^(?:diff|cmp|comm|colordiff|sha\d+sum|md5sum)$`)
	compiler       = lazyregexp.New(`^(?:g?cc|[gc]\+\+|clang(?:\+\+)?|javac|kotlinc|rustc)$`)
)

var (
	// wrapper matches the first two words of a command that runs another one.
	wrapper = lazyregexp.New(`^(?:env|time|timeout|nice|nohup|exec|command|sudo|xargs|find|stdbuf|npx|bunx|uvx|cross-env|dotenv|c8|nyc|valgrind|xvfb-run|cProfile|pdb|` +
		`(?:uv|poetry|pipenv|pdm|hatch|pixi|rye|conda|micromamba|coverage) run|(?:bundle|npm|pnpm|yarn|mise) exec) `)
	// checksSyntax matches an interpreter and a flag with which it reads a file and does not run it.
	checksSyntax = lazyregexp.New(`^(?:\w*sh -n|node (?:-c|--check)|(?:ruby|perl) -w?cw?|php -l|deno (?:check|lint|fmt)|bun build|dart (?:analyze|format))$`)
	inlineCode   = lazyregexp.New(`^(?:-[eEp]|--eval|--print|eval)$`)
	preloadFlag  = lazyregexp.New(`^(?:-r|--require|--import|--loader|--preload|--setupFiles\w*)$`)
	configFlag   = lazyregexp.New(`^(?:-[cp]|--?config(?:-file)?|--rcfile|--project|--settings)$`)
	pythonValue  = lazyregexp.New(`^-[A-Za-z]*?([cmWX])(.*)`)
	shellOption  = lazyregexp.New(`^[-+]\w*[oO]$`)
	// checkerName matches a source that is compiled only to check the others.
	checkerName = lazyregexp.New(`(?i)^(?:checks?|verify|harness)\.\w+$`)
)

// call follows one simple command.
func (f *follower) call(words []string, sh *shell) {
	if f.calls++; len(words) == 0 || f.calls > maxCalls {
		return
	}
	program, args := path.Base(words[0]), words[1:]
	if strings.Contains(words[0], "/") {
		f.execute(words[0], args, sh, false)
	}
	f.noteFlags(splitFlags(args), sh)
	f.noteSuite(program, splitFlags(args), sh)
	switch start := firstTwoWords(program, args); {
	case taskFiles[program] != nil:
		f.tasks(program, sh)
	case len(args) == 0 && !makes.MatchString(program), checksSyntax.MatchString(start):
	case program == "cd", program == "pushd":
		sh.dir = f.place(sh.dir, args[len(args)-1])
	case program == "source", program == ".":
		f.source(args[0], sh)
	case program == "eval":
		f.shell(strings.Join(args, " "), sh)
	case wrapper.MatchString(start + " "):
		f.unwrap(args, sh.child())
	case shells.MatchString(program):
		f.startShell(args, sh)
	case pythons.MatchString(program):
		f.python(args, sh)
	case makes.MatchString(program):
		f.makeTargets(args, sh.child())
	case start == "go run":
		f.goRun(args[1:], sh)
	default:
		f.tool(program, args, sh)
	}
}

func (f *follower) tool(program string, args []string, sh *shell) {
	switch {
	case packageRunners.MatchString(program) && f.packageScripts(program, splitFlags(args), sh.child()):
	case interpreters.MatchString(program):
		f.interpret(args, sh)
	case comparer.MatchString(program), program == "cat" && sh.isCaptured:
		f.data(sh, args...)
	case program == "grep" || program == "awk" || program == "jq" || program == "sed":
		if at := slices.IndexFunc(args, func(arg string) bool { return isFlag(arg) && strings.HasSuffix(arg, "f") }); at >= 0 && at+1 < len(args) {
			f.data(sh, args[at+1])
		}
	case compiler.MatchString(program):
		for _, arg := range args {
			if checkerName.MatchString(path.Base(arg)) {
				f.Scripts = append(f.Scripts, f.files(sh.dir, arg)...)
			}
		}
	}
}

// firstTwoWords joins a program and its first argument, which may be missing, with a space.
func firstTwoWords(program string, args []string) string {
	if len(args) == 0 {
		return program + " "
	}
	return program + " " + args[0]
}

// wordBefore is the argument ahead of the one at i, or "" for the first.
func wordBefore(args []string, i int) string {
	if i == 0 {
		return ""
	}
	return args[i-1]
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// splitFlags writes each --flag=value as two words.
func splitFlags(args []string) (split []string) {
	for _, arg := range args {
		if flag, value, ok := strings.Cut(arg, "="); ok && isFlag(arg) {
			split = append(split, flag, value)
		} else {
			split = append(split, arg)
		}
	}
	return split
}

// noteFlags notes the files that any tool is told to load first, or to take its settings from.
func (f *follower) noteFlags(args []string, sh *shell) {
	for i := 1; i < len(args); i++ {
		flag, file := args[i-1], f.place(sh.dir, args[i])
		isProgram := source.LanguageOf(file, "").IsProgram()
		switch {
		case !f.project.Has(file):
		case preloadFlag.MatchString(flag) && source.LanguageOf(file, "") == source.JavaScript:
			f.Scripts = append(f.Scripts, file)
		case configFlag.MatchString(flag) && (len(flag) > 2 || !isProgram):
			f.Config = append(f.Config, file)
		}
	}
}

// data notes existing files that are no sources: a source that is compared with its formatted self is there to be changed.
func (f *follower) data(sh *shell, words ...string) {
	for _, word := range words {
		for _, file := range f.files(sh.dir, word) {
			if f.project.Has(file) && !source.LanguageOf(file, "").IsProgram() {
				f.Data = append(f.Data, file)
			}
		}
	}
}

// unwrap finds the command among a wrapper's own flags and values.
func (f *follower) unwrap(args []string, sh *shell) {
	for i, arg := range args {
		name, file := path.Base(arg), f.place(sh.dir, arg)
		variable, value, isAssignment := strings.Cut(arg, "=")
		switch {
		case isAssignment:
			f.assign(variable, value, sh)
		case arg == "run", arg == "exec":
		case i > 0 && slices.Contains([]string{"-C", "--chdir", "--directory"}, args[i-1]):
			sh.dir = file
		case arg == "-m":
			f.python(args[i:], sh)
			return
		case isKnownProgram(name, args[i+1:]):
			f.call(args[i:], sh)
			return
		case f.project.Has(file) && source.LanguageOf(file, f.project.Text(file)).IsProgram():
			// After the name of some other tool, as in `npx eslint app.js`, the file is only passed to it.
			if !slices.ContainsFunc(args[:i], isToolName) || args[i-1] == "-exec" {
				f.execute(arg, args[i+1:], sh, false)
			}
			return
		}
	}
	f.noteFlags(splitFlags(args), sh)
}

// isToolName reports whether a wrapper's word can be a program's name, unlike a flag, a number or an assignment.
func isToolName(word string) bool {
	return word != "run" && word != "exec" && !strings.Contains(word, "=") && strings.IndexAny(word, "-0123456789") != 0
}

func isKnownProgram(name string, rest []string) bool {
	start := firstTwoWords(name, rest)
	return name == "go" || wrapper.MatchString(start+" ") || testRunner.MatchString(start+" ") ||
		slices.ContainsFunc([]*lazyregexp.Regexp{shells, pythons, interpreters, packageRunners, makes, comparer},
			func(pattern *lazyregexp.Regexp) bool { return pattern.MatchString(name) })
}
