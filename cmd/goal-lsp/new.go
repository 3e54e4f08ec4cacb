package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

var extension = lazyregexp.New(`^\.?[\pL\pN]+(\.[\pL\pN]+)*$`)

func (c *cli) newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new USE_CASE",
		Short: "Write a new file from a use case",
		Long: `Make a run for a file that does not exist yet. The file is named from USE_CASE,
lies in the working folder and starts with USE_CASE as a comment. If the name is
taken, it gets a number. As with "run", the file is saved only with --write.

USE_CASE is the objective; beside --objective it is background. A --check can
name the file as "$GOAL_FILE".`,
		Example: `  goal-lsp new 'Count the words on stdin' --ext py --write \
    --criterion 'Handles empty input' --check 'echo a b | python3 "$GOAL_FILE" | grep -x 2'`,
		Args: asInUse,
	}
	ext := cmd.Flags().String("ext", "", "the file's `extension`, such as py (required)")
	flags := c.addRunFlags(cmd)
	_ = cmd.Flags().MarkHidden("lines") // It exists, and a new file has none.
	_ = cmd.Flags().MarkHidden("preset")

	cmd.RunE = c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
		useCase := strings.TrimSpace(args[0])
		switch {
		case useCase == "":
			return usageError(cmd, "USE_CASE is empty")
		case !extension.MatchString(*ext):
			return usageError(cmd, "--ext takes the new file's extension, such as py")
		case flags.given("lines"):
			return usageError(cmd, "a new file has no --lines")
		case flags.given("preset"):
			return usageError(cmd, "a --preset is for code that exists")
		}
		file, err := freeName(workspace.NewFileName(useCase, *ext))
		if err != nil {
			return err
		}
		if flags.resume {
			if status, err := r.Status(file, ""); err != nil || status.LastRun == nil {
				return cmp.Or(err, errors.New("no unsaved run has this use case: go on with a saved file by `goal-lsp run FILE --resume`"))
			}
		}
		flags.useCase = useCase
		req, err := flags.request(file, "")
		if err != nil {
			return err
		}
		req.Header = workspace.Header(useCase, path.Ext(file.Path))
		return c.perform(cmd.Context(), r, req, flags)
	})
	return cmd
}

// freeName numbers a name until nothing in the working folder has it.
func freeName(name string) (workspace.File, error) {
	stem, ext, _ := strings.Cut(name, ".")
	for n := 2; exists(workspace.File{Root: ".", Path: name}); n++ {
		name = fmt.Sprintf("%s_%d.%s", stem, n, ext)
	}
	return locate(name)
}

// exists counts a broken link too.
func exists(file workspace.File) bool {
	_, err := os.Lstat(file.Abs())
	return err == nil
}
