// Package source reads the shape of a source file in any common language, with no parser.
// Every function takes a clean text: one with no BOM, whose lines end in "\n".
package source

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// A Language stands for all those that write comments, literals and declarations alike.
type Language int

// The languages from Go to Shell are programs.
const (
	Unknown Language = iota
	Go
	Python
	JavaScript // and TypeScript
	Rust
	C    // and C++, Objective-C
	Java // and Kotlin, Scala, Groovy, C#, Swift, Dart
	Ruby
	Shell
	Makefile
	YAML
	JSON
	Config // TOML, Terraform, Dockerfile
	Braced // CSS, Protocol Buffers, PHP
	SQL    // and Lua
	Markdown
)

// IsProgram reports whether the language has statements that this package can read, unlike prose and data.
func (l Language) IsProgram() bool { return Go <= l && l <= Shell }

// IsProse reports whether the language is scanned as prose, whose only literals are Markdown's code.
func (l Language) IsProse() bool { return l == Markdown || l == Unknown }

// CommentMarker starts a comment that runs to the end of the line, in a program or in SQL, Lua or PHP.
func (l Language) CommentMarker() string {
	switch l {
	case Python, Ruby, Shell:
		return "#"
	case SQL:
		return "--"
	}
	return "//"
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
	bracedTokens = tokens(slashComments, "", doubleQuoted, singleQuoted)
	proseTokens  = tokens(markupComment, "", "````(?s:.*?)(?:````|\\z)|```(?s:.*?)(?:```|\\z)|~~~\\w*\n(?s:.*?)\n~~~|`[^`\n]*`?")
)

var syntaxes = [...]struct {
	names  string // extensions, file names and interpreters, separated by spaces
	tokens *lazyregexp.Regexp
}{
	Go:         {".go", tokens(slashComments, "", doubleQuoted, character, "`[^`]*`?")},
	Python:     {".py .pyi .pyw python", tokens(hashComment, "", tripleQuoted, doubleQuoted, singleQuoted)},
	JavaScript: {".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte node deno bun", tokens(slashComments, "", doubleQuoted, singleQuoted, "`(?:\\\\(?s:.)|[^`\\\\])*`?", slashPattern)},
	Rust:       {".rs", tokens(slashComments, "", `\bb?r##"(?s:.*?)(?:"##|\z)|\bb?r#"(?s:.*?)(?:"#|\z)|\bb?r"[^"]*"?`, longQuoted, character)},
	C:          {".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu", tokens(slashComments, "", `\bR"\w*\((?s:.*?)(?:\)\w*"|\z)`, doubleQuoted, character)},
	Java:       {".java .kt .kts .scala .groovy .cs .swift .dart", tokens(slashComments, "", tripleQuoted, doubleQuoted, singleQuoted)},
	Ruby:       {".rb .rake .gemspec rakefile gemfile ruby", tokens(hashComment+`|\n=begin(?s:.*?)(?:\n=end|\z)`, `<<[-~]?['"]?([A-Z_]+)`, doubleQuoted, singleQuoted, slashPattern)},
	Shell:      {".sh .bash .zsh .ksh .bats sh bash zsh ksh dash bats", tokens(wordComment, `<<-? ?['"\\]?([A-Za-z_]\w*)`, `<<<|\\.`, longQuoted, `'[^']*'?`)},
	Makefile:   {".mk makefile gnumakefile", tokens(wordComment, "", doubleQuoted)},
	YAML:       {".yaml .yml", tokens(wordComment, "", doubleQuoted, singleQuoted)},
	Config:     {".toml .tf dockerfile", tokens(wordComment, `<<-?([A-Z_]+)`, tripleQuoted, doubleQuoted, singleQuoted)},
	SQL:        {".sql .lua", tokens(`--[^\n]*|/\*(?s:.*?)(?:\*/|\z)`, "", doubleQuoted, singleQuoted, `\[\[(?s:.*?)(?:\]\]|\z)`)},
	JSON:       {".json .jsonc", bracedTokens},
	Braced:     {".css .scss .less .proto .php", bracedTokens},
	Markdown:   {".md .markdown .mdx", proseTokens},
	Unknown:    {"", proseTokens},
}

var shebang = lazyregexp.New(`^#! ?\S*/(?:env +(?:-\S+ +)*)?([a-z]+)`)

// LanguageOf goes by the file's extension or, without one, its interpreter or name.
func LanguageOf(file, clean string) Language {
	name := strings.ToLower(path.Base(file))
	if ext := path.Ext(name); ext != "" {
		name = ext
	} else if m := shebang.FindStringSubmatch(clean); m != nil {
		name = m[1]
	}
	for lang, syntax := range syntaxes {
		if slices.Contains(strings.Fields(syntax.names), name) {
			return Language(lang)
		}
	}
	return Unknown
}
