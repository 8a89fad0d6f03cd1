.PHONY: build-vm setup-vm setup-vm-soak bench-vm

build: build-vm
setup: setup-vm
bench: bench-vm
soak: setup-vm-soak

build-vm:
	go build -trimpath -o bin/jvm ./cmd/jvm

setup-vm:
	scripts/setup-vm

bench-vm: setup
	go test -tags bench -timeout 2h -count 1 -v -run BesideHotSpot ./vm

setup-vm-soak:
	scripts/setup-vm-soak
