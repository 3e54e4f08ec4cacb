# conda-forge packages that lint and the tests need, and the programs used from them.
PACKAGES := golangci-lint=2.12.2 shellcheck selene=0.29 stylua=2.5 lua-language-server=3.17 nvim helix tmux
PROGRAMS := golangci-lint shellcheck selene stylua lua-language-server nvim hx tmux
ifeq ($(shell uname -s),Linux)
PACKAGES += bubblewrap
PROGRAMS += bwrap
endif
# Build tools that the tests run in a mirror.
BUILDERS := tox uv meson ninja

# .tools/bin links to PROGRAMS alone: a node or python that a package pulls in must not shadow the machine's.
TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS)/bin:$(PATH)

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(HOME)/.local
ARCHIVE = goal-lsp-$(shell go env GOOS)-$(shell go env GOARCH).tar.gz

.PHONY: build install dist tools lint test test-go test-editors demo bench bench-locate bench-strength bench-quality clean

build:
	@scripts/require.sh go $(firstword $(CC))
	CGO_ENABLED=1 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o bin/goal-lsp ./cmd/goal-lsp

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install bin/goal-lsp "$(DESTDIR)$(PREFIX)/bin/goal-lsp"

dist: build
	@scripts/require.sh node npm
	$(MAKE) -C vscode-extension package
	tar -czf dist/$(ARCHIVE) LICENSE -C bin goal-lsp

tools:
	@scripts/require.sh go $(firstword $(CC)) git python3 node npm cargo
	@scripts/install-env.sh .tools/env $(PACKAGES)
	@scripts/install-env.sh .tools/code-server code-server=4.114
	@scripts/install-env.sh .tools/pytest pytest
	@scripts/install-env.sh .tools/builders $(BUILDERS) flit-core
	@scripts/install-agents.sh .tools/agents
	@mkdir -p .tools/bin
	@ln -sf $(BUILDERS:%=../builders/bin/%) .tools/bin/
	@ln -sf $(PROGRAMS:%=../env/bin/%) .tools/bin/
	@ln -sf ../pytest/bin/pytest .tools/bin/
	@scripts/require.sh $(PROGRAMS:%=.tools/bin/%) $(BUILDERS:%=.tools/bin/%) .tools/bin/pytest

# The examples are left out of the check: their objectives fail on purpose.
lint: tools build
	.tools/bin/golangci-lint run ./...
	CGO_ENABLED=0 GOOS=windows go vet ./...
	CGO_ENABLED=0 GOOS=darwin go vet ./...
	.tools/bin/shellcheck --external-sources .ci/run scripts/*.sh
	$(MAKE) -C nvim-plugin lint
	$(MAKE) -C vscode-extension lint
	GOAL_DB=:memory: bin/goal-lsp check .ci $(filter-out examples bin dist,$(wildcard *))

test: lint test-go test-editors

# Some tests run make, and must not inherit this one's flags.
test-go: tools
	MAKEFLAGS= MAKELEVEL= go test -race -timeout 30m ./...

test-editors: tools build
	$(MAKE) -C vscode-extension test
	$(MAKE) -C nvim-plugin test

demo: build
	@scripts/demo.sh

# DATA is the folder of tasks that docs/benchmarks.md describes.
bench: tools build
	$(MAKE) -C bench cost DATA="$(abspath $(DATA))"

bench-locate: tools build
	$(MAKE) -C bench locate

bench-strength: tools build
	$(MAKE) -C bench strength

bench-quality: tools
	go run ./bench/quality -data "$(DATA)" -results .tools/quality.jsonl $(FLAGS)

clean:
	$(MAKE) -C vscode-extension clean
	rm -rf bin dist .tools
