.PHONY: build test lint compatibility docs fuzz conformance bench local-tools e2e-local e2e-kind dist

# How many clusters "make e2e-local" keeps up at once.
JOBS ?= 6

build:
	go build -o bin/olmspec ./cmd/olmspec

test:
	go test ./...

lint:
	golangci-lint run
	cd conformance && golangci-lint run

compatibility:
	hack/compatibility.sh

docs:
	go run ./cmd/olmspec steps --markdown > docs/steps.md

fuzz:
	hack/fuzz.sh

conformance:
	go -C conformance test . -timeout 0 -v -all

bench: build local-tools
	go -C conformance run ./cmd/bench $(BENCHFLAGS)

local-tools:
	hack/local-tools.sh

e2e-local: build local-tools
	bin/olmspec run --backend sim,local --jobs $(JOBS) --format junit:e2e-local.xml features $(wildcard ../shared/acceptance)

e2e-kind:
	hack/e2e-kind.sh

dist:
	hack/dist.sh
