package agent

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// updateEvery is the shortest time between two updates of a stage.
	updateEvery = 300 * time.Millisecond
	// waitingAfter is how long a model may send nothing before the user is told so.
	waitingAfter = 3 * time.Second
)

// call makes one attempt. The model works on another goroutine, so that the listener can be told on this one how it goes.
func (m *meter) call(ctx context.Context, model Model, prompt Prompt) (reply Reply, err error) {
	if m.listener == nil {
		return model.Complete(ctx, prompt)
	}
	var heard news
	prompt.Received = func(tokens int) { heard.tokens.Store(int64(tokens)) }
	prompt.Doing = func(activity string) { heard.activity.Store(activity) }

	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	var panicked any
	go func() {
		defer close(ended)
		defer func() { panicked = recover() }()
		reply, err = model.Complete(ctx, prompt)
	}()
	// The call must not outlive a listener that panics.
	defer func() { cancel(); <-ended }()

	m.announceUntil(ended, &heard)
	if panicked != nil {
		panic(panicked)
	}
	return reply, err
}

// news is the latest that a call has told of itself.
type news struct {
	tokens   atomic.Int64
	activity atomic.Value
}

// announceUntil announces each change in the news or in the wait for it, and at the end the plain stage again.
func (m *meter) announceUntil(ended <-chan struct{}, heard *news) {
	ticker := time.NewTicker(updateEvery)
	defer ticker.Stop()
	shown, lastArrival := m.stage, time.Now()
	for {
		select {
		case <-ended:
			if shown != m.stage {
				m.listener.Stage(m.stage)
			}
			return
		case <-ticker.C:
		}
		now := m.stage
		if now.Tokens = int(heard.tokens.Load()); now.Tokens != shown.Tokens {
			lastArrival = time.Now()
		}
		now.Activity, _ = heard.activity.Load().(string)
		now.Waiting = now.Activity == "" && time.Since(lastArrival) >= waitingAfter
		if now != shown {
			shown = now
			m.listener.Stage(now)
		}
	}
}
