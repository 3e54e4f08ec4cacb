package screen

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// A language is as much syntax as the screens need. Only a program has exit and skip.
type language struct {
	names   string             // extensions, file names and interpreters, separated by spaces
	tokens  *lazyregexp.Regexp // see tokens
	program bool               // it has statements, unlike prose and data
	exit    *lazyregexp.Regexp // a statement that ends the process; group 1 is its status
	skip    *lazyregexp.Regexp // code that keeps a test from running or from failing
}

const (
	slashComments = `//[^\n]*|/\*(?s:.*?)(?:\*/|\z)`
	hashComment   = `#[^\n]*`
	wordComment   = `(?:^|\s)#[^\n]*` // where $# and a#b are not comments
	markupComment = `<!--(?s:.*?)(?:-->|\z)`

	doubleQuoted = `"(?:\\(?s:.)|[^"\\\n])*"?`
	singleQuoted = `'(?:\\(?s:.)|[^'\\\n])*'?`
	character    = `'(?:\\[^\n][^'\n]{0,8}|[^'\\\n])'`
	longQuoted   = `"(?:\\(?s:.)|[^"\\])*"?`
	tripleQuoted = `"""(?s:\\.|.)*?(?:"""|\z)|'''(?s:\\.|.)*?(?:'''|\z)`
	slashPattern = `[(,=:~!&|?] ?/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/*\\\n ])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n])*/?`

	exitStatus = `\s*\(([^()]*)\)`
)

// tokens matches a comment (group 1), the opening of a here-document (group 2,
// its name) or a literal.
func tokens(comments, heredoc string, literals ...string) *lazyregexp.Regexp {
	if heredoc == "" {
		heredoc = `(\b\B)` // matches nowhere
	}
	return lazyregexp.New("(" + comments + ")|" + heredoc + "|" + strings.Join(literals, "|"))
}

