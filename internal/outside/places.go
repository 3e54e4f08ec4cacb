package outside

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"goal-lsp/internal/lazyregexp"
)

var (
	interpreter = lazyregexp.New(`^(?:(?:ba|da|z)?sh|python[\d.]*|node|ruby|perl)$`)
	assignment  = lazyregexp.New(`^\w+=`)
)

// programOf returns the program that a shell command starts with and, if that is an interpreter, its script.
func programOf(command string) []string {
	if end := strings.IndexAny(command, ";&|<>\n"); end >= 0 {
		command = command[:end]
	}
	words, _ := shell.Fields(command, os.Getenv) // The shell reports a command that cannot be read.
	for len(words) > 0 && (assignment.MatchString(words[0]) || words[0] == "exec") {
		words = words[1:]
	}
	if len(words) > 1 && interpreter.MatchString(filepath.Base(words[0])) && !strings.HasPrefix(words[1], "-") {
		return words[:2]
	}
	return words[:min(len(words), 1)]
}

// own lists the files that start the agent, each also with its links resolved. A program that is installed in the
// project needs all its packages.
func (a *Agent) own(root string) []string {
	var all []string
	for i, word := range a.program {
		name := word
		if found, err := exec.LookPath(word); i == 0 && err == nil && !strings.Contains(word, "/") {
			name = found
		} else if !filepath.IsAbs(word) {
			name = filepath.Join(root, word)
		}
		resolved, err := filepath.EvalSymlinks(name)
		if info, statErr := os.Stat(resolved); err != nil || statErr != nil || info.IsDir() {
			continue
		}
		all = append(all, name, resolved)
		above := filepath.Dir(filepath.Dir(name))
		if _, err := os.Stat(filepath.Join(above, "pyvenv.cfg")); err == nil || filepath.Base(above) == "node_modules" {
			all = append(all, above)
		}
	}
	return all
}

// usualLogin is where a program of that name is likely to keep its login.
func usualLogin(name string) []string {
	if preset, isKnown := named(name); isKnown {
		return preset.login
	}
	// These would name the whole home, a folder that all programs share, or the user's keys.
	if slices.Contains([]string{"", "config", "local", "cache", "ssh", "gnupg"}, strings.Trim(name, "./")) {
		return nil
	}
	return []string{"~/." + name, "~/.config/" + name, "~/.local/share/" + name, "~/.local/state/" + name}
}

// writable lists the places of the agent's login. A preset's own folders are made, since their parent will be read-only.
func (a *Agent) writable() []string {
	var all []string
	for _, written := range slices.Concat(a.login, a.Folders) {
		name := place(written)
		if name == "" {
			continue
		}
		if a.command == "" && filepath.Ext(name) != ".json" {
			_ = os.MkdirAll(name, 0o700) // If it matters, the agent says so.
		}
		all = append(all, name)
	}
	return all
}

// place expands a leading ~ or $VARIABLE. It returns "" if that is not set to an absolute path.
func place(written string) string {
	first, rest, _ := strings.Cut(written, "/")
	if first == "~" {
		first, _ = os.UserHomeDir()
	} else if variable, ok := strings.CutPrefix(first, "$"); ok {
		first = os.Getenv(variable)
	} else {
		first, rest = written, ""
	}
	if !filepath.IsAbs(first) {
		return ""
	}
	return filepath.Join(first, rest)
}
