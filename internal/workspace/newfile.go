package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"goal-lsp/internal/lazyregexp"
)

const (
	maxNameWords = 4
	maxWordRunes = 16
)

var (
	fillerWords = strings.Fields(`a an and are as at be build by can code create for from function given i implement in into is it its
		make me my need of on or please program return returns s script should simple that the this to using want which will with write`)
	// Go leaves out of a build any file whose name ends in one of these.
	goSuffixes = strings.Fields(`test aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris
		wasip1 windows zos 386 amd64 arm arm64 loong64 mips mips64 ppc64 riscv riscv64 s390x sparc wasm`)
)

// NewFileName gives a short snake_case name for a use case, with the extension, which may start with a dot.
func NewFileName(useCase, ext string) string {
	ext = strings.Join(words(ext), ".")
	var kept []string
	for _, word := range words(strings.ToLower(useCase)) {
		// A name that starts with a digit cannot be imported.
		if len(kept) < maxNameWords && !slices.Contains(fillerWords, word) && (kept != nil || unicode.IsLetter([]rune(word)[0])) {
			kept = append(kept, fmt.Sprintf("%.*s", maxWordRunes, word))
		}
	}
	for ext == "go" && len(kept) > 1 && slices.Contains(goSuffixes, kept[len(kept)-1]) {
		kept = kept[:len(kept)-1]
	}
	return strings.TrimSuffix(cmp.Or(strings.Join(kept, "_"), "untitled")+"."+ext, ".")
}

func words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
}

// A commentStyle wraps one line of text, with a space inside each delimiter.
type commentStyle struct {
	open, close string
	exts        string
}

// PHP is absent because its comments cannot come before the opening tag.
var commentStyles = []commentStyle{
	{"//", "", "go c h cc cpp cxx hpp cs java kt kts scala groovy swift rs js jsx mjs cjs ts tsx mts cts dart zig proto scss less jsonc fs sol"},
	{"#", "", "py pyi rb sh bash zsh fish pl r jl ex exs nim cr ps1 tf hcl nix yaml yml toml mk cmake dockerfile graphql awk"},
	{"--", "", "sql lua hs elm ada adb"},
	{";;", "", "clj cljs el lisp scm rkt"},
	{";", "", "ini asm"},
	{"%", "", "erl tex"},
	{"<!--", "-->", "html htm md markdown xml svg vue svelte"},
	{"/*", "*/", "css"},
}

// declaresEncoding is what Python and Ruby read, in a comment on the first lines, as the file's encoding.
var declaresEncoding = lazyregexp.New(`(?i)(coding)\s*[:=]`)

// Header gives the use case as comment lines in the language of the extension, or "" if it has no comments.
func Header(useCase, ext string) string {
	ext = strings.ToLower(strings.TrimPrefix(ext, "."))
	at := slices.IndexFunc(commentStyles, func(style commentStyle) bool { return slices.Contains(strings.Fields(style.exts), ext) })
	if at < 0 {
		return ""
	}
	style := commentStyles[at]
	var header strings.Builder
	isBreak := func(r rune) bool { return strings.ContainsRune("\n\r\u0085\u2028\u2029", r) }
	for line := range strings.FieldsFuncSeq(useCase, isBreak) {
		if line = style.defuse(line); line != "" {
			header.WriteString(strings.TrimSpace(style.open+" "+line+" "+style.close) + "\n")
		}
	}
	return header.String()
}

// defuse changes whatever in a line could end the comment, extend it or give it a meaning.
func (style commentStyle) defuse(line string) string {
	line = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\uFEFF' {
			return ' '
		}
		return r
	}, line))
	switch style.open {
	case "//":
		line = strings.ReplaceAll(line, `\u`, `\ u`) // Java decodes these before it looks for comments.
	case "#":
		line = declaresEncoding.ReplaceAllString(line, "$1 -")
	case "/*":
		line = strings.ReplaceAll(line, "*/", "* /")
	case "<!--":
		// Twice, since each pass leaves pairs in a longer run.
		line = strings.ReplaceAll(strings.ReplaceAll(line, "--", "- -"), "--", "- -")
	}
	if strings.HasSuffix(line, `\`) {
		line += "." // C and make would join the next line to the comment.
	}
	return line
}
