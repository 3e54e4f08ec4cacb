package report

import (
	"fmt"
	"time"

	"goal-lsp/internal/survey"
	"goal-lsp/internal/words"
)

// logInterval is how often a long stage leaves a line where none can be redrawn.
const logInterval = 10 * time.Second

var stageWords = map[survey.Stage]struct{ verb, noun string }{
	survey.Reading:   {"reading", "file"},
	survey.Running:   {"running", "command"},
	survey.Measuring: {"taking", "measure"},
	survey.Judging:   {"judging", "file"},
}

// Survey returns the listener that shows a survey as it goes.
func (p *Progress) Survey() func(survey.Progress) {
	interval := logInterval
	if p.screen.live {
		interval = frameTime
	}
	var shown time.Time
	return func(now survey.Progress) {
		if now.Done > 0 && time.Since(shown) < interval {
			return
		}
		shown = time.Now()
		said := stageWords[now.Stage]
		stage := said.verb + " " + words.Count(now.Total, said.noun)
		if now.Done > 0 {
			stage = dotted(stage, fmt.Sprintf("%d%%", 100*now.Done/now.Total))
		}
		p.update(func() {
			if p.stage = stage; !p.screen.live {
				p.screen.Say("%s", stage)
			}
		})
	}
}
