// Command locate replays real fix commits, and measures whether the first prompt shows the place of each fix.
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
	aider    = flag.String("aider", ".tools/peers/aider/bin/python", "a Python that has Aider")
	clones   = flag.String("clones", ".tools/replay/clones", "the folder of clones, each at OWNER/NAME; a missing one is cloned from GitHub")
	work     = flag.String("work", ".tools/replay/work", "the folder for checkouts, test output and prompts")
	half     = flag.String("half", "held-out", "the fixes to replay: tuning, held-out or all")
	choosing = flag.Bool("choose", false, "print the list of commits afresh, and measure nothing")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "locate:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	for _, path := range []*string{binary, aider, clones, work} {
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	for _, r := range repositories {
		if err := r.clone(); err != nil {
			return err
		}
		if *choosing {
			if err := choose(r); err != nil {
				return err
			}
		}
	}
	if *choosing {
		return nil
	}
	return measure()
}
