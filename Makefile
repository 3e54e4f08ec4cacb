# conda-forge packages that lint and the tests need, and the programs used from them.
PACKAGES := golangci-lint=2.12.2 shellcheck nvim
PROGRAMS := golangci-lint shellcheck nvim
ifeq ($(shell uname -s),Linux)
PACKAGES += bubblewrap
PROGRAMS += bwrap
endif

# .tools/bin links to PROGRAMS alone: a node or python that a package pulls in must not shadow the machine's.
TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS)/bin:$(PATH)

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

.PHONY: build tools lint test demo clean

build:
	@scripts/require.sh go $(firstword $(CC))
	CGO_ENABLED=1 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o bin/goal-lsp ./cmd/goal-lsp

tools:
	@scripts/require.sh go $(firstword $(CC)) git python3 node npm cargo
	@scripts/install-env.sh .tools/env $(PACKAGES)
	@mkdir -p .tools/bin
	@ln -sf $(PROGRAMS:%=../env/bin/%) .tools/bin/
	@scripts/require.sh $(PROGRAMS:%=.tools/bin/%)

lint: tools
	.tools/bin/golangci-lint run ./...
	.tools/bin/shellcheck --external-sources .ci/run scripts/*.sh
	CGO_ENABLED=0 GOOS=windows go vet ./...
	CGO_ENABLED=0 GOOS=darwin go vet ./...

test: lint
	go test -race ./...

demo: build
	@scripts/demo.sh

clean:
	rm -rf bin dist .tools
