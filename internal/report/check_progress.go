package report

import (
	"fmt"
	"time"

	"goal-lsp/internal/survey"
)

// logInterval is how often a long stage leaves a line where none can be redrawn.
const logInterval = 10 * time.Second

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
		stage := now.Activity()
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
