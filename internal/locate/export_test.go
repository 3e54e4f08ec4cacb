package locate

import "testing"

// LimitIndex makes a small project too large to index whole, until the test ends.
func LimitIndex(t *testing.T, maxBytes int) {
	usual := maxIndexedBytes
	maxIndexedBytes = maxBytes
	t.Cleanup(func() { maxIndexedBytes = usual })
}
