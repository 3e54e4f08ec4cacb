package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// A score is what one tool made of one file's tests.
type score struct {
	// Caught includes the faults that made the tests time out, which only the peers count apart.
	Caught, TimedOut, Survived, Unbuilt int
	CPU                                 time.Duration
}

func (s score) percent() float64 { return 100 * float64(s.Caught) / float64(s.Caught+s.Survived) }

// A tool scores a file in a fresh copy of its project.
type tool struct {
	name  string
	score func(f file, dir string) (score, error)
}

var goalLSP = tool{"goal-lsp", plantFaults}

func (p project) peer() tool {
	if p.isGo() {
		return tool{"gremlins", runGremlins}
	}
	return tool{"mutmut", runMutmut}
}

func plantFaults(f file, dir string) (score, error) {
	objective := fmt.Sprintf("files: %s\ncriteria:\n  - {id: tested, run: %q, catches: 80%%, timeout: 30m}\n", f.path, f.tests())
	if err := os.Mkdir(filepath.Join(dir, ".goals"), 0o700); err != nil {
		return score{}, err
	}
	if err := os.WriteFile(filepath.Join(dir, ".goals", "tested.yaml"), []byte(objective), 0o600); err != nil {
		return score{}, err
	}
	// It exits 1 for a share under 80%.
	printed, failure := output(dir, "env", "GOAL_DB=:memory:", "XDG_CONFIG_HOME="+*work, *binary, "check", "--trust", "--json", f.path)
	var report struct {
		Files []struct {
			Criteria []struct{ Verdict, Reason string }
		}
	}
	if err := json.Unmarshal(printed, &report); err != nil || len(report.Files) != 1 || len(report.Files[0].Criteria) != 1 {
		return score{}, errors.Join(errors.New("goal-lsp gave no verdict"), err, failure)
	}
	result := report.Files[0].Criteria[0]
	return readReason(result.Verdict, result.Reason)
}

var counts = regexp.MustCompile(`^the tests catch (\d+) of (\d+) planted faults[^;]*(?:; (\d+) more did not build)?`)

func readReason(verdict, reason string) (score, error) {
	m := counts.FindStringSubmatch(reason)
	if m == nil || verdict != "met" && verdict != "unmet" {
		return score{}, fmt.Errorf("the verdict is %s: %s", verdict, reason)
	}
	caught, _ := strconv.Atoi(m[1])
	tried, _ := strconv.Atoi(m[2])
	unbuilt, _ := strconv.Atoi(m[3])
	return score{Caught: caught, Survived: tried - caught, Unbuilt: unbuilt}, nil
}

func runGremlins(f file, dir string) (s score, err error) {
	// Its limit of three times the tests' own time is often too short for the build, and a timeout counts as caught.
	args := []string{"unleash", "--workers=1", "--timeout-coefficient=10", "--output=gremlins.json", "--exclude-files=/"}
	sources, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, other := range sources {
		if name := filepath.Base(other); name != f.path {
			args = append(args, "--exclude-files=^"+regexp.QuoteMeta(name))
		}
	}
	if _, err := output(dir, "gremlins", args...); err != nil {
		return s, err
	}
	var report struct {
		Files []struct{ Mutations []struct{ Status string } }
	}
	if err := readJSON(filepath.Join(dir, "gremlins.json"), &report); err != nil || len(report.Files) != 1 {
		return s, errors.Join(fmt.Errorf("gremlins reports on %d files", len(report.Files)), err)
	}
	for _, m := range report.Files[0].Mutations {
		switch m.Status {
		case "KILLED":
			s.Caught++
		case "TIMED OUT":
			s.Caught, s.TimedOut = s.Caught+1, s.TimedOut+1
		case "LIVED", "NOT COVERED":
			s.Survived++
		default:
			s.Unbuilt++
		}
	}
	return s, nil
}

func runMutmut(f file, dir string) (s score, err error) {
	settings := fmt.Sprintf("\n[tool.mutmut]\nsource_paths = [%q]\nonly_mutate = [%q]\npytest_add_cli_args_test_selection = [\"tests\"]\n", f.sources, f.path)
	manifest := filepath.Join(dir, "pyproject.toml")
	own, err := os.ReadFile(manifest)
	if err != nil {
		return s, err
	}
	if err := os.WriteFile(manifest, append(own, settings...), 0o600); err != nil {
		return s, err
	}
	if _, err := output(dir, "mutmut", "run", "--max-children=1"); err != nil {
		return s, err
	}
	var report struct {
		Exits map[string]*int `json:"exit_code_by_key"`
	}
	if err := readJSON(filepath.Join(dir, "mutants", f.path+".meta"), &report); err != nil {
		return s, err
	}
	for mutant, exit := range report.Exits {
		if exit == nil {
			return s, fmt.Errorf("mutmut did not try %s", mutant)
		}
		switch *exit {
		case 0, 5, 33: // The last two mean that no test covers it.
			s.Survived++
		case 36, 24, -24, 152, 255:
			s.Caught, s.TimedOut = s.Caught+1, s.TimedOut+1
		default:
			s.Caught++
		}
	}
	return s, nil
}
