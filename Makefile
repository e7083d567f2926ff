# The window needs cgo and OpenGL. The "ci" tag swaps in a software driver that needs neither.
LINTER_VERSION := v2.16.0
LINTER := bin/golangci-lint-$(LINTER_VERSION)
NFPM_VERSION := v2.49.1
NFPM := bin/nfpm-$(NFPM_VERSION)
# Only the tests of Python tools and the checks of their host need Python.
TEST_PYTHON := bin/venv-test/.ready
LINT_PYTHON := bin/venv-lint/.ready
$(TEST_PYTHON): PACKAGES := httpx==0.29.0 pandas==3.1.2
$(LINT_PYTHON): PACKAGES := ruff==0.17.9 mypy==2.5.0

.DEFAULT_GOAL := run
.PHONY: run build test lint bench screenshot licences package-linux package-windows package-macos

run: build
	bin/wick $(ARGS)

build:
	@sh packaging/needs.sh build
	@test -d bin || echo "The first build takes a few minutes."
	go build -o bin/wick .

test: $(TEST_PYTHON)
	@sh packaging/needs.sh build test
	go test -race -tags ci ./...
	cd examples && go test -race ./...

lint: $(LINTER) $(LINT_PYTHON)
	go vet -tags ci ./...
	CGO_ENABLED=0 GOOS=windows go vet -tags ci ./...
	@# Fyne needs cgo on macOS whatever the tags, so there only the packages without it can be checked.
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet $$(go list -tags ci ./... | grep -Ev '^wick(/views.*|/e2e.*)?$$')
	@go run ./packaging/licences | cmp -s - assets/licences.txt || { echo "assets/licences.txt is out of date: run make licences"; exit 1; }
	$(LINTER) run ./...
	cd examples && go vet ./... && ../$(LINTER) run ./...
	bin/venv-lint/bin/ruff check .
	bin/venv-lint/bin/ruff format --check .
	bin/venv-lint/bin/mypy --strict --cache-dir bin/mypy-cache tools/outside/*.py

bin/venv-%/.ready:
	@sh packaging/needs.sh python
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --no-compile $(PACKAGES)
	@touch $@

$(LINTER):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)
	mv bin/golangci-lint $@

# One package at a time, so that they do not disturb each other.
bench: $(TEST_PYTHON)
	@sh packaging/needs.sh build test
	go test -p 1 -tags ci -run '^$$' -bench . -timeout 60m ./...

screenshot:
	@sh packaging/needs.sh build test
	go test ./e2e -count 1 -run TestTheMainJob -screenshot "$(CURDIR)/docs/window.png"

# The licences that About shows. Run it after adding or removing a library.
licences:
	@mkdir -p bin
	go run ./packaging/licences >bin/licences.txt
	mv bin/licences.txt assets/licences.txt

# Each writes to dist/, with the version in FyneApp.toml.
package-linux:
	@sh packaging/needs.sh build package
	@$(MAKE) -s $(NFPM)
	sh packaging/linux/package.sh "$(CURDIR)/$(NFPM)"

package-windows:
	@sh packaging/needs.sh package windows
	sh packaging/windows/package.sh

package-macos:
	sh packaging/macos/package.sh

$(NFPM):
	GOBIN="$(CURDIR)/bin" go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)
	mv bin/nfpm $@
