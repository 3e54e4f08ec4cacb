// Package goallsp_test holds the rules that span the whole repository.
package goallsp_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A package may import only from the layers below its own, and from its own sub-packages.
var layers = [][]string{
	{"cmd/goal-lsp"},
	{"lsp"},
	{"internal/report", "internal/hook"},
	{"internal/runner"},
	{"internal/survey", "internal/batch"},
	{"internal/check", "internal/llm"},
	{"internal/words", "internal/workspace", "internal/store", "internal/findings", "internal/config"},
	{"internal/outside"},
	{"internal/shadow"},
	{"agent"},
	{"internal/generate"},
	{"internal/verdict"},
	{"internal/reply", "internal/locate", "internal/scope", "internal/screen", "internal/plant", "internal/rewrite"},
	{"objectives"},
	{"internal/evidence", "internal/tree", "internal/source"},
	{"internal/text"},
	{"internal/lazyregexp"},
}

var notProduct = []string{"bench", "examples", "internal/modeltest", "internal/editortest", "internal/agenttest"}

func within(pkg string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") })
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(roots []string) bool { return within(pkg, roots...) })
}

func TestImportsRunOneWay(t *testing.T) {
	for pkg, imports := range productImports(t) {
		for _, imported := range imports {
			own, isOurs := strings.CutPrefix(imported, "goal-lsp/")
			switch {
			case layerOf(pkg) < 0:
				t.Fatalf("%s is in no layer", pkg)
			case isOurs && !within(own, pkg) && layerOf(own) <= layerOf(pkg):
				t.Errorf("%s imports %s, which is not below it", pkg, own)
			case within(imported, "go.lsp.dev") && pkg != "lsp":
				t.Errorf("%s imports %s: only lsp knows the protocol", pkg, imported)
			case within(pkg, "agent", "objectives") && within(imported, "os", "net/http", "database/sql", "syscall"):
				t.Errorf("%s imports %s, but does no I/O of its own", pkg, imported)
			}
		}
	}
}

// productImports reads the source itself, so that the test cache sees a change to it.
func productImports(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (base[0] == '.' || base == "testdata" || base == "node_modules" || within(name, notProduct...)):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			imports[path.Dir(name)] = append(imports[path.Dir(name)], imported)
		}
		return nil
	})
	if err != nil || len(imports["agent"]) == 0 {
		t.Fatalf("reading the source: %v", err)
	}
	return imports
}
