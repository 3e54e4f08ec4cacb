package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"goal-lsp/internal/report"
)

// untilSignal returns a context that ends when the user interrupts the program, or the system asks it to end.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// onSignals closes halt at the first signal, or when the progress can no longer be shown. A second signal ends the
// context, and a third the process.
func onSignals(ctx context.Context, progress *report.Progress) (_ context.Context, halt <-chan struct{}, release func()) {
	ctx, abandon := context.WithCancel(ctx)
	signals, halted := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	stop := sync.OnceFunc(func() { close(halted) })
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer signal.Stop(signals)
		for signalled := false; ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-progress.Broken():
				stop()
			case <-signals:
				if signalled {
					abandon()
				}
				signalled = true
				progress.Stopping()
				stop()
			}
		}
	})
	return ctx, halted, func() { abandon(); watcher.Wait() }
}
