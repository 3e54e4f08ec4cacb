package scope

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// taskFiles names the files in which each task runner finds its commands.
var taskFiles = map[string][]string{
	"just": {"justfile", "Justfile", ".justfile"},
	"task": {"Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml"},
	"tox":  {"tox.ini", "tox.toml", "setup.cfg", "pyproject.toml"},
	"nox":  {"noxfile.py"},
	"poe":  {"pyproject.toml"},
	"rake": {"Rakefile"},
}

var (
	// taskPrefix matches what may stand before a command in those files: a key, a list's dash, or the call that runs it.
	taskPrefix = lazyregexp.New(`^\s*(?:[@-]+\s*)?(?:[\w.,!-]+\s*[:=]\s|\w+\.run\(|sh\s+["'])?`)
	// taskNoise turns a list of quoted words into plain ones, and the runners' own names for things into the usual ones.
	taskNoise = strings.NewReplacer(`"`, " ", `'`, " ", ",", " ", "[", " ", "]", "\n", "(", " ", ")", " ",
		"{envpython}", "python", "{env_python}", "python", "{toxinidir}", ".", "{tox_root}", ".")
)

// tasks takes every line of a task runner's files for a command, whichever task was asked for. That errs on the side of
// protecting a script, and needs no parser for each runner.
func (f *follower) tasks(runner string, sh *shell) {
	if !f.isFirstTime(runner, sh.dir) {
		return
	}
	for _, name := range taskFiles[runner] {
		for _, file := range f.files(sh.dir, name) {
			for line := range strings.Lines(f.project.Text(file)) {
				for command := range strings.Lines(taskNoise.Replace(line[len(taskPrefix.FindStringSubmatch(line)[0]):])) {
					f.shell(command, sh.child())
				}
			}
		}
	}
}
