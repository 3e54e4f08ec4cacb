package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
	"goal-lsp/internal/llm"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

const (
	// probePatience leaves a local server the time to load its model.
	probePatience = 2 * time.Minute
	// roomyContext holds a 300-line file, its context and a rewrite of it.
	roomyContext = 8192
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

// Doctor makes the named self-checks for a root. Only "model" and "context" call a model, for one word.
func (r *Runner) Doctor(ctx context.Context, root string, named []string) []Diagnosis {
	d := &doctor{runner: r, root: root}
	d.probes = sync.OnceValues(func() ([]probe, error) { return r.probeRoles(ctx) })
	d.team = sync.OnceValues(func() (teamSurvey, error) {
		objs, mistakes, err := r.RootObjectives(ctx, root)
		return teamSurvey{objs, mistakes}, err
	})
	var all []Diagnosis
	for _, check := range selfChecks {
		if slices.Contains(named, check.name) {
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
		if slices.Contains(named, name) {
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
	probes func() ([]probe, error)
	team   func() (teamSurvey, error)
}

type teamSurvey struct {
	objectives []objectives.Objective
	mistakes   objectives.Mistakes
}

// A probe is a model that answered. Its label is empty for the generator, whose model the other roles share by default.
type probe struct {
	llm.Info
	label string
}

func (r *Runner) probeRoles(ctx context.Context) ([]probe, error) {
	var probes []probe
	var asked []config.Model
	for _, role := range []struct {
		agent.Role
		setting config.Model
		label   string
	}{
		{agent.Generator, r.Settings.Generator, ""},
		{agent.Reviewer, r.Settings.Reviewer, "the reviewer's "},
		{agent.Judge, r.Settings.Judge, "the judge's "},
	} {
		role.setting.Temperature = nil
		if slices.Contains(asked, role.setting) || role.Role == agent.Reviewer && r.Settings.Review == "never" {
			continue
		}
		asked = append(asked, role.setting)
		limited, cancel := context.WithTimeout(ctx, probePatience)
		info, err := r.model.Probe(limited, role.Role)
		cancel()
		probes = append(probes, probe{info, role.label})
		if err != nil {
			return probes, err
		}
	}
	return probes, nil
}

func (d *doctor) model(context.Context) Diagnosis {
	probes, err := d.probes()
	if err == nil {
		var answers []string
		for _, p := range probes {
			answers = append(answers, fmt.Sprintf("%s%s answers at %s", p.label, p.Model, p.Endpoint))
		}
		return Diagnosis{Status: OK, Detail: strings.Join(answers, "; ")}
	}
	last := probes[len(probes)-1]
	found := diagnose(Fail, err.Error(), "check the model's name, address and key")
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		found.Detail = fmt.Sprintf("%s gave no answer in %s", cmp.Or(last.Endpoint, "the server"), probePatience)
		found.Mend = "check that the server is running and not overloaded"
	case errors.As(err, new(*agent.RetryError)):
		const tryAgain = "try again in a moment"
		found.Detail, found.Mend = strings.TrimSuffix(err.Error(), "; "+tryAgain), tryAgain+", and check the server if it lasts"
	}
	if last.label != "" {
		found.Detail = last.label + "model: " + found.Detail
	}
	return found
}

func (d *doctor) contextSize(context.Context) Diagnosis {
	probes, err := d.probes()
	if err != nil {
		return unchecked("the model did not answer", "mend the model first")
	}
	probes = slices.DeleteFunc(slices.Clone(probes), func(p probe) bool { return p.ContextTokens == 0 })
	if len(probes) == 0 {
		return Diagnosis{Status: OK, Detail: "the server does not say; a prompt that it refuses or cuts is reported"}
	}
	smallest := slices.MinFunc(probes, func(a, b probe) int { return a.ContextTokens - b.ContextTokens })
	detail := fmt.Sprintf("%s%s has %d tokens", smallest.label, smallest.Model, smallest.ContextTokens)
	if smallest.ContextTokens >= roomyContext {
		return Diagnosis{Status: OK, Detail: detail}
	}
	return Diagnosis{Status: Warn, Detail: detail + ", which fits only short files", Mend: fmt.Sprintf(
		"raise it to %d or more (Ollama: OLLAMA_CONTEXT_LENGTH; llama-server: --ctx-size), and context_tokens if you set it", roomyContext)}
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

func (d *doctor) objectives(ctx context.Context) Diagnosis {
	team, err := d.team()
	switch {
	case err != nil:
		return diagnose(Fail, err.Error(), "check that the project's folders can be read")
	case len(team.mistakes) > 0:
		return Diagnosis{Status: Fail, Detail: team.mistakes.Error(), Mend: "correct each mistake; until then no run starts on the files below it"}
	case len(team.objectives) == 0:
		return Diagnosis{Status: OK, Detail: "no team objectives in " + d.root + "; `goal-lsp init` writes a first one"}
	}
	files, err := workspace.Files(ctx, d.root, nil)
	if err != nil {
		return diagnose(Fail, err.Error(), "check that the project's folders can be read")
	}
	for _, o := range team.objectives {
		at := slices.IndexFunc(files, o.Matches)
		if at < 0 {
			return Diagnosis{Status: Warn, Detail: o.Path + " matches no file", Mend: "correct its files and exclude, which start at the folder that holds .goals"}
		}
		if entry := d.idleContext(o); entry != "" {
			return Diagnosis{
				Status: Warn, Detail: fmt.Sprintf("the context %q of %s names no file that a model may see", entry, o.Path),
				Mend: "correct the path, which starts at the folder that holds .goals; secrets and binaries are never shown",
			}
		}
		if err := d.runner.Engine(d.root).Ready(ctx, []objectives.Objective{o}, files[at]); err != nil {
			return diagnose(Warn, err.Error(), "correct the command")
		}
	}
	return Diagnosis{Status: OK, Detail: "valid: " + strings.Join(slices.Compact(slices.Sorted(slices.Values(names(team.objectives)))), ", ")}
}

// idleContext returns a context entry that shows the models nothing, whichever file they work on.
func (d *doctor) idleContext(o objectives.Objective) string {
	for _, entry := range o.Context {
		o.Context = []string{entry}
		shown := workspace.File{Root: d.root, Path: o.Path}.Context([]objectives.Objective{o}, nil, nil, text.MaxBytes)
		if len(shown) == 0 && !strings.Contains(entry, "GOAL_") {
			return entry
		}
	}
	return ""
}

func (d *doctor) trust(context.Context) Diagnosis {
	team, err := d.team()
	if err != nil {
		return unchecked("the objectives cannot be read", "mend the objectives first")
	}
	all := commandsOf(team.objectives)
	switch waiting, err := d.runner.Unapproved(d.root, team.objectives); {
	case err != nil:
		return unchecked("the database cannot be used", "mend the database first")
	case len(waiting) > 0:
		return Diagnosis{
			Status: Warn, Detail: fmt.Sprintf("team commands not approved: %d of %d", len(waiting), len(all)),
			Mend: "read them with `goal-lsp trust --list`, and approve them with `goal-lsp trust`",
		}
	case len(all) == 0:
		return Diagnosis{Status: OK, Detail: "no team commands to approve"}
	}
	return Diagnosis{Status: OK, Detail: "every team command is approved"}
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
