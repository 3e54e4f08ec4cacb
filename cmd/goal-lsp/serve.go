package main

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"goal-lsp/internal/config"
	"goal-lsp/lsp"
)

const leastThreads = 8

func serveCommand(load func(editor config.Layer) (config.Settings, error)) *cobra.Command {
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the language server on stdio",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// However the editor ends us, checks must be stopped and runs recorded.
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			// With more threads than cores, the system schedules the work and not Go. It favours a thread that has just
			// woken, so a request need not wait for a busy run's time slice to end.
			runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), leastThreads))
			return lsp.Serve(ctx, os.Stdin, os.Stdout, lsp.Options{Version: version, Settings: load})
		},
	}
	command.Flags().Bool("stdio", true, "accepted for the clients that pass it; stdio is the only transport")
	return command
}
