package workspace

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/text"
)

// Each command goes on after a failure and names what ran, so that two results can be compared whole.
const (
	goTest     = `go test "$GOAL_DIR"`
	cargoTest  = "cargo test --no-fail-fast"
	mavenTest  = " -B -fae test"
	gradleTest = " test --continue"
)

// TestCommand suggests a command that runs the file's tests from the root, or "" if the project shows none
// or its program is not installed. A source file and its test get the same one, and the path "." gets the whole project's.
// It reads a few files and starts no process.
func (f File) TestCommand() string {
	switch ext := path.Ext(f.Path); {
	case f.Path == ".":
		return f.rootCommand()
	case ext == ".go":
		return project{f.Root, "."}.suggest(f.goCommand())
	case ext == ".py":
		p, _ := f.nearest(pythonMarkers...)
		return p.suggest(p.pythonCommand(p.local(f.testPath())))
	case slices.Contains(javaScriptExts, ext):
		return f.nodeCommand()
	case ext == ".rs":
		if p, ok := f.nearest("Cargo.toml"); ok {
			return p.suggest(cargoTest)
		}
	case ext == ".rb":
		p, _ := f.nearest("Gemfile")
		return p.suggest(p.rubyCommand(p.local(f.testPath())))
	case ext == ".java" || ext == ".kt":
		return f.javaCommand()
	}
	return ""
}

// rootCommand runs all of the tests of the project at the root.
func (f File) rootCommand() string {
	switch p := (project{f.Root, "."}); {
	case p.has("go.mod"):
		return p.suggest("go test ./...")
	case p.has("Cargo.toml"):
		return p.suggest(cargoTest)
	case p.hasTestScript():
		return p.suggest(p.packageManagerTest())
	default:
		return cmp.Or(p.suggest(p.pythonCommand("")), f.javaCommand())
	}
}

// testPath is the file itself if it is a test, else its test, else "".
func (f File) testPath() string {
	if f.IsTest() {
		return f.Path
	}
	paired, _ := f.Paired()
	return paired.Path
}

func (f File) goCommand() string {
	module, inModule := f.nearest("go.mod")
	switch {
	case !f.IsTest() && module.entry(path.Dir(module.local(f.Path)), "*_test.go") == "":
		return "" // go test would pass, and prove nothing.
	case !inModule:
		return `go test "$GOAL_DIR"/*.go`
	case module.dir != ".":
		return `go test -C "$GOAL_DIR" .`
	}
	return goTest
}

func (f File) nodeCommand() string {
	p, _ := f.nearest("package.json")
	if p.hasTestScript() {
		locked, _ := f.nearest("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb")
		return p.suggest(locked.packageManagerTest())
	}
	test := p.local(f.testPath())
	switch content := p.read(test); {
	case strings.Contains(content, "node:test"):
		return p.suggest("node --test " + quote(test))
	case strings.Contains(content, "assert") && !strings.Contains(content, "describe("):
		return p.suggest("node " + quote(test))
	}
	return ""
}

func (p project) hasTestScript() bool {
	var manifest struct{ Scripts struct{ Test string } }
	err := json.Unmarshal([]byte(text.Clean(p.read("package.json"))), &manifest)
	return err == nil && manifest.Scripts.Test != "" && !strings.Contains(manifest.Scripts.Test, "no test specified")
}

func (p project) packageManagerTest() string {
	switch {
	case p.has("pnpm-lock.yaml"):
		return "pnpm test"
	case p.has("yarn.lock"):
		return "yarn test"
	case p.has("bun.lock", "bun.lockb"):
		return "bun run test"
	}
	return "npm test"
}

func (p project) rubyCommand(test string) string {
	if test == "" {
		return ""
	}
	command := "ruby -Ilib -Itest " + quote(test)
	if strings.HasSuffix(test, "_spec.rb") {
		command = "rspec "
		if strings.Contains(p.read(".rspec"), "fail-fast") {
			command += "--no-fail-fast "
		}
		command += quote(test)
	}
	if p.has("Gemfile") {
		return "bundle exec " + command
	}
	return command
}

func (f File) javaCommand() string {
	if p, ok := f.nearest("gradlew", "mvnw"); ok && p.has("gradlew") {
		return p.suggest("./gradlew" + gradleTest)
	} else if ok {
		return p.suggest("./mvnw" + mavenTest)
	}
	if p, ok := f.nearest("pom.xml"); ok {
		return p.suggest("mvn" + mavenTest)
	}
	if p, ok := f.nearest("build.gradle", "build.gradle.kts"); ok {
		return p.suggest("gradle" + gradleTest)
	}
	return ""
}
