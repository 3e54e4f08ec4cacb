package evaluate

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"goal-lsp/internal/findings"
	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

const fixerTimeout = 2 * time.Minute

// command gives the script the GOAL_ variables that it names, and no others, so that equal commands have equal environments.
func (k *Checker) command(o objectives.Objective, script string) shadow.Command {
	var env []string
	for name, value := range objectives.Variables(o.Dir(), k.File.Path) {
		if strings.Contains(script, name) {
			env = append(env, name+"="+value)
		}
	}
	slices.Sort(env)
	return shadow.Command{Script: script, Dir: o.Dir(), Env: env, Timeout: fixerTimeout, Target: k.File.Path}
}

func (k *Checker) run(ctx context.Context, overlay map[string]string, command shadow.Command) (shadow.Outcome, error) {
	outcome, err := k.Shadow.Run(ctx, overlay, command)
	k.Escaped = append(k.Escaped, outcome.Escaped...)
	outcome.Output = relative(outcome.Output, k.File.Root)
	return outcome, err
}

// midPath matches a text after which a slash continues a path.
var midPath = lazyregexp.New(`[\pL\pN_.)\]}~/\\-]$`)

// relative takes the root off the paths that start with it, which keeps prompts short and the same on every machine.
// With the root /app, src/app/main.ts is left alone.
func relative(output, root string) string {
	root += string(filepath.Separator)
	rootURL := url.URL{Scheme: "file", Path: filepath.ToSlash(root)}
	output = strings.NewReplacer(rootURL.String(), "file://", "file://"+root, "file://").Replace(output)
	var out strings.Builder
	for {
		before, after, found := strings.Cut(output, root)
		if out.WriteString(before); !found {
			return out.String()
		}
		if midPath.MatchString(before[max(0, len(before)-utf8.UTFMax):]) {
			out.WriteString(root)
		}
		output = after
	}
}

// execute runs a criterion's command as often as it asks. A measure that yields its number is met until [limit] has seen it.
func (k *Checker) execute(ctx context.Context, o objectives.Objective, c objectives.Criterion, overlay map[string]string) (objectives.Result, error) {
	command := k.command(o, c.Text)
	command.Timeout = c.Timeout
	return decide(c,
		func(int) (shadow.Outcome, error) { return k.run(ctx, overlay, command) },
		func(output string) findings.Output { return k.parse(o, output) })
}

func decide(c objectives.Criterion, run func(repetition int) (shadow.Outcome, error), parse func(output string) findings.Output) (objectives.Result, error) {
	r := objectives.Result{ID: c.ID, Kind: c.Kind, Optional: c.Optional, Findings: []objectives.Finding{}}
	var values []float64
	for repetition := range max(1, c.Repeat) {
		outcome, err := run(repetition)
		if err != nil {
			return r, err
		}
		r.Output, r.TimedOut, r.Blind = outcome.Output, outcome.TimedOut, false
		parsed := parse(outcome.Output)
		if reason := failure(c, outcome); reason != "" {
			r.Verdict, r.Reason = objectives.Unmet, reason+evidence(parsed, outcome)
			r.Unbuilt, r.TestsFailed = parsed.Unbuilt, parsed.TestsFailed
			r.Findings = append(r.Findings, parsed.Findings...)
			return r, nil
		}
		r.Verdict, r.Reason = objectives.Met, "passed"
		if c.Kind == objectives.Run && parsed.NoTests {
			r.Blind, r.Reason = true, "passed, but ran no tests, so it proves nothing"
		}
		if c.Kind == objectives.Measure {
			value, err := reading(c, outcome.Output)
			if err != nil {
				r.Verdict, r.Reason = objectives.Unknown, err.Error()
				return r, nil
			}
			values = append(values, value)
		}
	}
	if len(values) > 0 {
		r.Value = new(median(values))
	}
	return r, nil
}

// failure says why one execution does not pass, or returns "".
func failure(c objectives.Criterion, outcome shadow.Outcome) string {
	switch {
	case outcome.TimedOut:
		return fmt.Sprintf("timed out after %v", c.Timeout)
	case outcome.ExitCode != 0:
		return fmt.Sprintf("exit %d", outcome.ExitCode)
	case c.Expect != nil && !c.Expect.Regexp().MatchString(outcome.Output):
		return fmt.Sprintf("exit 0, but the output does not match /%s/", c.Expect)
	}
	return ""
}

// evidence continues a failure's reason with its first finding, or else the output's last line.
func evidence(parsed findings.Output, outcome shadow.Outcome) string {
	said := strings.TrimSpace(outcome.Output)
	said = said[strings.LastIndexByte(said, '\n')+1:]
	identified := slices.DeleteFunc(slices.Clone(parsed.Findings), func(f objectives.Finding) bool { return f.Key == "" })
	if len(identified) > 0 {
		said = identified[0].Message
	}
	if said = text.OneLine(said, 200); said != "" {
		said = ": " + said
	}
	if len(identified) > 1 {
		said += fmt.Sprintf(" (and %d more)", len(identified)-1)
	}
	if outcome.Hint != "" {
		said += ". " + outcome.Hint
	}
	return said
}

// parse reads a command's output. A path in it may be relative to the command's folder, the file's folder or the root.
func (k *Checker) parse(o objectives.Objective, output string) findings.Output {
	return findings.Parse(output, func(printed string) (string, bool) {
		printed = filepath.ToSlash(printed)
		for _, dir := range []string{o.Dir(), path.Dir(k.File.Path), "."} {
			name := path.Join(dir, printed)
			if path.IsAbs(printed) || !fs.ValidPath(name) {
				continue
			}
			if info, err := os.Stat(filepath.Join(k.File.Root, name)); name == k.File.Path || err == nil && !info.IsDir() {
				return name, true
			}
		}
		return "", false
	})
}
