package survey

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goal-lsp/internal/check"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// The command line's scripts test what a survey decides. These tests are about how it divides its work.

// project makes a repository with one objective, and files of 100 lines, ten to a folder.
func project(t testing.TB, objective string, files int) (Request, Host) {
	t.Helper()
	root := workspace.Root(t.TempDir(), "")
	write := func(name, content string) {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write(".goals/style.yaml", objective)
	var body strings.Builder
	body.WriteString("package p\n")
	for i := range 98 {
		fmt.Fprintf(&body, "func f%d(a, b int) int { return a*%d + b }\n", i, i)
	}
	for i := range files {
		write(fmt.Sprintf("services/s%d/p%d/f%d.go", i/100, i/10, i), body.String()+"func g() { panic(1) }\n")
	}
	if output, err := exec.Command("git", "init", "-q", root).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v: %s", err, output)
	}
	return Request{Root: root, Jobs: 2}, Host{
		Engine:  check.New(root, shadow.New(root, shadow.Options{Cache: t.TempDir()})),
		Approve: func([]objectives.Objective) error { return nil },
	}
}

// shards gives the files of each of n shards.
func shards(t *testing.T, req Request, host Host, n uint64) [][]string {
	t.Helper()
	parts := make([][]string, n)
	for i := range n {
		req.Shard = Shard{i + 1, n}
		report, err := Run(t.Context(), req, host)
		if err != nil || len(report.Faults) > 0 {
			t.Fatal(err, report.Faults)
		}
		for _, file := range report.Files {
			parts[i] = append(parts[i], file.Path)
		}
	}
	return parts
}

func TestShardsDivideTheFiles(t *testing.T) {
	req, host := project(t, "criteria: [{forbid: TODO}]", 120)
	parts := shards(t, req, host, 4)
	if all := shards(t, req, host, 1)[0]; len(all) != 120 || !slices.Equal(slices.Sorted(slices.Values(slices.Concat(parts...))), all) {
		t.Errorf("the shards hold %q, want each of the 120 files once", parts)
	}
	for i, part := range parts {
		if len(part) < 15 {
			t.Errorf("shard %d has only %d of 120 files", i+1, len(part))
		}
	}
}

func TestAFolderCommandStaysInOneShard(t *testing.T) {
	req, host := project(t, `criteria: [{run: 'test -d "$GOAL_DIR"'}]`, 40)
	shardOf := map[string]int{}
	for i, part := range shards(t, req, host, 3) {
		for _, file := range part {
			if other, seen := shardOf[path.Dir(file)]; seen && other != i {
				t.Errorf("%s is split between shards", path.Dir(file))
			}
			shardOf[path.Dir(file)] = i
		}
	}
	if len(shardOf) != 4 {
		t.Errorf("the shards cover %d folders, want 4", len(shardOf))
	}
}

// BenchmarkPatterns has a finding in every file, which is the slow case.
func BenchmarkPatterns(b *testing.B) {
	for _, files := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			req, host := project(b, `criteria: [{forbid: 'panic\('}, {forbid: '\b(TODO|FIXME)\b'}, {match: '^package \w+'}]`, files)
			for b.Loop() {
				report, err := Run(b.Context(), req, host)
				if problems := len(report.Problems()); err != nil || problems != files {
					b.Fatalf("%d problems, want %d: %v", problems, files, err)
				}
			}
		})
	}
}
