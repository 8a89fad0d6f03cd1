PREFIX ?= /usr/local

.PHONY: build test lint soak bench dist install setup

build:
	CGO_ENABLED=0 go build -trimpath -o bin/sa ./cmd/sa

setup:
	scripts/setup-jdks
	scripts/setup-screens

test: setup
	go test -timeout 18m ./...

lint:
	scripts/lint ./...

soak: setup
	go test -tags soak -timeout 3h -run Soak ./...

dist:
	scripts/dist

install: build
	install -D -t "$(DESTDIR)$(PREFIX)/bin" bin/*

-include vm/vm.mk
