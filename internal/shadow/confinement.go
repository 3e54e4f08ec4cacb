package shadow

import "goal-lsp/internal/lazyregexp"

// Confinement reports whether commands run under bubblewrap and, if not, why and what to do.
// The machine is probed once in a process.
func Confinement(opts Options) (confined bool, why string) {
	if !opts.Confine {
		return false, "the setting checks.confine is false; set it to true to confine checks"
	}
	why = obstacle(opts.Network)
	return why == "", why
}

var (
	networkFailure = lazyregexp.New(`(?i)network is unreachable|failure in name resolution|could(n't| not) resolve (host|proxy)|` +
		`name or service not known|no such host|connection refused|network (connectivity is|was) disabled|\b(EAI_AGAIN|ENETUNREACH|ENOTFOUND|ECONNREFUSED)\b`)
	readOnlyFailure = lazyregexp.New(`(?i)read-only file system|\bEROFS\b`)
)

// Meson's build folder names the real files, so an unconfined check must set up one of its own.
var noMesonFolder = lazyregexp.New(`(?i)no such build data file|not a meson build directory|does not seem to be a meson build directory`)

const mesonHint = "Checks that are not confined cannot use your Meson build folder; start the command with `meson setup FOLDER &&`."

// confinementHint names the setting that may be behind a confined command's failure.
func confinementHint(output string, network bool) string {
	switch {
	case !network && networkFailure.MatchString(output):
		return "Checks have no network, not even to servers on this machine; if this one needs it, set `checks.network: true` in your user settings."
	case readOnlyFailure.MatchString(output):
		return "Checks may write only to the project, temporary folders and caches; if this one needs more, set `checks.confine: false` in your user settings."
	}
	return ""
}
