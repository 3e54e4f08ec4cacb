package scope

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	folderFlag    = lazyregexp.New(`^(?:-C|--prefix|--cwd|--dir)$`)
	workspaceWord = lazyregexp.New(`^(?:-ws?|-r|-F|(?:--)?workspaces?|--recursive|--filter|turbo)$`)
)

// packageScripts follows each script of package.json that a word names, and reports whether there was one.
func (f *follower) packageScripts(program string, args []string, sh *shell) (found bool) {
	var passed string
	if at := slices.Index(args, "--"); at >= 0 {
		args, passed = args[:at], " "+strings.Join(args[at+1:], " ")
	}
	if at := slices.IndexFunc(args, folderFlag.MatchString); at >= 0 && at+1 < len(args) {
		sh.dir = f.place(sh.dir, args[at+1])
	}
	for _, file := range f.packageFiles(sh.dir, slices.ContainsFunc(append([]string{program}, args...), workspaceWord.MatchString)) {
		var manifest struct{ Scripts map[string]string }
		_ = json.Unmarshal([]byte(f.project.Text(file)), &manifest) // What cannot be read, npm cannot run either.
		for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
			if !slices.ContainsFunc(args, func(arg string) bool { return namesScript(arg, name) }) {
				continue
			}
			if found = true; !slices.Contains(sh.callers, file+" "+name) && f.isFirstTime(file, name, passed) {
				for _, script := range []string{manifest.Scripts["pre"+name], manifest.Scripts[name] + passed, manifest.Scripts["post"+name]} {
					inner := sh.child()
					inner.dir, inner.callers = path.Dir(file), append(inner.callers, file+" "+name)
					f.shell(script, inner)
				}
			}
		}
	}
	if !found && (program == "yarn" || program == "pnpm") {
		f.unwrap(args, sh) // These two run any installed program by its name.
	}
	return found
}

func namesScript(word, script string) bool {
	matches, _ := path.Match(cmp.Or(map[string]string{"t": "test", "tst": "test"}[word], word), script)
	return matches
}

// packageFiles returns the nearest package.json or, for a command on workspaces, all of them.
func (f *follower) packageFiles(dir string, all bool) []string {
	if all || strings.Contains(dir, unknown) {
		return f.files(".", "**/package.json")
	}
	for !f.project.Has(path.Join(dir, "package.json")) && dir != path.Dir(dir) {
		dir = path.Dir(dir)
	}
	return []string{path.Join(dir, "package.json")}
}
