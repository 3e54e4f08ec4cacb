package shadow

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/shadow/mirror"
)

// maxSettingsBytes keeps a data file or a program that a command names from being read as settings.
const maxSettingsBytes = 1 << 20

var (
	pytestFiles = []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"}
	scriptFiles = []string{"Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", "Taskfile.yml", "noxfile.py", "package.json"}
	cargoFiles  = []string{"config.toml", "config"}
)

// settingsGlobs match the files of a project that may configure pytest, tox or Cargo.
func settingsGlobs() mirror.Globs {
	var patterns []string
	for _, name := range slices.Concat(pytestFiles, cargoFiles, []string{"tox.toml"}) {
		patterns = append(patterns, "**/"+name)
	}
	globs, _ := mirror.ParseGlobs(patterns) // They are valid.
	return globs
}

// toolSettings are the texts from which the tools that a command starts may take options, less their comment lines.
type toolSettings struct {
	pytest  []string // the command itself, and the configuration files
	scripts []string // the files that may hold further command lines
	cargo   []cargoConfig
	tox     []string // the files that may configure tox
}

// toolSettings looks through the whole project, since a command may change its folder.
func (h *Held) toolSettings(cmd Command, env []string) toolSettings {
	found := toolSettings{pytest: []string{cmd.Script}}
	for _, rel := range h.mirror.Files(settingsGlobs()) {
		dir, name := path.Split(rel)
		isCargo := strings.HasSuffix(dir, ".cargo/") && slices.Contains(cargoFiles, name)
		if !isCargo && !slices.Contains(pytestFiles, name) && name != "tox.toml" || strings.Contains(dir, "site-packages/") || strings.Contains(dir, "node_modules/") {
			continue
		}
		text := readSettings(h.mirror.Dir, rel)
		if isCargo {
			found.cargo = append(found.cargo, cargoConfig{text, filepath.Join(h.mirror.Dir, dir, "..")})
		} else {
			found.pytest = append(found.pytest, text)
		}
		if strings.HasPrefix(name, "tox.") || strings.Contains(text, "[tool.tox") || strings.Contains(text, "[tox:tox]") {
			found.tox = append(found.tox, text)
		}
	}
	named := strings.FieldsFunc(cmd.Script, func(r rune) bool { return r == '@' || strings.ContainsRune(wordBreaks, r) })
	for _, name := range slices.Concat(named, scriptFiles) {
		text := readSettings(h.mirror.Dir, cmd.Dir, name)
		if slices.Contains([]string{".ini", ".toml", ".cfg", ".txt"}, path.Ext(name)) {
			found.pytest = append(found.pytest, text)
		} else {
			found.scripts = append(found.scripts, text)
		}
	}
	found.addOutside(h.config.Root, env)
	return found
}

// addOutside adds the user's own Cargo settings, and the settings in the folders above root.
func (s *toolSettings) addOutside(root string, env []string) {
	home, _ := os.UserHomeDir()
	cargoFolders := []string{cmp.Or(lookup(env, "CARGO_HOME"), filepath.Join(home, ".cargo"))}
	for dir := root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		cargoFolders = append(cargoFolders, filepath.Join(dir, ".cargo"))
		for _, name := range pytestFiles {
			s.pytest = append(s.pytest, readSettings(dir, name))
		}
	}
	for _, dir := range cargoFolders {
		for _, name := range cargoFiles {
			s.cargo = append(s.cargo, cargoConfig{text: readSettings(dir, name)})
		}
	}
}

// readSettings returns a file without its comment lines, or "" if it cannot be a file of settings.
func readSettings(parts ...string) string {
	name := filepath.Join(parts...)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxSettingsBytes {
		return ""
	}
	content, _ := os.ReadFile(name) // the tool could not read it either
	var text strings.Builder
	for line := range strings.Lines(string(content)) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			text.WriteString(line)
		}
	}
	return text.String()
}
