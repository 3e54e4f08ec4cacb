package check

import (
	"path"
	"slices"

	"goal-lsp/internal/findings"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/text"
)

// ownReports are the reports that build tools write without being asked, and the files that show a project to use the tool.
var ownReports = []struct {
	manifests []string
	glob      string
}{
	{[]string{"pom.xml"}, "**/target/{surefire,failsafe}-reports/TEST-*.xml"},
	{[]string{"build.gradle", "build.gradle.kts"}, "**/build/test-results/**/TEST-*.xml"},
}

// reportGlobs says, from the root, where the command's reports will be.
func (t *Trial) reportGlobs(q Question) []string {
	dir := text.EscapeGlob(q.Objective.Dir())
	if q.Criterion.Report != "" {
		return []string{path.Join(dir, q.Criterion.Report)}
	}
	var globs []string
	for _, tool := range ownReports {
		if slices.ContainsFunc(tool.manifests, func(name string) bool { return len(t.session.named(name)) > 0 }) {
			globs = append(globs, path.Join(dir, tool.glob))
		}
	}
	return globs
}

// readReports hands the reader the given files of the mirror, and the report that pytest was asked for, if it wrote one.
func (s *Session) readReports(reader *findings.Reader, files []string) {
	for _, name := range files {
		if report, err := s.held.FS().Open(name); err != nil {
			reader.MissingReport(name)
		} else {
			reader.Report(name, report)
			_ = report.Close() // It was only read.
		}
	}
	if report, err := s.held.Side().Open(shadow.PytestReport); err == nil {
		reader.Report(shadow.PytestReport, report)
		_ = report.Close()
	}
}
