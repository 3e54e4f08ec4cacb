package plant

import (
	"path"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

var (
	// introspects matches the ways in which Python gives a test the text or the bytecode of what it tests.
	introspects = lazyregexp.New(`\bgetsource\w*\(|\.__code__\b|\w\.__file__\b|\bdis\.\w+\(`)
	loads       = lazyregexp.New(`\b(?:import|from|require\w*|include|mock|dofile)\b`)
)

// Readings counts the lines of a file that seem to read the source as text. A test that does so notices any fault,
// and says nothing of what the code does.
func Readings(file, clean, sourceFile string) (n int) {
	lang, name := source.LanguageOf(file, clean), path.Base(sourceFile)
	for _, l := range source.Scan(clean, lang) {
		isNamed := strings.Contains(l.Raw, name+`"`) || strings.Contains(l.Raw, name+"'") || strings.Contains(l.Raw, name+"`")
		if l.HasCode() && (isNamed && !loads.MatchString(l.Code) || lang == source.Python && introspects.MatchString(l.Code)) {
			n++
		}
	}
	return n
}
