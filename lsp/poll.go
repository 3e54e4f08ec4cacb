package lsp

import (
	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

// A watch is what the last poll saw of the objective files and the ledger.
type watch struct{ goals, ledger string }

// poll finds what no editor reports: a change to an objective file, to the project, or by another process.
// While nothing changes it reads no objective and no status, however many files are open.
func (s *server) poll(last *watch) {
	s.followProject(lately)
	var followed []*document
	var files []workspace.File
	for _, d := range s.allDocuments() {
		if now := s.snapshot(d); now.open || now.published != "" && isObjectiveFile(d.file.Path) {
			followed, files = append(followed, d), append(files, d.file)
		}
	}
	if len(followed) == 0 {
		return
	}
	was := *last
	*last = watch{runner.GoalsStamp(files), s.runner.LedgerRevision()}
	for _, d := range followed {
		switch now := s.snapshot(d); {
		case last.goals != was.goals:
			s.outdate(d)
		// A process that dies writes nothing, so a run's file is looked at for as long as it seems to run.
		case now.open && (last.ledger != was.ledger || now.watched):
			s.pollLedger(d, now)
		}
	}
}

func (s *server) pollLedger(d *document, now state) {
	status, _ := s.runner.LedgerStatus(d.file, now.text)
	seen := fingerprint(status) + s.runner.ApprovalsStamp(d.file.Root)
	if seen != now.ledger {
		s.change(d, func(later *state) { later.ledger = seen })
		s.outdate(d)
	}
}
