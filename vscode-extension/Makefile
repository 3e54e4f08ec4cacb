# The VSIX holds the server, so it is for one platform. Node and vsce name platforms alike.
TARGET ?= $(shell node -p 'process.platform + "-" + process.arch')
VSIX = ../dist/goal-lsp-$(TARGET).vsix
# SERVER is a goal-lsp built for TARGET. Windows runs only a file whose name ends in .exe.
SERVER = ../bin/goal-lsp
SERVER_NAME = goal-lsp$(if $(filter win32-%,$(TARGET)),.exe)
PACKAGES := node_modules/.package-lock.json

.PHONY: lint format package test clean

lint: $(PACKAGES)
	node_modules/.bin/biome ci --error-on-warnings .
	node_modules/.bin/tsc --project .

format: $(PACKAGES)
	node_modules/.bin/biome check --write .

package: $(PACKAGES) $(SERVER)
	@rm -rf dist && mkdir -p dist ../dist
	node_modules/.bin/esbuild src/extension.ts --bundle --minify --keep-names --platform=node --target=node20 \
		--external:vscode --log-level=warning --outfile=dist/extension.js
	cp $(SERVER) dist/$(SERVER_NAME)
	cp ../objectives/objective.schema.json dist/
	cp ../LICENSE .
	node_modules/.bin/vsce package --no-dependencies --allow-missing-repository --target $(TARGET) --out $(VSIX)

# ONLY picks steps of the editor's test by a regular expression, and leaves out the other tests.
test: package
	@../scripts/install-chromium.sh
ifndef ONLY
	node --test --test-reporter=spec test/errands.test.mjs test/modelList.test.mjs test/package.test.mjs
endif
	GOAL_VSIX=$(VSIX) node --test-reporter=spec test/editor.test.mjs

clean:
	rm -rf dist node_modules LICENSE

../bin/goal-lsp:
	$(MAKE) -C .. build

# No package needs its install script, and one of vsce's would download a binary for publishing.
$(PACKAGES): package-lock.json
	npm ci --ignore-scripts
	@touch $@
