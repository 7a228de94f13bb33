PREFIX ?= /usr/local
LINT_VERSION := v2.15.0
LINT := $(or $(shell command -v golangci-lint),.tools/golangci-lint)
PYTHON ?= python3
VENV := .tools/python
NODE_MODULES := web/node_modules/.package-lock.json
LISTEN ?= 127.0.0.1:8080
DEMO ?= .work/demo
# All by default. To test fewer, name the families and the files in .ci/servers that they need.
SERVERS =
CONNECTORS = $(sort $(dir $(wildcard ./catalog/*/real_test.go)))

export CGO_ENABLED := 0
export RUNNEL_SERVERS ?= $(CURDIR)/.tools/servers

.PHONY: build canvas canvas-types install run test lint integration compat bench clean

build: $(if $(shell command -v npm),canvas)
	@test -f web/dist/canvas/index.html || echo "Node.js is not installed, so this build has no canvas." >&2
	go build -trimpath -o bin/runnel ./cmd/runnel

canvas: $(NODE_MODULES)
	cd web && npm run --silent build -- --logLevel warn

canvas-types:
	go run -trimpath ./cmd/runnel openapi --typescript > web/src/api/schema.d.ts

$(NODE_MODULES): web/package-lock.json
	cd web && npm ci --ignore-scripts --no-audit --no-fund

install: build
	install -d $(PREFIX)/bin
	install -m 755 bin/runnel $(PREFIX)/bin/runnel

# A password is shown only when it is made, so each run makes one. Edits to the flow stay.
run: build
	@test ! -d $(DEMO) || bin/runnel reset-password --data $(DEMO)
	bin/runnel serve --data $(DEMO) --listen $(LISTEN) --flow examples/canvas/orders.yaml

test: $(NODE_MODULES)
	go test ./...
	cd web && npm test

# The linter's cache names files by absolute path, so one that two checkouts
# share reports findings from the other.
lint: $(LINT) $(VENV)/installed $(NODE_MODULES) canvas-types
	GOLANGCI_LINT_CACHE=$(CURDIR)/.work/lint $(LINT) run ./...
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	cd web && npm run lint

.tools/golangci-lint:
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(VENV)/installed: .ci/requirements.txt
	$(PYTHON) -m venv --clear $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

integration: canvas build $(VENV)/installed
	.ci/install-browser
	.ci/install-servers $(SERVERS)
	cd web && npm run e2e
	RUNNEL_BINARY=$(CURDIR)/bin/runnel RUNNEL_PYTHON=$(CURDIR)/$(VENV)/bin/python \
		go test -tags integration -count 1 -timeout 25m -v ./internal/integration
	$(if $(CONNECTORS),go test -tags integration -count 1 -timeout 25m -run '^TestReal' $(CONNECTORS))

compat:
	.ci/install-servers
	go run ./internal/compat/cmd/withnifi go test -tags compat -count 1 -timeout 60m ./...

bench: build
	go run ./internal/bench -runnel bin/runnel $(if $(ONLY),-only $(ONLY))

clean:
	rm -rf bin .work web/dist/canvas web/test-results
