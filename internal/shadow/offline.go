package shadow

import (
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// ownPackaging matches the setting by which a project tells tox how to install it.
var ownPackaging = lazyregexp.New(`(?m)^\s*package\s*=\s*["']?(wheel|editable|skip|external)`)

// offlineVariables let the tools that install the project before they test it do so without a network.
func offlineVariables(settings toolSettings, env []string) []string {
	// To uv every copy of pyproject.toml is a new one, so it builds the project again. Its cache has what that needs.
	variables := []string{"UV_OFFLINE=1", "UV_LINK_MODE=copy"}
	if len(settings.tox) == 0 || slices.ContainsFunc(settings.tox, ownPackaging.MatchString) {
		return variables
	}
	// By default tox hands pip a source archive, for which pip downloads the build tools every time.
	// A wheel is built in the environment that tox already has. Each kind of configuration file has its own section.
	var overrides []string
	for _, section := range []string{"testenv", "env_run_base", "tool.tox.env_run_base"} {
		overrides = append(overrides, section+".package=wheel", section+".wheel_build_env=.pkg")
	}
	if own := lookup(env, "TOX_OVERRIDE"); own != "" {
		overrides = append(overrides, own)
	}
	return append(variables, "TOX_OVERRIDE="+strings.Join(overrides, ";"))
}