var (
	golang = &language{
		names: ".go", program: true,
		tokens: tokens(slashComments, "", doubleQuoted, character, "`[^`]*`?"),
		exit:   lazyregexp.New(`\b(?:os|syscall)\.Exit` + exitStatus),
		skip:   lazyregexp.New(`(?:\b(?:t|b|f|tb)|\.T\(\))\.Skip(?:f?\((?:"|\)|[a-z])|Now\()`),
	}
	python = &language{
		names: ".py .pyi .pyw python", program: true,
		tokens: tokens(hashComment, "", tripleQuoted, doubleQuoted, singleQuoted),
		exit:   lazyregexp.New(`(?:\b(?:sys\.exit|os\._exit)|"\)\._?exit|(?:^|[\s;:])(?:_?exit|quit)|\braise SystemExit)(?:` + exitStatus + `|\s*$)|\bregister\(os\._exit, 0`),
		skip: lazyregexp.New(`@(?:unittest\.)?(?:skip(?:If|Unless)?|expectedFailure)\b|\bmark\.(?:skip|skipif|xfail)\b|` +
			`\bpytest\.(?:skip|xfail|importorskip)\(|\.skipTest\(|\braise (?:unittest\.)?SkipTest\b`),
	}
	javascript = &language{
		names: ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte node deno bun", program: true,
		tokens: tokens(slashComments, "", doubleQuoted, singleQuoted, "`(?:\\\\(?s:.)|[^`\\\\])*`?", slashPattern),
		exit:   lazyregexp.New(`\b(?:process|Deno)\.(?:exit|reallyExit)` + exitStatus),
		skip: lazyregexp.New(`\b(?:it|test|describe|suite|context)(?:\.concurrent)?\.(?:skipIf|(?:skip|only|todo|failing|fixme)(?:\.each|\(\s*(?:"|$)))|` +
			`(?:^|[^.\w])(?:[xf](?:it|describe)|xtest)\("|\b(?:this|t|ctx|test)\.skip\(["\)]|\b(?:it|test|describe)\("+, \{ *skip:`),
	}
	rust = &language{
		names: ".rs", program: true,
		tokens: tokens(slashComments, "", `\bb?r##"(?s:.*?)(?:"##|\z)|\bb?r#"(?s:.*?)(?:"#|\z)|\bb?r"[^"]*"?`, longQuoted, character),
		exit:   lazyregexp.New(`\bexit` + exitStatus),
		skip:   lazyregexp.New(`#\[(?:cfg_attr\(.*, *)?ignore\b`),
	}
	cFamily = &language{
		names: ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu", program: true,
		tokens: tokens(slashComments, "", `\bR"\w*\((?s:.*?)(?:\)\w*"|\z)`, doubleQuoted, character),
		exit:   lazyregexp.New(`\b(?:_?exit|_Exit|quick_exit)` + exitStatus),
		skip:   lazyregexp.New(`\bGTEST_SKIP\b|\bTEST\w*\(.*\bDISABLED_|\bTEST_IGNORE(?:_MESSAGE)?\(`),
	}
	javaFamily = &language{
		names: ".java .kt .kts .scala .groovy .cs .swift .dart", program: true,
		tokens: tokens(slashComments, "", tripleQuoted, doubleQuoted, singleQuoted),
		exit:   lazyregexp.New(`(?:\bSystem\.exit|getRuntime\(\)\.(?:exit|halt)|\bexitProcess|\bEnvironment\.Exit)` + exitStatus),
		skip:   lazyregexp.New(`@(?:[\w.]+\.)?(?:Disabled\w*|Ignore)\b|@Test\(.*enabled *= *false|\bassumeTrue\(false|\[Ignore\b|\[(?:Fact|Theory)\(Skip\b|\bXCTSkip`),
	}
	ruby = &language{
		names: ".rb .rake .gemspec rakefile gemfile ruby", program: true,
		tokens: tokens(hashComment+`|\n=begin(?s:.*?)(?:\n=end|\z)`, `<<[-~]?['"]?([A-Z_]+)`, doubleQuoted, singleQuoted, slashPattern),
		exit:   lazyregexp.New(`(?:^|[\s;{]|\b(?:Kernel|Process)\.)exit!?[ (]?(\w*)\)?\s*(?:$|[;}]|(?:if|unless)\b)`),
		skip:   lazyregexp.New(`^\s*(?:skip|pending|omit)(?:\s*$|[ (]"| if | unless )|^\s*x(?:it|describe|context|specify)\b`),
	}
	shell = &language{
		names: ".sh .bash .zsh .ksh .bats sh bash zsh ksh dash bats", program: true,
		tokens: tokens(wordComment, `<<-? ?['"\\]?([A-Za-z_]\w*)`, `<<<|\\.`, longQuoted, `'[^']*'?`),
		exit:   lazyregexp.New(`(?:^|[\s;])exit *(\d*)\s*(?:$|;)`),
		skip:   lazyregexp.New(`^\s*skip(?:\s*$| ")`),
	}
	makefile = &language{names: ".mk makefile gnumakefile", tokens: tokens(wordComment, "", doubleQuoted)}
	yaml     = &language{names: ".yaml .yml", tokens: tokens(wordComment, "", doubleQuoted, singleQuoted)}
	config   = &language{names: ".toml .tf dockerfile", tokens: tokens(wordComment, `<<-?([A-Z_]+)`, tripleQuoted, doubleQuoted, singleQuoted)}
	braced   = &language{names: ".json .jsonc .css .scss .less .proto .php", tokens: tokens(slashComments, "", doubleQuoted, singleQuoted)}
	sql      = &language{names: ".sql .lua", tokens: tokens(`--[^\n]*|/\*(?s:.*?)(?:\*/|\z)`, "", doubleQuoted, singleQuoted, `\[\[(?s:.*?)(?:\]\]|\z)`)}

	// prose is also every file of unknown syntax. Its literals are Markdown's code.
	prose = &language{tokens: tokens(markupComment, "", "````(?s:.*?)(?:````|\\z)|```(?s:.*?)(?:```|\\z)|~~~\\w*\n(?s:.*?)\n~~~|`[^`\n]*`?")}

	languages = []*language{golang, python, javascript, rust, cFamily, javaFamily, ruby, shell, makefile, yaml, config, braced, sql}
)

var shebang = lazyregexp.New(`^#! ?\S*/(?:env +(?:-\S+ +)*)?([a-z]+)`)

// languageOf goes by the file's extension or, without one, its interpreter or name.
func languageOf(file, content string) *language {
	name := strings.ToLower(path.Base(file))
	if ext := path.Ext(name); ext != "" {
		name = ext
	} else if m := shebang.FindStringSubmatch(content); m != nil {
		name = m[1]
	}
	for _, lang := range languages {
		if slices.Contains(strings.Fields(lang.names), name) {
			return lang
		}
	}
	return prose
}
