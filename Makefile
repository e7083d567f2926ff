# The window needs cgo and OpenGL. The "ci" tag swaps in a software driver that needs neither.
LINTER_VERSION := v2.15.0
LINTER := bin/golangci-lint-$(LINTER_VERSION)

.PHONY: run build test lint bench screenshot

run: build
	bin/wick $(ARGS)

build:
	@sh packaging/needs.sh build
	@test -d bin || echo "The first build takes a few minutes."
	go build -o bin/wick .

test:
	@sh packaging/needs.sh build test
	go test -race -tags ci ./...
	cd examples && go test -race ./...

lint: $(LINTER)
	go vet -tags ci ./...
	$(LINTER) run ./...
	cd examples && go vet ./... && ../$(LINTER) run ./...

$(LINTER):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)
	mv bin/golangci-lint $@

# One package at a time, so that they do not disturb each other.
bench:
	@sh packaging/needs.sh build test
	go test -p 1 -tags ci -run '^$$' -bench . -timeout 60m ./...

screenshot:
	@sh packaging/needs.sh build test
	go test ./e2e -count 1 -run TestTheMainJob -screenshot "$(CURDIR)/docs/window.png"
