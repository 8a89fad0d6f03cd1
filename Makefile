PREFIX ?= /usr/local

.PHONY: build test lint soak bench bench-sa docs dist install setup

build:
	CGO_ENABLED=0 go build -trimpath -o bin/sa ./cmd/sa

setup:
	scripts/setup-jdks
	scripts/setup-servers
	scripts/setup-screens
	scripts/setup-arm64 25
	scripts/unpack-debian packers zstd lz4

test: setup
	go test -timeout 18m ./...

lint:
	scripts/lint ./...

soak: setup
	scripts/setup-arm64 8 11 17 21 27
	scripts/setup-report-checks
	go test -tags soak -timeout 3h -p 1 -run Soak ./...
	JVMSA_RELEASES="22 23 24 26 27 28" sh -c 'scripts/setup-jdks && go test -timeout 1h ./test/dump ./test/heap'

bench: bench-sa

bench-sa: build setup
	go test -tags bench -timeout 1h -count 1 -v ./test/bench

docs:
	go test ./test/docs -run Reference -update

dist:
	scripts/dist

install: build
	install -D -t "$(DESTDIR)$(PREFIX)/bin" bin/*

-include vm/vm.mk
