# Needs the root's `make tools` and `make build`. NVIM_UNDER_TEST names another Neovim; ONLY picks tests by a Lua pattern.
export PATH := $(abspath ../.tools/bin):$(PATH)
NVIM_UNDER_TEST ?= nvim

LUA = $(shell cd .. && git ls-files --cached --others --exclude-standard '*.lua')

.PHONY: lint test tags

lint:
	@cd .. && stylua --check $(LUA)
	@cd .. && selene $(LUA)
	export VIMRUNTIME="$$(nvim --clean -n --headless -c 'lua io.write(vim.env.VIMRUNTIME)' -c quit)" && \
	scratch="$$(mktemp -d)" && trap 'rm -rf "$$scratch"' EXIT && \
	lua-language-server --check . --checklevel Hint --configpath "$(abspath ../.luarc.json)" \
		--logpath "$$scratch" --metapath "$$scratch"

test:
	$(NVIM_UNDER_TEST) --clean -n --headless -l tests/run.lua '$(ONLY)'

# Plugin managers index only the repository's own doc/, so the tags are committed.
tags:
	cd doc && nvim --clean -n --headless -c 'helptags .' -c quit
