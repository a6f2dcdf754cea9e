PREFIX  ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

# The tag drops a Markdown library that every hook would initialise.
BUILD = CGO_ENABLED=0 go build -trimpath -tags urfave_cli_no_docs \
	-ldflags '-s -w -X github.com/git-flowt/git-flowt/cmd/internal/command.version=$(VERSION)'

.PHONY: build demo test lint bench install

build:
	$(BUILD) -o bin/git-flowt ./cmd/git-flowt

demo: build
	@PATH="$(CURDIR)/bin:$$PATH" sh docs/demo.sh

test:
	go test ./...

lint:
	go vet ./...
	golangci-lint run

bench: build
	go run ./cmd/internal/bench -binary bin/git-flowt $(BENCH)

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 bin/git-flowt '$(DESTDIR)$(PREFIX)/bin/git-flowt'
