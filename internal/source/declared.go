package source

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

const (
	identifier  = `[\pL_$][\pL\d_$]*`
	annotations = `^\s*(?:(?:@[\w.]+(?:\([^()]*\))?|#\[[^\]]*\]|template\s*<[^>]*>)\s*)*`
	modifiers   = annotations + `(?:(?:export|default|declare|async|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|` +
		`abstract|unsafe|inline|override|data|open|sealed|partial|suspend|typedef|extern(?: "+)?)\s+)*`
)

// The groups of each pattern hold the name that is declared.
var (
	goMethod        = lazyregexp.New(`^\s*func\s*\(\s*(?:\w+\s+|\w*\s*\*\s*)?(` + identifier + `)(?:\[[^\]]*\])?\s*\)\s*(` + identifier + `)\s*\(`)
	keywordFunction = lazyregexp.New(modifiers + `(?:(?:func|def|fun|(?:const\s+)?fn|function|macro_rules!)\s+|function\s*\*\s*)(?:self\.)?(` + identifier + `[?!]?)`)
	keywordType     = lazyregexp.New(modifiers + `(?:class|module|mod|namespace|type|struct|union|enum(?:\s+class)?|interface|trait|object|record)\s+(` +
		identifier + `(?:::\w+)*)(?:\s*(?:$|[^\s\pL\w*&])|\s+\w+(?:\s*$|\s*[^\s(=;\w]|\s+\w))`)
	rustImpl      = lazyregexp.New(`^\s*(?:unsafe\s+)?impl\b\s*(?:<.*?>\s+)?(?:.*\sfor\s+)?[&\w:]*?(\w+)\s*(?:[<{]|where\b|$)`)
	bareFunction  = lazyregexp.New(annotations + `((?:[\w<>\[\]:,.?*&]+\s+)*)[*&]*([\pL\d_:~$#-]+)\s*(?:<[^()]*>)?\s*\(`)
	boundFunction = lazyregexp.New(modifiers + `(?:(?:const|let|var|readonly)\s+)?(#?[\pL\d_$.]+)\s*(?:(?::[^=;]+)?=|:)\s*(?:async\b\s*)?` +
		`(?:function\b|(?:<[^()]*>)?\((?:[^()]|\([^()]*\))*\)\s*(?::[^=;]+)?=>|[\w$]+\s*=>)`)
	keywordVariable = lazyregexp.New(modifiers + `(?:const|let|var|val|static|readonly|#\s*define)\s+(?:mut\s+)?(` + identifier + `)`)
	typedVariable   = lazyregexp.New(annotations + `(?:[\w<>\[\]:,.?*&]+\s+)+[*&]*(` + identifier + `)\s*(?:\[[^\]]*\]\s*)*(?:;|=(?:$|[^=]))`)
	assignment      = lazyregexp.New(modifiers + `(` + identifier + `)\s*(?::[^=]+)?=(?:$|[^=~])`)
	testBlock       = lazyregexp.New(`^\s*(?:(?:RSpec|Deno)\.)?(?:describe|context|suite|it|test|specify|@test)(?:\.\w+)*[( ]\s*("+)`)

	controlWord = lazyregexp.New(`^\s*(?:if|else|for|foreach|while|do|switch|when|case|catch|try|return|throw|new|await|with|using|` +
		`goto|import|package|function)\b|^\s*synchronized\s*\(`)
	opensBody = lazyregexp.New(`^(?:[^;=(){}]*\{|\s*:.*\{)`)
	macroName = lazyregexp.New(`^(?:\w+_)?TEST(?:_\w+)?$`)
)

// declared returns what the first statement declares, or "". Variables count only outside functions.
func declared(from []statement, lang Language, outside bool) (string, Kind) {
	s := from[0]
	if m := testBlock.FindStringSubmatchIndex(s.Code); m != nil && (lang == JavaScript || lang == Ruby || lang == Shell) {
		return strings.Trim(s.Raw[m[2]:m[3]], "\"'`"), Test
	}
	if m := goMethod.FindStringSubmatch(s.Code); m != nil && lang == Go {
		return m[1] + "." + m[2], Function
	}
	if name := nameIn(keywordFunction, s.Code); name != "" {
		return name, Function
	}
	if name := nameIn(rustImpl, s.Code); name != "" && lang == Rust {
		return name, Type
	}
	if name := nameIn(keywordType, s.Code); name != "" && lang != Shell {
		return name, Type
	}
	if name, kind := functionWithoutKeyword(from, lang, outside); name != "" {
		return name, kind
	}
	switch {
	case !outside || controlWord.MatchString(s.Code):
		return "", 0
	case lang == C && !strings.Contains(s.Code, "define"), lang == Java && typedVariable.MatchString(s.Code):
		return nameIn(typedVariable, s.Code), Variable
	case keywordVariable.MatchString(s.Code):
		return nameIn(keywordVariable, s.Code), Variable
	}
	return nameIn(assignment, s.Code), Variable
}

func nameIn(pattern *lazyregexp.Regexp, code string) string {
	if m := pattern.FindStringSubmatch(code); m != nil {
		return m[1]
	}
	return ""
}

// functionWithoutKeyword tells a definition from a call by the body that follows its parameters.
func functionWithoutKeyword(from []statement, lang Language, outside bool) (string, Kind) {
	s := from[0]
	if lang != JavaScript && lang != C && lang != Java && lang != Shell || !strings.ContainsAny(s.Code, "(=") || controlWord.MatchString(s.Code) {
		return "", 0
	}
	code := header(from)
	if lang == JavaScript {
		if name := nameIn(boundFunction, code); name != "" {
			return name, Function
		}
	}
	m := bareFunction.FindStringSubmatchIndex(code)
	if m == nil || m[1] > len(s.Code) {
		return "", 0
	}
	name, end := code[m[4]:m[5]], m[1]
	for depth := 1; depth > 0 && end < len(code); end++ {
		depth += Nesting(code[end : end+1])
	}
	typed := m[3] > m[2] && (lang == C || lang == Java)
	switch {
	case strings.HasSuffix(name, ":"), !opensBody.MatchString(code[end:]) && (!typed || !outside):
		return "", 0
	case macroName.MatchString(name) && len(s.Raw) > m[1]:
		_, arguments, _ := strings.Cut(s.Raw, "(")
		return strings.Join(headerWord.FindAllString(arguments, -1), " "), Test
	}
	return name, Function
}
