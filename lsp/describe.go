package lsp

import (
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/words"
)

// A reportAnswer is a run report, with the words that a plugin shows for it.
type reportAnswer struct {
	agent.Report
	Title      string            `json:"title"`
	Detail     string            `json:"detail"`
	Notes      []string          `json:"notes"`
	Iterations []iterationAnswer `json:"iterations"`
}

type iterationAnswer struct {
	agent.Iteration
	Summary string `json:"summary"`
	// HasText is false where there is nothing to preview or apply.
	HasText bool `json:"has_text"`
}

func (s *server) describeRun(r agent.Report) reportAnswer {
	objs, withText, _ := s.runner.Particulars(r.Run) // Without them, criteria go by their ids.
	answer := reportAnswer{Report: r, Title: words.Outcome(r), Detail: words.Sentence(r.Reason, objs), Notes: []string{}, Iterations: []iterationAnswer{}}
	for _, note := range slices.Concat([]string{r.Basis}, r.Warnings) {
		if note != "" {
			answer.Notes = append(answer.Notes, words.Sentence(note, objs))
		}
	}
	if r.Strength != nil {
		answer.Notes = append(answer.Notes, words.Strength(*r.Strength))
	}
	for _, it := range r.Iterations {
		answer.Iterations = append(answer.Iterations, iterationAnswer{it, words.Iteration(it, objs), slices.Contains(withText, it.N)})
	}
	return answer
}

// inWords rewrites a sentence about the criteria of a run, or of the document as it is now.
func (s *server) inWords(d *document, run int64, said string) string {
	objs, _, _ := s.runner.Particulars(run)
	_, status, _ := s.status(d)
	return words.Sentence(said, slices.Concat(specs(status), objs))
}
