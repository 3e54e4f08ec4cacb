//go:build linux

package shadow

import (
	"fmt"
	"strings"
	"testing"
)

func benchmarkTree(b *testing.B, size int, measure func(*testing.B, *fixture)) {
	content := files{}
	for i := range size {
		content[fmt.Sprintf("p%d/q%d/f%d.go", i/500, i/10, i)] = strings.Repeat("x", 2048)
	}
	for _, mode := range []string{"confined", "plain"} {
		b.Run(fmt.Sprintf("%d files/%s", size, mode), func(b *testing.B) { measure(b, newFixture(b, mode == "confined", content)) })
	}
}

// BenchmarkWarmRun is all that a later Run of a held state costs for a new candidate and a command that does nothing.
func BenchmarkWarmRun(b *testing.B) {
	for _, size := range []int{3, 10_000} {
		benchmarkTree(b, size, func(b *testing.B, f *fixture) {
			f.keep(nil)
			f.prints(nil, ":", "")
			for i := 0; b.Loop(); i++ {
				f.prints(files{"p0/q0/f0.go": fmt.Sprint(i)}, ":", "")
			}
		})
	}
}

// BenchmarkFirstRun includes copying the project.
func BenchmarkFirstRun(b *testing.B) {
	for _, size := range []int{3, 10_000} {
		benchmarkTree(b, size, func(b *testing.B, f *fixture) {
			caches := b.TempDir()
			for i := 0; b.Loop(); i++ {
				f.opts.Cache = fmt.Sprint(caches, "/", i)
				f.reopen()
				f.prints(files{"p0/q0/f0.go": "candidate"}, ":", "")
			}
		})
	}
}
