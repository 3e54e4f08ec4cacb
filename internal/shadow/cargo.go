package shadow

import (
	"path/filepath"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/shadow/mirror"
)

// cargoFolder captures the kind and the value of build.target-dir and build.build-dir.
var cargoFolder = lazyregexp.New(`\b(target|build)-dir["']?\s*=\s*["']+([^"']*)`)

// A cargoConfig is the text of one of Cargo's configuration files.
type cargoConfig struct {
	text string
	base string // the folder of the mirror that its paths are relative to; "" if the file is not the project's
}

// cargoVariables send to build what Cargo is configured to write outside the mirror. In a shared folder, the user's
// next `cargo test` would run the candidate.
func (h *Held) cargoVariables(configs []cargoConfig, build string) (env []string) {
	for _, config := range configs {
		for _, match := range cargoFolder.FindAllStringSubmatch(config.text, -1) {
			kind, folder := match[1], strings.TrimPrefix(match[2], "{workspace-root}/")
			_, inside := mirror.Within(h.mirror.Dir, mirror.Resolve(filepath.Join(config.base, folder)))
			if config.base == "" || !inside || filepath.IsAbs(folder) || strings.Contains(folder, "{") {
				env = append(env, "CARGO_BUILD_"+strings.ToUpper(kind)+"_DIR="+filepath.Join(build, "cargo-"+kind))
			}
		}
	}
	return env
}
