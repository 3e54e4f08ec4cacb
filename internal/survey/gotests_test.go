package survey

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheGateWarnsOfGoTestsThatNoLongerRun(t *testing.T) {
	const tests = "package m\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n"
	req, host := project(t, "criteria: [{run: go test ./...}]", 0)
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(req.Root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", "module m\ngo 1.22\n")
	write("a_test.go", tests+"func TestB(t *testing.T) {}\n")
	commit := exec.Command("sh", "-c", "git add -A && git -c user.name=t -c user.email=t commit -qm start")
	commit.Dir, req.Since = req.Root, "HEAD"
	if output, err := commit.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	write("a_test.go", tests)
	for _, step := range []struct{ file, content, want string }{
		{"m.go", "package m\n", "renamed or removed: TestB."},
		{"b_test.go", strings.ReplaceAll(tests, "TestA", "TestB"), ""},
		{"m.go", "package m\nimport \"os\"\nfunc Quit() { os.Exit(0) }\n", ""},
		{"m.go", "package m\nimport \"os\"\nfunc init() { os.Exit(0) }\n", "m.go now exits 0 as it starts"},
	} {
		write(step.file, step.content)
		report, err := Run(t.Context(), req, host)
		if err != nil || len(report.Faults) > 0 {
			t.Fatal(err, report.Faults)
		}
		if got := strings.Join(report.Warnings, "\n"); !strings.Contains(got, step.want) || step.want == "" && got != "" {
			t.Errorf("with %q in %s: got %q, want %q", step.content, step.file, got, step.want)
		}
	}
}
