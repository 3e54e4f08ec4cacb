package text

import "strings"

// EscapeGlob returns a glob that matches just the given path.
var EscapeGlob = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`).Replace
