package lsp

import (
	"fmt"
	"os"
	"path/filepath"

	"goal-lsp/internal/batch"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
)

// maxListedFiles bounds each list of files in a project's status.
const maxListedFiles = 500

type workspaceStatusAnswer struct {
	Root       string           `json:"root"`
	Objectives []standingAnswer `json:"objectives"`
	Broken     []brokenAnswer   `json:"broken"`
	Summary    string           `json:"summary"`
	Checking   bool             `json:"checking"`
	Batch      *batchAnswer     `json:"batch"`
	Live       []liveAnswer     `json:"live"`
	Offer      *offerAnswer     `json:"offer"`
	LastBatch  *lastBatchAnswer `json:"last_batch"`
}

type standingAnswer struct {
	Name     string        `json:"name"`
	Title    string        `json:"title"`
	URI      string        `json:"uri"`
	Summary  string        `json:"summary"`
	Findings int           `json:"findings"`
	CanFix   bool          `json:"can_fix"`
	Files    []unmetAnswer `json:"files"`
	More     int           `json:"more"`
}

// A placeAnswer names a file, or none.
type placeAnswer struct {
	File string `json:"file"`
	URI  string `json:"uri,omitempty"`
}

func (p *project) place(file string) placeAnswer { return placeAnswer{file, p.uriOf(file)} }

type unmetAnswer struct {
	placeAnswer
	Line     int    `json:"line"`
	Findings int    `json:"findings"`
	Summary  string `json:"summary"`
	Stale    bool   `json:"stale"`
}

type batchAnswer struct {
	batch.Progress
	Message string `json:"message"`
}

type liveAnswer struct {
	placeAnswer
	Message string `json:"message"`
}

type offerAnswer struct {
	Run     int64  `json:"run"`
	Files   int    `json:"files"`
	Summary string `json:"summary"`
}

type lastBatchAnswer struct {
	Run     int64        `json:"run"`
	Summary string       `json:"summary"`
	Left    []leftAnswer `json:"left"`
}

type leftAnswer struct {
	Title string         `json:"title"`
	Files []reasonAnswer `json:"files"`
	More  int            `json:"more"`
}

type reasonAnswer struct {
	placeAnswer
	Reason string `json:"reason"`
}

func (s *server) workspaceStatus(c call, _ struct{}) (any, error) {
	p := c.project
	overview, err := p.present()
	if err != nil {
		return nil, err
	}
	now := s.snapshot(p.home)
	answer := workspaceStatusAnswer{
		Root: string(now.uri), Objectives: []standingAnswer{}, Broken: s.broken(p.home.file.Root, overview.Mistakes),
		Summary: projectSummary(overview), Checking: now.job(evaluating) != nil,
	}
	answer.Batch, answer.Live = p.underWay()
	for _, standing := range overview.Objectives {
		described := p.describeStanding(standing)
		described.CanFix = described.CanFix && len(now.jobs)+len(overview.Mistakes) == 0
		answer.Objectives = append(answer.Objectives, described)
	}
	if hasObjectives(overview) {
		answer.Offer, answer.LastBatch = p.describeBatches()
	}
	return answer, nil
}

// present returns the project's overview as of now. A work tree in which no objective has shown is searched for them once.
func (p *project) present() (*runner.Overview, error) {
	root, overview := p.home.file.Root, p.board.Overview()
	has := func(name string) bool { _, err := os.Stat(filepath.Join(root, name)); return err == nil }
	if !hasObjectives(overview) && !has(".goals") && (!has(".git") || p.searched.Load()) {
		return overview, nil
	}
	overview, err := p.refreshBoard(lately(p.server, root))
	p.searched.Store(err == nil)
	return overview, err
}

func projectSummary(o *runner.Overview) string {
	switch {
	case len(o.Mistakes) > 0:
		return brokenSummary(o.Mistakes[0])
	case len(o.Objectives) == 0:
		return "no team objective"
	}
	return o.Backlog().String()
}

