package outside

import "testing"

func TestAProgramsNameOpensNoFolderThatIsNotItsOwn(t *testing.T) {
	for name, want := range map[string]int{"mine": 4, "..": 0, "ssh": 0, "config": 0} {
		if got := usualLogin(name); len(got) != want {
			t.Errorf("%s may write to %q", name, got)
		}
	}
}
