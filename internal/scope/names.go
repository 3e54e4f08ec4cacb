package scope

import (
	"path"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

// configName matches the lower-case base name of a file that configures tests, linters or a build.
var configName = lazyregexp.New(`^(?:` + strings.Join([]string{
	// Python
	`conftest\.py|\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.(?:cfg|py)|tox\.(?:ini|toml)|noxfile\.py|\.?mypy\.ini|\.?ruff\.toml|ty\.toml|uv\.toml|hatch\.toml`,
	`\.flake8|\.?pylintrc(?:\.toml)?|\.coveragerc|\.isort\.cfg|\.bandit|pyrightconfig\.json|(?:[\w-]+[-_])?(?:requirements|constraints)(?:[-_.][\w-]+)?\.(?:txt|in)|pipfile|manifest\.in|.*\.pth`,
	// JavaScript
	`package\.json|[tj]sconfig(?:\..*)?\.json|deno\.jsonc?|bunfig\.toml|biome\.jsonc?|(?:turbo|nx|lerna|angular|jasmine|tslint)\.json|pnpm-workspace\.yaml|\.pnp\..*|\.pnpmfile\.cjs`,
	`(?:jest|vitest|vite|karma|playwright|cypress|eslint|prettier|stylelint|babel|webpack|rollup|esbuild|tsup|ava|nyc|wdio|next|nuxt|svelte|astro|build)(?:[.-][\w-]+)*\.(?:config|conf|workspace|preset)(?:\.[\w-]+)+`,
	`(?:jest|vitest|mocha|tests?)[._-]?setup(?:[.-]\w+)+|setup[._-]?(?:tests?|jest|vitest)\.\w+|global[._-]?(?:setup|teardown)\.[cm]?[jt]s|(?:gulp|grunt)file\.\w+`,
	`\.(?:eslint|oxlint|prettier|stylelint|babel|swc|mocha|nyc|c8|tap|yarn|nvm|markdownlint|shellcheck|luacheck|bazel)rc(?:\.\w+)?`,
	// Go and Rust
	`go\.(?:mod|sum|work|work\.sum|env)|\.golangci\.\w+|staticcheck\.conf|cargo\.toml|build\.rs|rust-toolchain(?:\.toml)?|\.?(?:clippy|rustfmt)\.toml|nextest\.toml`,
	// The JVM and .NET
	`pom\.xml|.*\.gradle(?:\.kts)?|gradle\.properties|(?:gradlew|mvnw)(?:\.\w+)?|.*\.versions\.toml|.*\.sbt|build\.xml|testng\.xml|junit-platform\.properties|checkstyle.*\.xml`,
	`.*\.(?:csproj|fsproj|vbproj|sln|slnx|props|targets|runsettings)|global\.json|nuget\.config`,
	// Other languages, and build tools
	`gemfile|.*\.gemspec|rakefile|\.rspec(?:-local)?|\.rubocop.*\.yml|composer\.json|(?:phpunit|phpcs|psalm)\.xml.*|phpstan\..*|mix\.exs|package\.swift|pubspec\.yaml|analysis_options\.yaml|\.busted|build\.zig`,
	`(?:gnu)?makefile(?:\.(?:am|in|inc|common|local))?|.*\.(?:mk|mak|cmake|bzl|bazel|ninja)|cmakelists\.txt|cmakepresets\.json|meson\.build|meson_options\.txt|configure(?:\.ac)?|\.?justfile|taskfile\.ya?ml|\.clang-(?:tidy|format)`,
	// Git, lock files and CI
	`\.git(?:attributes|modules)|\.\w*ignore|\.editorconfig|\.tool-versions|\.(?:python|node|ruby)-version|\.?mise\.toml|\.yamllint.*|\.pre-commit-config\.yaml|lefthook\.yml`,
	`.*\.(?:lock|lockb|lockfile)|.*[-.]lock\.(?:json|yaml)|npm-shrinkwrap\.json|pylock\.toml`,
	`\.gitlab-ci\.yml|\.travis\.yml|\.drone\.yml|\.?appveyor\.yml|\.?codecov\.yml|(?:azure|bitbucket)-pipelines\.yml|jenkinsfile`,
}, "|") + `)$`)

var (
	configFolder = lazyregexp.New(`(?:^|/)(?:__mocks__|\.cargo|\.mvn|\.yarn|\.bundle|gradle/wrapper|buildsrc|\.github/(?:workflows|actions)|` +
		`\.circleci|\.buildkite|\.husky|\.githooks|[^/]+\.(?:dist|egg)-info)/`)
	// testData adds to the names that package source knows.
	testData = lazyregexp.New(`(?i)(?:^|/)(?:(?:__)?fixtures?(?:__)?|goldens?|test[-_]?(?:data|utils?|helpers?|support|cases|fixtures))(?:/|\.\w+$)|` +
		`(?:^|/)(?:snapshots|expected)/.*\.(?:txt|json|out|html|xml|ya?ml|csv)$|\.(?:golden|ambr|expected|approved|verified)(?:\.\w+)?$|(?:^|/)conftest\.py$`)
	specFolder = lazyregexp.New(`(?:^|/)specs?/|[-_.]spec\.`)
	asserts    = lazyregexp.New(`(?m)^\s+(?:assert\b|self\.(?:assert|fail)|with (?:pytest\.raises|self\.assert))`)
)

func isConfig(file string) bool {
	lower := strings.ToLower(file)
	return configName.MatchString(path.Base(lower)) || configFolder.MatchString(lower) || path.Base(file) == "BUILD" || path.Base(file) == "WORKSPACE"
}

// IsTest reports whether a file is wholly a test, a test's helper or a test's data, by its name or its clean text.
// A source with tests inside it, such as doctests or a Rust test module, is not.
func IsTest(file, clean string) bool {
	if path.Ext(file) == ".md" {
		// A specification in prose is a document.
		file = specFolder.ReplaceAllString(file, "/")
	}
	if source.IsTestFile(file) || testData.MatchString(file) {
		return true
	}
	lang := source.LanguageOf(file, clean)
	switch {
	case clean == "", !lang.IsProgram(), lang == source.Rust, strings.Contains(clean, "import.meta.vitest"):
		return false
	case lang == source.Python && !asserts.MatchString(clean): // A source may well define test_connection.
		return false
	}
	return source.HoldsTests(file, strings.ReplaceAll(clean, ">>> ", ""))
}
