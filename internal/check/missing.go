package check

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/objectives"
)

// Ready returns an error if no text could meet a criterion: its schema cannot be used, or its program is not installed.
// It runs no check, and so sees only a program that a simple command names. [Missing] finds the rest.
func (e *Engine) Ready(ctx context.Context, objs []objectives.Objective, file string) error {
	for _, q := range Questions(objs, file) {
		if err := e.Usable(*q.Objective, *q.Criterion); err != nil {
			return fmt.Errorf("%s: %w", q.Criterion.ID, err)
		}
	}
	return e.findPrograms(ctx, objs, file)
}

// Usable returns an error if a criterion refers to something, such as a schema, that cannot be used.
func (e *Engine) Usable(o objectives.Objective, c objectives.Criterion) error {
	if ready := kinds[c.Kind].ready; ready != nil {
		return ready(e, Question{Objective: &o, Criterion: &c})
	}
	return nil
}

func (e *Engine) findPrograms(ctx context.Context, objs []objectives.Objective, file string) error {
	for _, o := range objs {
		for _, script := range o.Commands() {
			if program := e.Shadow.Missing(ctx, command(&o, script, file)); program != "" {
				return notFound(&o, program)
			}
		}
	}
	return nil
}

func notFound(o *objectives.Objective, program string) error {
	return fmt.Errorf("objective %s runs %q, which was not found: install it, or correct the command", o.Name, program)
}

var (
	// A shell names itself where its own command line is at fault, and the script where a script's line is.
	noProgram = lazyregexp.New(`(?m)^(?:(?:\S*/)?(?:sh|bash|dash): (?:\d+: |line \d+: )?(?:exec: )?([^\s/:]+): (?:command )?not found|` +
		`(?:g?make(?:\[\d+\])?|(?:\S*/)?env|timeout|xargs): (?:failed to run command )?['‘]?([^\s/:'’]+)['’]?: (?:No such file or directory|[Cc]ommand not found)|` +
		"error: no such (?:sub)?command: `([^`]+)`)$")
	noModule = lazyregexp.New(`(?m)^.*python[\w.]*: (?:No module named '?([\w.]+)|Error while finding module specification for .*No module named '([\w.]+)')`)
)

// Missing returns an error if a command failed because its own program, or the module that it runs with -m, is not
// installed. What the run could write is not missing: that is how test-first work starts.
func Missing(q Question, r objectives.Result) error {
	if r.Evidence == nil || r.Evidence.Exit == 0 || r.TestsFailed {
		return nil
	}
	if m := noModule.FindStringSubmatch(r.Output); m != nil {
		if module := m[1] + m[2]; !provides(q.File, module) {
			return fmt.Errorf("objective %s needs the Python module %q, and its check says \"No module named %[2]s\": "+
				"install it, or name the Python that has it", q.Objective.Name, module)
		}
	}
	if m := noProgram.FindStringSubmatch(r.Output); m != nil {
		program, steps := m[1]+m[2]+m[3], readScript(q.Criterion.Text)
		isNamedByFile := !strings.Contains(q.Criterion.Text, program) && strings.Contains(q.Text, program)
		if !steps.sources && !isNamedByFile {
			return notFound(q.Objective, program)
		}
	}
	return nil
}

// provides reports whether a file is a Python module of that name, or a part of a package of that name.
func provides(file, module string) bool {
	top, _, _ := strings.Cut(module, ".")
	return path.Ext(file) == ".py" && slices.Contains(strings.Split(strings.TrimSuffix(file, ".py"), "/"), top)
}
