package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed files.txt
var listed string

// A file is one source file of a project.
type file struct {
	project
	path string
}

func measure() error {
	var all []pair
	fmt.Println("| File | Length | goal-lsp | Did not build | CPU | Peer | Timed out | CPU |\n|---|---|---|---|---|---|---|---|")
	for line := range strings.Lines(listed) {
		var name, source, length string
		if _, err := fmt.Sscan(line, &name, &source, &length); err != nil {
			return fmt.Errorf("files.txt has %q, where it needs a project, a file and its length: %w", line, err)
		}
		i := slices.IndexFunc(projects, func(p project) bool { return p.name == name })
		if i < 0 {
			return fmt.Errorf("files.txt names %s, which is no project", name)
		}
		if !strings.Contains(line, *only) {
			continue
		}
		f := file{projects[i], source}
		theirs, err := f.scoreWith(f.peer())
		if err != nil {
			return err
		}
		ours, err := f.scoreWith(goalLSP)
		if err != nil {
			return err
		}
		fmt.Printf("| %s `%s` | %s | %s | %d | %.1f s | %s | %d | %.1f s |\n",
			path.Base(name), path.Base(source), length, ours, ours.Unbuilt, ours.CPU.Seconds(), theirs, theirs.TimedOut, theirs.CPU.Seconds())
		all = append(all, pair{f.peer().name, length, ours, theirs})
	}
	fmt.Print("\n", summary(all))
	return nil
}

// scoreWith returns the tool's saved score for the file, or measures it and saves it.
func (f file) scoreWith(t tool) (s score, err error) {
	saved := filepath.Join(*work, t.name, f.id()+"-"+path.Base(f.path)+".json")
	if err := readJSON(saved, &s); !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	if s, err = f.timed(t); err != nil {
		return s, fmt.Errorf("%s on %s of %s: %w", t.name, f.path, f.name, err)
	}
	if err := os.MkdirAll(filepath.Dir(saved), 0o700); err != nil {
		return s, err
	}
	data, _ := json.Marshal(s)
	return s, os.WriteFile(saved, data, 0o600)
}

func (f file) timed(t tool) (score, error) {
	dir, err := f.unpack()
	if err != nil {
		return score{}, err
	}
	// Neither tool is to pay for building the standard library.
	if f.isGo() {
		if _, err := output(dir, "sh", "-c", f.tests()+" -cover && "+f.tests()); err != nil {
			return score{}, err
		}
	}
	before, err := descendantsCPU()
	if err != nil {
		return score{}, err
	}
	s, err := t.score(f, dir)
	if err != nil {
		return s, err
	}
	after, err := descendantsCPU()
	s.CPU = after - before
	return s, err
}
