.PHONY: build test lint compatibility docs fuzz conformance conformance-apiserver bench local-tools e2e-local e2e-hops e2e-kind dist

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
	go -C conformance test . ./ocmirror -timeout 0 -v -all
	go test ./internal/mirror -timeout 0 -v -run Generated -fleets 200

conformance-apiserver: local-tools bin/_community
	go -C conformance test ./apiserver -timeout 0 -v -all -repository $(CURDIR)/bin/_community $(JUDGEFLAGS)

# Go passes over a folder whose name starts with an underscore.
bin/_community:
	rm -rf $@.part && mkdir -p $@.part
	tar --use-compress-program 'zstd --long=27' -xf ../shared/catalogs/community-repository.tar.zst -C $@.part
	mv $@.part $@

# An earlier commit's program, as a peer.
bin/olmspec-%:
	rm -rf bin/_$* && mkdir -p bin/_$*
	git archive $* | tar -xf - -C bin/_$*
	go -C bin/_$* build -o ../olmspec-$* ./cmd/olmspec
	rm -rf bin/_$*

bench: build local-tools bin/_community bin/olmspec-b0033b5
	go -C conformance run ./cmd/bench $(BENCHFLAGS)

local-tools:
	hack/local-tools.sh

e2e-local: build local-tools
	bin/olmspec run --backend sim,local --jobs $(JOBS) --format junit:e2e-local.xml features $(wildcard ../shared/acceptance)

e2e-hops: build local-tools bin/_community
	go -C conformance run ./cmd/hops -jobs $(JOBS) $(HOPSFLAGS)

e2e-kind:
	hack/e2e-kind.sh

dist:
	hack/dist.sh
