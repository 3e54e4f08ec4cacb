// Package locate chooses what a model is shown of a project. It asks no model and does no I/O of its own.
// Paths are slash-separated and relative to the root, and texts are clean: no BOM, and lines that end in "\n".
package locate

// A Project is the files that a model may see. It is safe for concurrent use.
type Project interface {
	Files() []string
	// Read is false for a file that is missing, is not text or may not be shown.
	Read(file string) (clean string, ok bool)
}

// A View is what a prompt shows of one file.
type View struct {
	Path string
	// Text is the whole file, or an outline and excerpts whose lines are verbatim, so that a search block can quote them.
	Text  string
	Whole bool
}
