PREFIX ?= /usr/local
LINT_VERSION := v2.15.0
LINT := $(or $(shell command -v golangci-lint),.tools/golangci-lint)
PYTHON ?= python3
VENV := .tools/python

export CGO_ENABLED := 0

.PHONY: build install run test lint integration compat bench clean

build:
	go build -trimpath -o bin/runnel ./cmd/runnel

install: build
	install -d $(PREFIX)/bin
	install -m 755 bin/runnel $(PREFIX)/bin/runnel

run: build
	rm -rf .work/example
	bin/runnel run examples/quickstart/flow.yaml --until-idle --data .work/example/data --param out=.work/example/out

test:
	go test ./...

# The linter's cache names files by absolute path, so one that two checkouts
# share reports findings from the other.
lint: $(LINT) $(VENV)/installed
	GOLANGCI_LINT_CACHE=$(CURDIR)/.work/lint $(LINT) run ./...
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

.tools/golangci-lint:
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(VENV)/installed: .ci/requirements.txt
	$(PYTHON) -m venv --clear $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

integration: build $(VENV)/installed
	RUNNEL_BINARY=$(CURDIR)/bin/runnel RUNNEL_PYTHON=$(CURDIR)/$(VENV)/bin/python \
		go test -tags integration -count 1 -timeout 25m -v ./internal/integration

compat:
	go run ./internal/compat/cmd/withnifi go test -tags compat -count 1 -timeout 60m ./...

bench: build
	go run ./internal/bench -runnel bin/runnel $(if $(ONLY),-only $(ONLY))

clean:
	rm -rf bin .work
