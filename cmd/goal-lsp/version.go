package main

import "github.com/spf13/cobra"

// version is set by the linker.
var version = "dev"

func (c *cli) versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  asInUse,
		RunE: func(*cobra.Command, []string) error {
			if c.json {
				return c.stdout.JSON(map[string]string{"version": version})
			}
			c.stdout.Say("goal-lsp %s", version)
			return nil
		},
	}
	c.addJSONFlag(cmd)
	return cmd
}
