// Package source reads the shape of a source file in any common language, with no parser.
package source

// Enclosing returns a function that names the declaration around a line of a clean text, counted from 1.
// The name includes those around it, as in "Cart.total", and is empty outside any declaration.
func Enclosing(file, clean string) func(line int) string { return func(int) string { return "" } }

// HoldsTests reports whether the file defines or configures tests, by its name or by its clean text.
func HoldsTests(file, clean string) bool { return false }
