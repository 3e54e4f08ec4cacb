package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const (
	fixesPerRepository = 10
	maxSources         = 5
)

var halves = [2]string{"tuning", "held-out"}

//go:embed commits.txt
var commitList string

// listedFixes reads the fixes of commits.txt that are in one half, or in both if half is "all".
func listedFixes(half string) ([]fix, error) {
	var fixes []fix
	for line := range strings.Lines(commitList) {
		fields := strings.Fields(line)
		at := slices.IndexFunc(repositories, func(r repository) bool { return len(fields) == 3 && r.name == fields[0] })
		if at < 0 {
			return nil, fmt.Errorf("commits.txt: %q is not a known repository, a commit and a half", line)
		}
		if half != "all" && half != fields[2] {
			continue
		}
		f, err := repositories[at].fix(fields[1])
		if err != nil {
			return nil, err
		}
		f.half = fields[2]
		fixes = append(fixes, f)
	}
	if len(fixes) == 0 {
		return nil, fmt.Errorf("no fix is in the half %q: give tuning, held-out or all", half)
	}
	return fixes, nil
}

// choose prints a repository's lines of commits.txt: its newest fixes that can be replayed, in the two halves by turns.
func choose(r repository) error {
	log, err := git(r.dir(), "log", "--no-merges", "--min-parents=1", "-i", "--grep=fix", "--abbrev=12", "--format=%h", r.head)
	if err != nil {
		return err
	}
	chosen := 0
	for commit := range strings.FieldsSeq(log) {
		f, err := r.fix(commit)
		if err != nil {
			return err
		}
		ok, err := f.canReplay()
		if err != nil {
			return err
		}
		if !ok {
			_ = os.RemoveAll(f.workDir())
			continue
		}
		fmt.Println(f, halves[chosen%2])
		if chosen++; chosen == fixesPerRepository {
			return nil
		}
	}
	if chosen == 0 {
		return fmt.Errorf("no fix of %s can be replayed: see that its test runner is on PATH", r.name)
	}
	return nil
}

// canReplay reports whether the fix is small, and its tests pass with it and fail without it.
func (f fix) canReplay() (bool, error) {
	if len(f.sources) == 0 || len(f.sources) > maxSources || len(f.testCode()) == 0 {
		return false, nil
	}
	if _, passed, err := f.test(f.commit); err != nil || !passed {
		return false, err
	}
	output, passed, err := f.test(f.commit + "^")
	if err != nil || passed {
		return false, err
	}
	return true, os.WriteFile(f.outputFile(), output, 0o600)
}

// outputFile holds what the fix's tests print without the fix.
func (f fix) outputFile() string { return f.workDir() + ".txt" }

func (f fix) test(revision string) (output []byte, passed bool, err error) {
	if err := f.checkOut(revision); err != nil {
		return nil, false, err
	}
	cmd := exec.Command("sh", "-c", f.check())
	cmd.Dir, cmd.Env = f.workDir(), append(os.Environ(), "NO_COLOR=1")
	output, err = cmd.CombinedOutput()
	if errors.As(err, new(*exec.ExitError)) {
		return output, false, nil
	}
	return output, err == nil, err
}
