.PHONY: build-vm setup-vm bench-vm

build: build-vm
setup: setup-vm
bench: bench-vm

build-vm:
	go build -trimpath -o bin/jvm ./cmd/jvm

setup-vm:
	scripts/setup-vm

bench-vm: setup
	go test -tags bench -timeout 2h -count 1 -v -run BesideHotSpot ./vm
