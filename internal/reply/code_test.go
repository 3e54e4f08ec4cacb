package reply

import (
	"slices"
	"testing"
)

func TestCodeNeedsNoClosingFenceUnlessItWasCutOff(t *testing.T) {
	reply := ticks("First:\n'''sh\nls\n'''\n'''python\ndef f():\n    return 1")
	if got, err := Code(reply, false, ""); err != nil || !slices.Equal(got, []string{"ls\n", "def f():\n    return 1\n"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := Code(reply, true, ""); err == nil {
		t.Errorf("a reply that was cut off gives %q", got)
	}
}
