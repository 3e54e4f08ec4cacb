// Command strength scores the tests of real files with goal-lsp's planted faults, beside gremlins and mutmut.
// docs/benchmarks.md describes the method.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

var (
	binary   = flag.String("binary", "bin/goal-lsp", "the goal-lsp to measure")
	work     = flag.String("work", ".tools/strength", "the folder for sources and results; a result that it holds is not measured again")
	only     = flag.String("only", "", "measure only the files whose line in files.txt holds this text")
	choosing = flag.Bool("choose", false, "print the list of files afresh, and measure nothing")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "strength:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	for _, path := range []*string{binary, work} {
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	if err := adoptOrphans(); err != nil {
		return err
	}
	if !*choosing {
		return measure()
	}
	for _, p := range projects {
		if err := p.choose(); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}
