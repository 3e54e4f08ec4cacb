package locate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goal-lsp/internal/locate"
)

type filesOnDisk struct {
	root  string
	files []string
}

func (p filesOnDisk) Files() []string { return p.files }

func (p filesOnDisk) Read(file string) (string, bool) {
	raw, err := os.ReadFile(filepath.Join(p.root, file))
	return string(raw), err == nil
}

// BenchmarkFind searches 10,000 Go files of 2 KB, whose functions call each other across packages and share common names.
func BenchmarkFind(b *testing.B) {
	const files = 10_000
	p := filesOnDisk{root: b.TempDir()}
	write := func(name, text string) {
		p.files = append(p.files, name)
		if err := os.MkdirAll(filepath.Join(p.root, filepath.Dir(name)), 0o700); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(p.root, name), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	for i := range files {
		var text strings.Builder
		fmt.Fprintf(&text, "package p%d\n\nfunc (s *Store%d) Close() error {\n\treturn s.Close()\n}\n", i/50, i)
		for n := range 12 {
			fmt.Fprintf(&text, "\n// Step%dOf%d adds up the values.\nfunc Step%[1]dOf%[2]d(store *Store%[2]d, values []int) int {\n"+
				"\tdefer store.Close()\n\treturn Step%[1]dOf%[3]d(values) + Step0Of%[4]d(values)\n}\n", n, i, (i*7+n+1)%files, (i+1)%files)
		}
		write(fmt.Sprintf("p%d/f%d.go", i/50, i), text.String())
	}
	write("p9/a_test.go", "package p9\n\nfunc TestSum(t *testing.T) {\n\tStep3Of470(store, values)\n\tstore.Close()\n}\n")
	slices.Sort(p.files)
	for b.Loop() {
		if found := locate.Find(p, locate.Clues{Failures: failedTest("", "TestSum")}, 24000); !strings.Contains(shownText(found), "func Step3Of470(") {
			b.Fatal("the function under test is not shown")
		}
	}
}