func (p *project) describeStanding(s runner.Standing) standingAnswer {
	backlog := s.Backlog()
	answer := standingAnswer{
		Name: s.Name, Title: words.Title(s.Objective), URI: p.uriOf(s.Path), Summary: backlog.String(),
		Findings: backlog.Findings + backlog.Shared, CanFix: backlog.MayHaveWork(), Files: []unmetAnswer{},
	}
	for rest := s.Shortfalls; len(rest) > 0; {
		own := s.In(rest[0].File)
		rest = rest[len(own):]
		switch unmet := describeUnmet(own); {
		case unmet.Findings == 0:
		case len(answer.Files) == maxListedFiles:
			answer.More++
		default:
			unmet.placeAnswer = p.place(own[0].File)
			answer.Files = append(answer.Files, unmet)
		}
	}
	return answer
}

// describeUnmet sums up the shortfalls that one file answers for.
func describeUnmet(own []runner.Shortfall) (unmet unmetAnswer) {
	for _, short := range own {
		if short.Count == 0 {
			continue
		}
		unmet.Findings, unmet.Stale = unmet.Findings+short.Count, unmet.Stale || short.Stale
		unmet.Summary = words.Count(unmet.Findings, "finding")
		if short.File == "" {
			unmet.Summary = text.OneLine(reasonOf(short), 120)
		}
		for _, f := range short.Findings {
			if f.Line > 0 && (unmet.Line == 0 || f.Line < unmet.Line) {
				unmet.Line = f.Line
			}
		}
	}
	return unmet
}

// underWay returns the live batch, or nil, and every live run.
func (p *project) underWay() (*batchAnswer, []liveAnswer) {
	var described *batchAnswer
	live := []liveAnswer{}
	p.mu.Lock()
	progress := p.batch
	p.mu.Unlock()
	if progress != nil {
		described = &batchAnswer{*progress, progress.String()}
		for _, run := range progress.Live {
			live = append(live, liveAnswer{p.place(run.File), run.Progress.String()})
			// A run with no file goes by its criterion.
			if !p.board.Overview().Snapshot.Has(run.File) {
				live[len(live)-1].URI = ""
			}
		}
	}
	for _, d := range p.allDocuments() {
		if j := p.snapshot(d).run(); j != nil && d.file.Root == p.home.file.Root {
			run := liveAnswer{p.place(d.file.Path), "starting"}
			p.change(d, func(*state) {
				if j.progress != nil {
					run.Message = j.progress.String()
				}
			})
			live = append(live, run)
		}
	}
	return described, live
}

// describeBatches returns the batch on offer and the last that ended. Either may be nil.
// It ignores a broken database, which any command that needs one will report.
func (p *project) describeBatches() (offer *offerAnswer, last *lastBatchAnswer) {
	batches, _ := p.runner.Batches(p.home.file.Root)
	if batches.Offer != 0 {
		offer = &offerAnswer{batches.Offer, batches.OfferFiles, fmt.Sprintf("%s ready to review", words.Count(batches.OfferFiles, "file"))}
	}
	if batches.Last == 0 {
		return offer, nil
	}
	report, _ := p.runner.Batch(batches.Last)
	if report == nil {
		return offer, nil
	}
	last = &lastBatchAnswer{Run: batches.Last, Summary: pastSummary(*report), Left: []leftAnswer{}}
	for _, group := range report.Groups() {
		left := leftAnswer{Title: group.Title, More: max(0, len(group.Files)-maxListedFiles)}
		for _, f := range group.Files[:len(group.Files)-left.More] {
			left.Files = append(left.Files, reasonAnswer{p.place(f.File), f.Reason})
		}
		last.Left = append(last.Left, left)
	}
	return offer, last
}

// pastSummary does not say "fixed", since the user may have applied all of a batch's results, some or none.
func pastSummary(report batch.Report) string {
	files := words.Count(len(report.Files), "file")
	if report.Summary.Left > 0 {
		files = words.Number(report.Summary.Fixed) + " of " + files
	}
	return "found a fix for " + files
}
