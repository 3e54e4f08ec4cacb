package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A file must have enough code to be scored. One of more than shortLines is long.
const fewestStatements, shortLines = 30, 250

// A coverage counts a file's statements, and those that its tests execute.
type coverage struct {
	Covered    int `json:"covered_lines"`
	Statements int `json:"num_statements"`
}

// choose prints the project's least covered short file, its best covered, and its longest long one, of those that its tests enter at all.
// A project that is longOnly gives the last alone.
// Among files with one coverage, the longer counts as the better covered.
func (p project) choose() error {
	dir, err := p.unpack()
	if err != nil {
		return err
	}
	measured := p.pythonCoverage
	if p.isGo() {
		measured = goCoverage
	}
	byFile, err := measured(dir)
	if err != nil {
		return err
	}
	var files, long []string
	lines := map[string]int{}
	for file, c := range byFile {
		text, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return err
		}
		if lines[file] = bytes.Count(text, []byte("\n")); c.Covered == 0 || c.Statements < fewestStatements {
			continue
		}
		if lines[file] <= shortLines {
			files = append(files, file)
		} else {
			long = append(long, file)
		}
	}
	if p.longOnly && len(long) == 0 || !p.longOnly && len(files) == 0 {
		return errors.New("no file is of the right size")
	}
	share := func(file string) float64 { return float64(byFile[file].Covered) / float64(byFile[file].Statements) }
	slices.SortFunc(files, func(a, b string) int {
		return cmp.Or(cmp.Compare(share(a), share(b)), cmp.Compare(lines[a], lines[b]), cmp.Compare(a, b))
	})
	slices.SortFunc(long, func(a, b string) int { return cmp.Or(cmp.Compare(lines[b], lines[a]), cmp.Compare(a, b)) })
	if !p.longOnly {
		for _, file := range slices.Compact([]string{files[0], files[len(files)-1]}) {
			fmt.Println(p.name, file, "short")
		}
	}
	if len(long) > 0 {
		fmt.Println(p.name, long[0], "long")
	}
	return nil
}

func goCoverage(dir string) (map[string]coverage, error) {
	if _, err := output(dir, "go", "test", "-vet=off", "-coverprofile=cover.out", "."); err != nil {
		return nil, err
	}
	profile, err := os.ReadFile(filepath.Join(dir, "cover.out"))
	byFile := map[string]coverage{}
	for line := range strings.Lines(string(profile)) {
		var span string
		var statements, executions int
		file, block, _ := strings.Cut(line, ":")
		if _, err := fmt.Sscan(block, &span, &statements, &executions); err == nil {
			c := byFile[path.Base(file)]
			byFile[path.Base(file)] = coverage{c.Covered + statements*min(executions, 1), c.Statements + statements}
		}
	}
	return byFile, err
}

func (p project) pythonCoverage(dir string) (map[string]coverage, error) {
	script := strings.Replace(p.tests(), "pytest", "coverage run --rcfile=/dev/null --source="+p.sources+" -m pytest", 1)
	if _, err := output(dir, "sh", "-c", script+" && coverage json --rcfile=/dev/null"); err != nil {
		return nil, err
	}
	var report struct {
		Files map[string]struct{ Summary coverage }
	}
	err := readJSON(filepath.Join(dir, "coverage.json"), &report)
	byFile := map[string]coverage{}
	for file, entry := range report.Files {
		byFile[file] = entry.Summary
	}
	return byFile, err
}
