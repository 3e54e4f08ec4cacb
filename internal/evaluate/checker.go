// Package evaluate turns a text into verdicts. It runs an objective's commands in a shadow of the root,
// and decides its patterns and schemas; the judge's part is the agent's.
package evaluate

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// contextBytes caps the read-only files in a prompt, at about 4,000 tokens.
const contextBytes = 12_000

// syntaxError is not valid at the end of a file in any programming or data language. It is appended, and does not replace
// the text, so that build tags at the head of the file still hold.
const syntaxError = "\n)]}\x01 ( \"'@\n"

// A Checker checks versions of one file. It is the [agent.Checker] of a run, and belongs to one goroutine.
type Checker struct {
	File   workspace.File
	Shadow *shadow.Shadow
	// Saved is the file as the user saves it. Commands see every version with its line endings and BOM.
	Saved string
	// Unsaved returns the editor's buffers by root-relative path. It may be nil.
	Unsaved func() map[string]string
	// Header, when set, is put at the head of every candidate.
	Header string
	// Secrets are the model keys. No file that holds one is shown to a model.
	Secrets []string

	// Escaped lists the real files that changed while an unconfined command ran.
	Escaped []string
}

// Ready returns an error if no text could meet a criterion: its schema cannot be used, or its program is not installed.
func (k *Checker) Ready(ctx context.Context, objs []objectives.Objective) error {
	for _, o := range objs {
		for _, c := range o.Criteria {
			if c.Kind != objectives.Schema {
				continue
			}
			if r := validate(k.File, o, c, ""); r.Verdict == objectives.Unknown {
				return fmt.Errorf("%s: %s", c.ID, r.Reason)
			}
		}
	}
	return k.findPrograms(ctx, objs)
}

func (k *Checker) findPrograms(ctx context.Context, objs []objectives.Objective) error {
	for _, o := range objs {
		for _, script := range o.Commands() {
			if program := k.Shadow.Missing(ctx, k.command(o, script)); program != "" {
				return fmt.Errorf("objective %s runs %q, which was not found: install it, or correct the command", o.Name, program)
			}
		}
	}
	return nil
}

// Check implements [agent.Checker].
func (k *Checker) Check(ctx context.Context, objs []objectives.Objective, clean string, start []objectives.Result) ([]objectives.Result, error) {
	results := []objectives.Result{}
	for _, o := range objs {
		for _, c := range o.Criteria {
			switch {
			case c.Kind.IsCommand():
				r, err := k.execute(ctx, o, c, k.overlay(clean))
				if err != nil {
					return nil, err
				}
				results = append(results, k.localize(limit(c, r, start)))
			case !c.Kind.IsJudged():
				results = append(results, Inspect(k.File, o, c, clean))
			}
		}
	}
	return results, nil
}

// CheckAlone checks a text outside a run, where a measure's share has no starting value to refer to.
func (k *Checker) CheckAlone(ctx context.Context, objs []objectives.Objective, clean string) ([]objectives.Result, error) {
	if err := k.findPrograms(ctx, objs); err != nil {
		return nil, err
	}
	return k.Check(ctx, objs, clean, noStart)
}

// Inspect decides a criterion that needs neither a command nor a model: a pattern or a schema.
func Inspect(file workspace.File, o objectives.Objective, c objectives.Criterion, clean string) objectives.Result {
	var r objectives.Result
	if c.Kind == objectives.Schema {
		r = validate(file, o, c, clean)
	} else {
		r = c.Search(clean)
	}
	r.Optional = c.Optional
	return r
}

// Fix implements [agent.Checker]. A fixer that crashes or empties the file changes nothing: the checks will say what is wrong.
func (k *Checker) Fix(ctx context.Context, objs []objectives.Objective, clean string) (string, error) {
	clean = headed(k.Header, clean)
	for _, o := range objs {
		for _, script := range o.Fix {
			command := k.command(o, script)
			command.ReadBack = true
			outcome, err := k.run(ctx, k.overlay(clean), command)
			if err != nil {
				return "", err
			}
			// Linters that fix what they can still exit 1 for the rest.
			if !outcome.TimedOut && outcome.ExitCode <= 1 && strings.TrimSpace(outcome.Text) != "" && text.Validate(outcome.Text) == nil {
				clean = text.Clean(text.Like(k.Saved, text.Clean(outcome.Text)))
			}
		}
	}
	return clean, nil
}

func headed(header, body string) string {
	if strings.Contains(body, strings.TrimSpace(header)) {
		return body
	}
	header = strings.TrimRight(header, "\n") + "\n"
	if first, rest, _ := strings.Cut(body, "\n"); strings.HasPrefix(first, "#!") || strings.HasPrefix(first, "<?") {
		return first + "\n" + header + rest
	}
	return header + body
}

// Blind implements [agent.Checker].
func (k *Checker) Blind(ctx context.Context, o objectives.Objective, c objectives.Criterion, clean string) (bool, error) {
	c.Repeat = 1
	r, err := k.execute(ctx, o, c, k.overlay(clean+syntaxError))
	// With no starting value a share is skipped, and so has not been shown to fail.
	verdict := limit(c, r, noStart).Verdict
	return verdict == objectives.Met || verdict == objectives.Skipped, err
}

// Context implements [agent.Checker].
func (k *Checker) Context(objs []objectives.Objective, results []objectives.Result) []agent.Source {
	var named []string
	for _, o := range objs {
		for _, c := range o.Criteria {
			for _, r := range results {
				switch {
				case r.ID != c.ID || c.Hidden || r.Verdict == objectives.Met:
				case c.Kind == objectives.Schema:
					named = append(named, path.Join(o.Dir(), c.Text))
				case c.Kind.IsCommand():
					named = append(named, k.parse(o, r.Output).Files...)
				}
			}
		}
	}
	var sources []agent.Source
	for _, source := range k.File.Context(objs, named, k.unsaved(), contextBytes) {
		if !HoldsKey(source.Text, k.Secrets) {
			sources = append(sources, agent.Source(source))
		}
	}
	return sources
}

// HoldsKey reports whether the text contains one of the model keys. Short ones are placeholders for local servers.
func HoldsKey(text string, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return len(key) >= 12 && strings.Contains(text, key) })
}

func (k *Checker) unsaved() map[string]string {
	if k.Unsaved == nil {
		return nil
	}
	return k.Unsaved()
}

func (k *Checker) overlay(clean string) map[string]string {
	files := map[string]string{}
	maps.Copy(files, k.unsaved())
	files[k.File.Path] = text.Like(k.Saved, clean)
	return files
}

// localize leaves out the file's own name from its findings.
func (k *Checker) localize(r objectives.Result) objectives.Result {
	r.Findings = slices.Clone(r.Findings)
	for i, f := range r.Findings {
		if f.File == k.File.Path {
			r.Findings[i].File = ""
		}
	}
	return r
}
