package runner

import (
	"context"
	"slices"
	"strings"
	"sync"

	"goal-lsp/internal/shadow"
	"goal-lsp/objectives"
)

// A Health is the result of one self-check. Only Fail keeps every run from working.
type Health string

// The results of a self-check.
const (
	OK   Health = "ok"
	Warn Health = "warn"
	Fail Health = "fail"
)

// A Diagnosis is what one self-check found and, unless all is well, what to do about it.
type Diagnosis struct {
	Name   string `json:"name"`
	Status Health `json:"status"`
	Detail string `json:"detail"`
	Mend   string `json:"mend"`
}

var selfChecks = []struct {
	name string
	run  func(*doctor, context.Context) Diagnosis
}{
	{"model", (*doctor).model},
	{"context", (*doctor).contextSize},
	{"agent", (*doctor).agent},
	{"escalate", (*doctor).escalation},
	{"database", (*doctor).database},
	{"confinement", (*doctor).confinement},
	{"objectives", (*doctor).objectives},
	{"trust", (*doctor).trust},
}

// SelfChecks names the checks of [Runner.Doctor], in their order.
func SelfChecks() []string {
	var all []string
	for _, check := range selfChecks {
		all = append(all, check.name)
	}
	return all
}

// Doctor makes the named self-checks for a root. Only "model", "context", "agent" and "escalate" call a model, for one word.
// Each of the last two is left out if nothing is chosen for it, unless it is the only one named.
func (r *Runner) Doctor(ctx context.Context, root string, named []string) []Diagnosis {
	d := &doctor{runner: r, root: root, named: named}
	d.probes = sync.OnceValues(func() ([]probe, error) { return r.probeRoles(ctx) })
	d.team = sync.OnceValues(func() (teamSurvey, error) {
		objs, mistakes, err := r.RootObjectives(ctx, root)
		return teamSurvey{objs, mistakes}, err
	})
	var all []Diagnosis
	isIdle := map[string]bool{"agent": r.agent == nil, "escalate": r.stronger == nil}
	for _, check := range selfChecks {
		if slices.Contains(named, check.name) && (!isIdle[check.name] || len(named) == 1) {
			found := check.run(d, ctx)
			found.Name = check.name
			all = append(all, found)
		}
	}
	return all
}

// Unconfigured stands in for [Runner.Doctor] when the settings cannot be loaded. The first check carries the failure.
func Unconfigured(why error, named []string) []Diagnosis {
	var all []Diagnosis
	found := Diagnosis{Status: Fail, Detail: "the settings cannot be loaded: " + why.Error(), Mend: "correct that setting"}
	for _, name := range SelfChecks() {
		if slices.Contains(named, name) && (name != "agent" && name != "escalate" || len(named) == 1) {
			found.Name = name
			all = append(all, found)
			found = unchecked("the settings cannot be loaded", "correct the settings first")
		}
	}
	return all
}

// A doctor holds what several checks need, each found at most once.
type doctor struct {
	runner *Runner
	root   string
	named  []string
	probes func() ([]probe, error)
	team   func() (teamSurvey, error)
}

type teamSurvey struct {
	objectives []objectives.Objective
	mistakes   objectives.Mistakes
}

func (d *doctor) database(context.Context) Diagnosis {
	if err := d.runner.store.Verify(); err != nil {
		return diagnose(Fail, err.Error(), "set GOAL_DB to another file")
	}
	if d.runner.Settings.Database == ":memory:" {
		return Diagnosis{Status: Warn, Detail: "it is in memory, so objectives, history and approvals are not kept", Mend: "unset GOAL_DB"}
	}
	return Diagnosis{Status: OK, Detail: d.runner.Settings.Database + " is sound and writable"}
}

func (d *doctor) confinement(context.Context) Diagnosis {
	switch confined, why := shadow.Confinement(d.runner.shadowOptions()); {
	case !confined:
		found := diagnose(Warn, why, "approve only checks that you would run yourself")
		found.Detail = "checks are not confined: " + found.Detail
		return found
	case d.runner.Settings.Network:
		return Diagnosis{Status: OK, Detail: "checks run under bubblewrap, with the network"}
	}
	return Diagnosis{Status: OK, Detail: "checks run under bubblewrap, with no network"}
}

func unchecked(because, mend string) Diagnosis {
	return Diagnosis{Status: Warn, Detail: "not checked, since " + because, Mend: mend}
}

// diagnose splits one of this program's messages, which read "fault; mend" or "fault: mend" and quote others' words
// in parentheses. A message of another form gets the general mend.
func diagnose(status Health, message, generalMend string) Diagnosis {
	depth, split := 0, -1
	for at, r := range message {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth = max(depth-1, 0)
		case depth > 0:
		case strings.HasPrefix(message[at:], "; "), split < 0 && strings.HasPrefix(message[at:], ": "):
			split = at
		}
	}
	if split < 0 {
		return Diagnosis{Status: status, Detail: message, Mend: generalMend}
	}
	return Diagnosis{Status: status, Detail: message[:split], Mend: message[split+2:]}
}
