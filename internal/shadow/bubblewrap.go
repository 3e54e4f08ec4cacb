package shadow

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/shadow/mirror"
)

// scratchFolders are replaced by empty ones that vanish with the command.
var scratchFolders = []string{"/tmp", "/var/tmp"}

// A confined command finds the mirror's other folders in /dev, which is its own and never holds the project.
const (
	sideMount  = "/dev/goal-lsp-side"
	buildMount = "/dev/goal-lsp-build"
)

// isolation returns the bubblewrap options that every confined command has.
func isolation(network bool) []string {
	args := []string{"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--unshare-pid", "--die-with-parent"}
	if !network {
		args = append(args, "--unshare-net")
	}
	if os.Geteuid() == 0 { // root keeps its power over files, but may not undo the mounts
		args = append(args, "--cap-drop", "ALL", "--cap-add", "CAP_DAC_OVERRIDE", "--cap-add", "CAP_CHOWN", "--cap-add", "CAP_FOWNER")
	}
	return args
}

// An access is how a command's reach differs from that of a plain check. Its paths are absolute.
type access struct {
	network bool
	// nests lets the command start a sandbox of its own.
	nests bool
	// readOnly keeps the command from writing to its mirror.
	readOnly bool
	// What is visible stays so in a scratch folder. What is hidden is empty.
	visible, writable, hidden []string
}

// options returns the bubblewrap options for all but the network and the mirror.
func (a access) options() (args []string) {
	if a.nests && os.Geteuid() == 0 { // root needs this to be root in a namespace of its own, where our mounts are locked
		args = append(args, "--cap-add", "CAP_SETFCAP")
	}
	for _, name := range a.writable {
		name = mirror.Resolve(name)
		args = append(args, "--bind-try", name, name)
	}
	for _, name := range a.hidden {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			args = append(args, "--tmpfs", mirror.Resolve(name))
		} else if err == nil {
			args = append(args, "--ro-bind", os.DevNull, mirror.Resolve(name))
		}
	}
	return args
}

// confine wraps a command in bubblewrap. Later mounts cover earlier ones. NamedRoot is the root as the user spells it.
func confine(m *mirror.Mirror, config mirror.Config, cmd Command, inherited []string, namedRoot string, reach access) (args, env []string) {
	args = append([]string{"bwrap"}, isolation(reach.network)...)
	dir := filepath.Join(config.Root, cmd.Dir)
	env = slices.Concat(inherited, []string{"PWD=" + dir, "TMPDIR=/tmp", "TMP=/tmp", "TEMP=/tmp", "GOTMPDIR=/tmp"})

	mentions := slices.Concat(inherited, reach.visible, []string{config.Root, namedRoot, cmd.Script})
	for _, scratch := range scratchFolders {
		if info, err := os.Lstat(scratch); err != nil || !info.IsDir() {
			continue
		}
		args = append(args, "--tmpfs", scratch)
		for _, folder := range mentionedFolders(scratch, mentions) {
			args = append(args, "--ro-bind-try", folder, folder)
		}
	}
	for _, cache := range toolCaches(inherited, config.Root) {
		args = append(args, "--bind-try", cache, cache)
	}
	args = append(args, reach.options()...)
	// Other mirrors and the locks are hidden, unless the mirror is about to cover them anyway.
	_, covered := mirror.Within(config.Root, config.Cache)
	if !covered {
		args = append(args, "--tmpfs", config.Cache)
	}
	args = append(args, "--bind", m.Side, sideMount, "--bind", m.Build, buildMount, "--bind", m.Dir, config.Root)
	if m.Objects != "" {
		args = append(args, "--ro-bind-try", m.Objects, filepath.Join(config.Root, mirror.ObjectsMount))
	}
	if reach.readOnly {
		args = append(args, "--remount-ro", config.Root)
	}
	if !covered {
		args = append(args, "--remount-ro", config.Cache)
	}
	return append(args, "--chdir", dir, "--", "sh", "-c", cmd.Script), env
}

// mentionedFolders returns the folders directly in scratch that texts name or name something in.
// They stay visible: a project, home or toolchain may live there. The rest cannot, because tools
// expect to write to fixed names there.
func mentionedFolders(scratch string, texts []string) (folders []string) {
	for _, text := range texts {
		for _, rest := range strings.Split(text, scratch+"/")[1:] {
			name, _, _ := strings.Cut(rest, "/")
			names := []string{name}
			if end := strings.IndexAny(name, wordBreaks); end >= 0 {
				names = append(names, name[:end])
			}
			for _, name := range names {
				if folder := filepath.Join(scratch, name); filepath.Dir(folder) == scratch && isFolder(folder) {
					folders = append(folders, folder)
				}
			}
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
