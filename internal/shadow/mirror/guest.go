package mirror

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// freshConfig lets an agent commit, whatever the user's own configuration asks of a commit.
const freshConfig = `
[user]
	name = goal-lsp
	email = goal-lsp@localhost
[commit]
	gpgSign = false
[core]
	hooksPath = .git/hooks
`

// StartRepository makes a partial copy a repository whose one commit holds its files. The project's own history would
// give away the files that the copy lacks. If git fails, an agent can still work, so nothing is reported.
func (m *Mirror) StartRepository(ctx context.Context) {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") })
	env = append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(m.Dir))
	git := func(args ...string) bool {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env = m.Dir, env
		return cmd.Run() == nil
	}
	if !git("init", "--quiet", "--template=") {
		return
	}
	file := filepath.Join(m.Dir, ".git", "config")
	config, err := os.ReadFile(file)
	if err != nil || os.WriteFile(file, append(config, gitOverrides+freshConfig...), 0o600) != nil {
		return
	}
	// With this threshold all the files go into one pack, which is quicker than an object for each.
	if git("-c", "core.bigFileThreshold=1", "-c", "core.compression=0", "-c", "core.fsync=none", "add", "--all") {
		git("commit", "--quiet", "--allow-empty", "--message", "The project as it is")
	}
}

// GitFolder is the folder that holds the project's history, if that lies outside the root, as a linked work tree's does.
func (m *Mirror) GitFolder() string {
	_, common := m.config.gitFolders()
	if _, inside := Within(m.config.Root, common); inside {
		return ""
	}
	return common
}

// Added lists, sorted, what the last Inspect found in the copy that Reset had not put there. It does not look into a new folder.
func (m *Mirror) Added() []string {
	var added []string
	for rel, e := range m.project.have {
		if want, wanted := m.project.want.lookup(rel); !wanted || want.Mode.IsDir() != e.Mode.IsDir() {
			added = append(added, rel)
		}
	}
	slices.Sort(added)
	return added
}
