package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/syntax"

	"goal-lsp/internal/config"
)

// The manual's objectives are parsed in package objectives, and the examples' commands are run by TestReadmes.
var (
	typedCommands = regexp.MustCompile("(?ms)^```sh\n(.*?)^```|^\\$ ([^\n]*)|- run: ([^\n]*)|`((?:goal-lsp|make) [^`]*)`")
	settingsBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	link          = regexp.MustCompile(`\]\(([^)#]*)(?:#([^)]*))?\)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor   = regexp.MustCompile(`[^\w -]`)
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md", "../../examples/README.md") {
		pages[path] = readPage(t, path)
	}
	return pages
}

func TestCommandsInTheManualParse(t *testing.T) {
	makefile := readPage(t, "../../Makefile")
	for path, page := range manual(t) {
		for _, match := range typedCommands.FindAllStringSubmatch(page, -1) {
			script, err := syntax.NewParser().Parse(strings.NewReader(strings.Join(match[1:], "")), path)
			if err != nil {
				t.Fatal(err)
			}
			for _, words := range simpleCommands(script) {
				switch {
				case words[0] == "goal-lsp":
					if err := parses(words[1:]); err != nil {
						t.Errorf("%s: %q: %v", path, words, err)
					}
				case words[0] == "make" && words[1] != "-C" && !strings.Contains(makefile, "\n"+words[1]+":"):
					t.Errorf("%s: the Makefile has no target %s", path, words[1])
				}
			}
		}
	}
}

// simpleCommands gives the words of each. A word that is quoted or expanded is empty.
func simpleCommands(script *syntax.File) (all [][]string) {
	syntax.Walk(script, func(node syntax.Node) bool {
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 1 {
			var words []string
			for _, word := range call.Args {
				words = append(words, word.Lit())
			}
			all = append(all, words)
		}
		return true
	})
	return all
}

func parses(args []string) error {
	root := (&cli{}).rootCommand()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	cmd, rest, err := root.Find(args)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err == nil && cmd == root {
		err = cobra.NoArgs(cmd, cmd.Flags().Args())
	}
	if errors.Is(err, pflag.ErrHelp) {
		return nil
	}
	return err
}

func TestEveryCommandAndFlagIsInTheManual(t *testing.T) {
	reference := readPage(t, "../../docs/cli.md") + readPage(t, "../../docs/ci.md")
	for _, cmd := range (&cli{}).rootCommand().Commands() {
		names := []string{"`" + cmd.Name()}
		cmd.InheritedFlags() // It merges them into Flags.
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		for _, name := range names {
			if !strings.Contains(reference, name) {
				t.Errorf("%s: the manual lacks %s", cmd.Name(), name)
			}
		}
	}
}

func TestSettingsInTheManualParse(t *testing.T) {
	if _, err := config.ParseLayer([]byte(settingsBlock.FindStringSubmatch(readPage(t, "../../docs/models.md"))[1])); err != nil {
		t.Error(err)
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	for path, page := range manual(t) {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(readPage(t, target), -1), func(title []string) bool {
				return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
			}) {
				t.Errorf("%s: %s has no heading #%s", path, target, anchor)
			}
		}
	}
}

func TestSourceFilesInTheManualExist(t *testing.T) {
	sourceFile := regexp.MustCompile("`((?:agent|cmd|internal|lsp|objectives)/[\\w./-]+)`")
	for path, page := range manual(t) {
		for _, match := range sourceFile.FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat("../../" + match[1]); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
