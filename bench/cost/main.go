// Command cost measures what goal-lsp itself spends, beside its peers, with a scripted model that answers at once.
// It prints a Markdown table; docs/benchmarks.md describes the rows.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// A measurement gives one or more rows. Its error means that a figure would be wrong, never that a target is missed.
type measurement struct {
	name string
	take func(*lab) ([]row, error)
}

var measurements = []measurement{
	{"fix", firstTryFix},
	{"wrong", wrongReplies},
	{"start", startUp},
	{"idle", idleMemory},
	{"action", codeActions},
	{"typing", typing},
	{"iteration", iterationOverhead},
	{"check", checkMany},
	{"claims", falseClaims},
	{"added", addedTime},
	{"hook", quietHook},
	{"each", commandForEachFile},
	{"warm", warmRun},
	{"backlog", slowModel},
	{"growth", backlogGrowth},
	{"guard", guardRuns},
	{"killed", killedHalfWay},
}

var (
	data   = flag.String("data", "", "`folder` of HumanEvalFix tasks")
	only   = flag.String("only", "", "take only these `measurements`, separated by commas: "+names())
	binary = flag.String("binary", "bin/goal-lsp", "the `program` to measure")
	peers  = flag.String("peers", ".tools/peers", "the `folder` that make -C bench peers fills")
)

func main() {
	flag.Parse()
	log.SetFlags(log.Ltime)
	if err := measure(); err != nil {
		log.Fatal(err)
	}
}

func measure() error {
	chosen, err := choose(*only)
	if err != nil {
		return err
	}
	l, err := newLab()
	if err != nil {
		return err
	}
	defer l.close()

	before := load()
	var rows []row
	var faults error
	for _, m := range chosen {
		log.Print(m.name)
		taken, err := m.take(l)
		if err = errors.Join(err, l.strayRequests()); err != nil {
			faults = errors.Join(faults, fmt.Errorf("%s: %w", m.name, err))
			continue
		}
		rows = append(rows, taken...)
	}
	printTable(os.Stdout, rows)
	fmt.Printf("\n%s; load %s before and %s after.\n", l.machine(), before, load())
	return faults
}

func choose(list string) ([]measurement, error) {
	if list == "" {
		return measurements, nil
	}
	var chosen []measurement
	for name := range strings.SplitSeq(list, ",") {
		at := slices.IndexFunc(measurements, func(m measurement) bool { return m.name == name })
		if at < 0 {
			return nil, fmt.Errorf("no measurement is named %q: choose from %s", name, names())
		}
		chosen = append(chosen, measurements[at])
	}
	return chosen, nil
}

func names() string {
	var all []string
	for _, m := range measurements {
		all = append(all, m.name)
	}
	return strings.Join(all, ", ")
}
