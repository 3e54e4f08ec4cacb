package source

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var goFiles = flag.String("go", "../*/*.go", "a pattern of Go files to compare with the parser")

func TestEnclosingAgreesWithTheGoParserHoweverTheFileIsIndented(t *testing.T) {
	files, err := filepath.Glob(*goFiles)
	if err != nil || len(files) == 0 {
		t.Fatalf("no files match %s: %v", *goFiles, err)
	}
	indent := regexp.MustCompile(`(?m)^\t+`)
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		places := token.NewFileSet()
		parsed, err := parser.ParseFile(places, file, content, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		enclosing := Enclosing(file, indent.ReplaceAllString(string(content), ""))
		for _, declaration := range parsed.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok {
				for _, at := range []token.Pos{f.Pos(), f.End()} {
					if got := enclosing(places.Position(at).Line); !strings.HasSuffix("."+got, "."+f.Name.Name) {
						t.Errorf("%s is in %q, want %s", places.Position(at), got, f.Name.Name)
					}
				}
			}
		}
	}
}
