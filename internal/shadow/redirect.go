package shadow

import (
	"os"
	"path/filepath"
	"strings"
)

// mirrorVariable carries the mirror's path into a script, so that it is never parsed as shell text.
const mirrorVariable = "GOAL_LSP_MIRROR"

// redirect points an unconfined command at the mirror wherever it or its environment names one of roots.
func redirect(mirrorDir string, roots []string, cmd Command, inherited []string) (args, env []string) {
	script := replacePaths(cmd.Script, roots, func(before string) string {
		switch openQuote(before) {
		case '"':
			return "${" + mirrorVariable + "}"
		case '\'':
			return `'"$` + mirrorVariable + `"'`
		}
		return `"$` + mirrorVariable + `"`
	})
	for _, pair := range inherited {
		env = append(env, replacePaths(pair, roots, func(string) string { return mirrorDir }))
	}
	env = append(env,
		mirrorVariable+"="+mirrorDir,
		"PWD="+filepath.Join(mirrorDir, cmd.Dir),
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(mirrorDir), // the cache may lie in a repository of dotfiles
	)
	if filepath.Ext(cmd.Target) == ".py" { // an editable install leads to the real tree
		path := importRoot(mirrorDir, cmd.Target)
		if rest := lookup(env, "PYTHONPATH"); rest != "" {
			path += string(os.PathListSeparator) + rest
		}
		env = append(env, "PYTHONPATH="+path)
	}
	return []string{"sh", "-c", script}, env
}

// importRoot returns the nearest folder above a Python file that is not a package.
func importRoot(root, file string) string {
	dir := filepath.Dir(filepath.Join(root, file))
	for len(dir) >= len(root) {
		if _, err := os.Stat(filepath.Join(dir, "__init__.py")); err != nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// replacePaths replaces each mention of one of the folders, but not of /old/src or /src2 for /src.
// Replacement is given the text that precedes the mention.
func replacePaths(text string, folders []string, replacement func(before string) string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); i++ {
		for _, folder := range folders {
			if strings.HasPrefix(text[i:], folder) && startsPath(text[:i]) && endsName(text[i+len(folder):]) {
				out.WriteString(text[done:i] + replacement(text[:i]))
				done = i + len(folder)
				i = done - 1
				break
			}
		}
	}
	return out.String() + text[done:]
}

const wordBreaks = " \t\n:;,='\"`()<>|&"

// startsPath reports whether a path may begin after before: at a word's start, after a flag such as -I, or in a file URL.
func startsPath(before string) bool {
	word := before[strings.LastIndexAny(before, wordBreaks)+1:]
	return word == "" || word == "//" || word[0] == '-' && !strings.ContainsAny(word, "/.")
}

func endsName(after string) bool {
	return after == "" || strings.IndexByte(wordBreaks+`/\`, after[0]) >= 0
}

// openQuote returns the quote that is open at the end of a piece of shell text, or 0.
func openQuote(script string) (quote byte) {
	for i := 0; i < len(script); i++ {
		switch c := script[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
	}
	return quote
}
