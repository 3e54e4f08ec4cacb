package findings

import (
	"io"

	"goal-lsp/internal/evidence"
	"goal-lsp/objectives"
)

// Output is what a command's output shows.
type Output struct {
	// Findings holds the keyed findings, then the other places that the output names.
	Findings                      []objectives.Finding
	Unbuilt, NoTests, TestsFailed bool
	Files                         []string
}

// Parse reads a failed command's whole output with a [Reader].
func Parse(output string, resolve func(path string) (rootRelative string, ok bool)) Output {
	reader := NewReader(Command{Resolve: func(printed string) []string {
		if file, ok := resolve(printed); ok {
			return []string{file}
		}
		return nil
	}})
	_, _ = io.WriteString(reader, output) // A Reader never fails.
	reading := reader.Finish(1, false)
	out := Output{Unbuilt: reading.Unbuilt, NoTests: reading.NoTests, Files: reading.Files}
	for _, f := range reading.Findings {
		switch f.Kind {
		case evidence.FailedTest:
			f.Key, out.TestsFailed = f.Test.ID(), true
		case evidence.Reported:
			f.Key = f.File + ": " + f.Key
		}
		out.Findings = append(out.Findings, objectives.Finding{File: f.File, Line: f.Line, Message: f.Message, Key: f.Key})
	}
	for _, p := range reading.Places {
		out.Findings = append(out.Findings, objectives.Finding{File: p.File, Line: p.Line, Message: p.Message})
	}
	return out
}

// IsReportedLine tells a compiler's or linter's report, which concerns its own file alone, from a failed test or a crash.
func IsReportedLine(f objectives.Finding) bool {
	return f.Key == f.File+": "+withoutNumbers(f.Message)
}
