TOOLS := $(abspath ../.tools)
PEERS := $(TOOLS)/peers
export PATH := $(TOOLS)/bin:$(PATH)

# Aider pins its own dependencies; peers/package-lock.json pins micro-agent and its.
# micro-agent asks for the latest @clack, which would outdate that lock, so peers/package.json overrides it.
AIDER := 0.86.2
EFM := v0.0.57
GOPLS := v0.23.0
GREMLINS := v0.6.0
MUTMUT := 3.10.0

# The test runners of the replayed repositories.
PYTEST := 8.3.5
VITEST := 3.2.4
RUNNERS := $(TOOLS)/replay/runners

.PHONY: cost locate strength peers

cost: peers
	$(if $(DATA),,$(error give the tasks that docs/benchmarks.md describes, as DATA=FOLDER))
	@../scripts/require.sh git ps
	@env time --version >/dev/null || { echo "GNU time is needed; install the time package" >&2; exit 1; }
	$(MAKE) -C .. build
	cd .. && go run ./bench/cost -data '$(DATA)' -only '$(ONLY)'

locate: $(PEERS)/aider-$(AIDER).installed $(RUNNERS)/$(PYTEST)-$(VITEST).installed
	@../scripts/require.sh git
	cd .. && PATH='$(RUNNERS)/bin:$(RUNNERS)/node_modules/.bin':"$$PATH" go run ./bench/locate $(FLAGS)

$(RUNNERS)/%.installed:
	@../scripts/require.sh python3 node npm
	python3 -m venv --clear '$(RUNNERS)'
	'$(RUNNERS)/bin/pip' install --quiet --disable-pip-version-check pytest==$(PYTEST) markupsafe==3.0.2 trio==0.30.0
	npm install --prefix '$(RUNNERS)' --ignore-scripts vitest@$(VITEST) vite@6.3.5
	@touch '$@'

strength: $(PEERS)/gremlins-$(GREMLINS).installed $(PEERS)/mutmut-$(MUTMUT).installed
	@../scripts/require.sh git tar
	cd .. && PATH='$(PEERS)/bin:$(PEERS)/mutmut/bin':"$$PATH" go run ./bench/strength $(FLAGS)

$(PEERS)/gremlins-%.installed:
	GOBIN='$(PEERS)/bin' go install -ldflags '-s -w' github.com/go-gremlins/gremlins/cmd/gremlins@$(GREMLINS)
	@touch '$@'

# The projects' tests run in this environment too.
$(PEERS)/mutmut-%.installed:
	@../scripts/require.sh python3
	python3 -m venv --clear '$(PEERS)/mutmut'
	'$(PEERS)/mutmut/bin/pip' install --quiet --disable-pip-version-check mutmut==$(MUTMUT) pytest==$(PYTEST) freezegun==1.5.1
	@touch '$@'

peers: $(PEERS)/aider-$(AIDER).installed $(PEERS)/micro-agent.installed $(PEERS)/go-$(EFM)-$(GOPLS).installed

$(PEERS)/aider-%.installed:
	@../scripts/require.sh python3
	python3 -m venv --clear '$(PEERS)/aider'
	'$(PEERS)/aider/bin/pip' install --quiet --disable-pip-version-check aider-chat==$(AIDER)
	@touch '$@'

$(PEERS)/micro-agent.installed: peers/package.json peers/package-lock.json
	@../scripts/require.sh node npm
	@mkdir -p '$(PEERS)/micro-agent'
	cp $^ peers/.npmrc '$(PEERS)/micro-agent'
	cd '$(PEERS)/micro-agent' && npm ci --ignore-scripts
	@touch '$@'

$(PEERS)/go-%.installed:
	GOBIN='$(PEERS)/bin' go install -ldflags '-s -w' github.com/mattn/efm-langserver@$(EFM)
	GOBIN='$(PEERS)/bin' go install -ldflags '-s -w' golang.org/x/tools/gopls@$(GOPLS)
	@touch '$@'
