package report

import (
	"fmt"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"

	"goal-lsp/agent"
	"goal-lsp/internal/words"
)

const frameTime = 100 * time.Millisecond

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// Progress is the [agent.Listener] that shows a run as it goes. Each iteration leaves a line. The stage is
// one line that is redrawn on a terminal, and a line of its own anywhere else.
type Progress struct {
	// ObjectivesOf may be nil. It is set before the run starts.
	ObjectivesOf ObjectivesOf

	screen   *Screen
	began    time.Time
	broken   chan struct{}
	closed   chan struct{}
	animator sync.WaitGroup

	mu       sync.Mutex
	stage    string
	waited   bool
	stopping bool
}

// Progress takes over the screen until the result is closed.
func (s *Screen) Progress() *Progress {
	p := &Progress{screen: s, began: time.Now(), broken: make(chan struct{}, 1), closed: make(chan struct{})}
	if s.live {
		p.animator.Go(p.animate)
	}
	return p
}

// Broken signals that the screen can no longer be written, as when the reader of a pipe has left.
func (p *Progress) Broken() <-chan struct{} { return p.broken }

// Stage implements [agent.Listener].
func (p *Progress) Stage(stage agent.Progress) {
	p.update(func() {
		if p.screen.live {
			p.stage = stage.String()
		} else {
			p.logStage(stage)
		}
	})
}

// logStage leaves one line for a stage, and one more the first time that it waits for the model.
// Each new activity of a coding agent gets a line too.
func (p *Progress) logStage(stage agent.Progress) {
	waiting, activity := stage.Waiting, stage.Activity
	stage.Tokens, stage.Waiting, stage.Activity = 0, false, ""
	if p.stage != stage.String() {
		p.stage, p.waited = stage.String(), false
		p.screen.Say("%s", stage)
	}
	if stage.Activity = activity; activity != "" {
		p.screen.Say("%s", stage)
	}
	if waiting && !p.waited {
		stage.Waiting, p.waited = true, true
		p.screen.Say("%s", stage)
	}
}

// Iteration implements [agent.Listener].
func (p *Progress) Iteration(it agent.Iteration, r agent.Report, _ string) error {
	var w wording
	if p.ObjectivesOf != nil {
		w = p.ObjectivesOf(r.Run)
	}
	p.update(func() { p.screen.iteration("", it, w) })
	return nil
}

// Say leaves a line among those of the iterations.
func (p *Progress) Say(format string, args ...any) {
	p.update(func() { p.screen.Say(format, args...) })
}

// Stopping shows that the run was asked to stop.
func (p *Progress) Stopping() { p.update(func() { p.stopping = true }) }

// Close erases the live line and gives the screen back.
func (p *Progress) Close() {
	close(p.closed)
	p.animator.Wait()
	p.update(func() { p.stage = "" })
}

func (p *Progress) animate() {
	ticker := time.NewTicker(frameTime)
	defer ticker.Stop()
	for {
		select {
		case <-p.closed:
			return
		case <-ticker.C:
			p.update(func() {})
		}
	}
}

// update lets change print lasting lines above the live one.
func (p *Progress) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.screen.live && p.stage != "" {
		p.screen.write("\r" + ansi.EraseLineRight)
	}
	change()
	if p.screen.live && p.stage != "" {
		p.screen.write(p.liveLine())
	}
	if p.screen.err != nil && len(p.broken) == 0 {
		p.broken <- struct{}{}
	}
}

func (p *Progress) liveLine() string {
	s, stage, elapsed := p.screen, p.stage, time.Since(p.began)
	if p.stopping {
		stage = "stopping"
	}
	frame := string(spinner[int(elapsed/frameTime)%len(spinner)])
	line := fmt.Sprintf("%s %s %s", s.paint(frame, color.FgCyan), stage, s.faint("· "+words.WholeSeconds(elapsed)))
	// A line that wraps cannot be redrawn.
	if width := s.width(); width > 0 {
		line = ansi.Truncate(line, width-1, "…")
	}
	return line
}
