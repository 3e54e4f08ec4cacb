//go:build !linux

package shadow

func obstacle(bool) string {
	return "confinement needs bubblewrap, which only Linux has; approve only checks that you would run yourself"
}

func canNest() bool { return false }
