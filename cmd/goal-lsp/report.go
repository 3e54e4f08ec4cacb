package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
)

func (c *cli) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Tell the story of a run or a batch",
		Long: `Print a run from its start to its outcome: each attempt's diff, verdicts and
review, why it was kept or discarded, and what it all cost. The HTML is one
self-contained page that also plots the criteria met and each measure.

For a batch of "goal-lsp fix", print what it fixed, what is left by reason, its
cost and its diff. The HTML also plots the findings as they fall.`,
		Example: `  goal-lsp report 7
  goal-lsp report 7 --format html > run-7.html`,
		Args: asInUse,
	}
	format := cmd.Flags().String("format", "text", "`name` of the format: text, markdown or html")
	_ = cmd.RegisterFlagCompletionFunc("format", oneOf(slices.Sorted(maps.Keys(report.StoryExtensions))...))
	c.addJSONFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("format", "json")

	cmd.RunE = c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
		run, err := runNumber(cmd, args[0])
		if err != nil {
			return err
		}
		story, err := r.Story(run)
		switch {
		case err != nil:
			return err
		case c.json && story.Batch != nil:
			return c.stdout.JSON(story.Batch)
		case c.json:
			return c.stdout.JSON(story.Report)
		case *format == "text":
			c.stdout.Story(story)
			return nil
		}
		var document strings.Builder
		if err := report.WriteStory(&document, *format, story); err != nil {
			return err
		}
		c.stdout.Text(document.String())
		return nil
	})
	return cmd
}
