package workspace

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/scope"
	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

var (
	// heldOutName matches a folder whose name says that even the code in it is a check's.
	heldOutName = lazyregexp.New(`(?i)hid(?:den|e)|held|holdout|private|secret|accept|grad(?:er|ing)|oracle|referen|solution`)
	// anyName matches a word that is left with no name of its own, once a variable stands for any file.
	anyName = lazyregexp.New(`^[*./]*(?:\*\.\w+)?$`)
)

// hiddenFiles is what the commands of hidden criteria seem to use. It errs on the side of hiding.
type hiddenFiles struct {
	memo *Memo
	// commands have their variables expanded and their quotes removed.
	commands []string
	// words may be files, globs or Python modules, relative to wherever the command has moved by then.
	words []string
	// folders are hidden whole. They are root-relative, and end in a slash.
	folders []string
	// used holds the scripts that the commands execute, and their data.
	used   []string
	suites []scope.Suite
}

// add takes in an objective's hidden commands, for the run's file and for any other that the objective matches.
func (h *hiddenFiles) add(project scope.Project, o objectives.Objective, file string) {
	targets := []string{file}
	if file != "" && o.Path != "" && (len(o.Files) > 0 || !o.Matches(file)) {
		targets = append(targets, "")
	}
	for _, c := range o.Criteria {
		if !c.Hidden {
			continue
		}
		for _, target := range targets {
			reach := h.memo.follow(project, o, c.Text, target)
			h.used, h.suites = slices.Concat(h.used, reach.Scripts, reach.Data), append(h.suites, reach.Suites...)
			h.addWords(project, expanded(c.Text, o.Dir(), target), o.Dir(), file)
		}
	}
}

// expanded removes a command's quotes, and fills in its variables for a file, or with wildcards if that is "".
func expanded(command, dir, file string) string {
	variables := map[string]string{"GOAL_FILE": "**", "GOAL_DIR": "**", "GOAL_STEM": "*"}
	if file != "" {
		variables = objectives.Variables(dir, file)
	}
	replacements := []string{`"`, "", `'`, "", `\ `, " "}
	for name, value := range variables {
		replacements = append(replacements, "$"+name, value, "${"+name+"}", value)
	}
	return strings.NewReplacer(replacements...).Replace(command)
}

func (h *hiddenFiles) addWords(project scope.Project, command, dir, file string) {
	h.commands = append(h.commands, command)
	endsWord := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(";&|()<>=:`", r) }
	for word := range strings.FieldsFuncSeq(command, endsWord) {
		word, isGoPattern := strings.CutSuffix(word, "/...")
		place := path.Join(dir, word)
		if anyName.MatchString(word) || place == "." || strings.HasPrefix(file, place+"/") {
			continue
		}
		if (isGoPattern || file == "") && h.memo.holdsSources(project, place) {
			continue
		}
		h.words, h.folders = append(h.words, path.Clean(word), place), append(h.folders, place+"/")
	}
}

// holdsSources reports whether a folder holds code that is no test, so that a command which names it checks that code.
func holdsSources(project scope.Project, folder string) bool {
	return !heldOutName.MatchString(folder) && slices.ContainsFunc(scope.Under(project, folder), func(file string) bool {
		clean := project.Text(file)
		return strings.TrimSpace(clean) != "" && source.LanguageOf(file, clean).IsProgram() && !scope.IsTest(file, clean)
	})
}

// has reports whether a hidden command names a file, or finds it as one of its tests.
func (h hiddenFiles) has(file, raw string) bool {
	return h.names(file) || slices.ContainsFunc(h.suites, func(s scope.Suite) bool { return s.Has(file, text.Clean(raw)) })
}

func (h hiddenFiles) names(file string) bool {
	if len(h.commands) == 0 {
		return false
	}
	module := "." + strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".") + "."
	isNamedBy := func(word string) bool {
		return strings.HasSuffix("/"+file, "/"+word) ||
			strings.ContainsAny(word, "*?[{") && doublestar.MatchUnvalidated("**/"+word, file) ||
			path.Ext(file) == ".py" && namesModule(word, module)
	}
	// Splitting into words breaks a path that holds a space.
	isSpeltIn := func(command string) bool {
		return strings.Contains(file, " ") && strings.Contains(command, path.Base(file))
	}
	return slices.Contains(h.used, file) || slices.ContainsFunc(h.words, isNamedBy) || slices.ContainsFunc(h.commands, isSpeltIn) ||
		slices.ContainsFunc(h.folders, func(folder string) bool { return strings.HasPrefix(file, folder) })
}

// namesModule reports whether a dotted word, such as tests.holdout.Case, names a module or something in it.
// The module has a dot at each end.
func namesModule(word, module string) bool {
	dotted := "." + word + "."
	for end := 2; end < min(len(dotted), len(module)); end++ {
		if dotted[end] == '.' && strings.HasSuffix(module, dotted[:end+1]) {
			return true
		}
	}
	return false
}
