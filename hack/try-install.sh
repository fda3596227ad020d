#!/usr/bin/env bash
# Uses olmspec as a newcomer would, away from this checkout: from an archive, from "go install", and as a library.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# first_day OLMSPEC runs in an empty folder, where no proxy can be reached.
first_day() (
	cd "$(mktemp -d "$scratch/project.XXXX")"
	export HTTP_PROXY=http://127.0.0.1:1 HTTPS_PROXY=http://127.0.0.1:1
	"$1" init
	"$1" lint
	"$1" run --format html:report.html
	grep -q 'Upgrades of my operator' report.html
)

DIST=$scratch/dist PLATFORMS=$(go env GOOS)/$(go env GOARCH) hack/dist.sh
(cd "$scratch/dist" && shasum -a 256 -c checksums.txt && tar -xzf olmspec_*.tar.gz)
first_day "$scratch"/dist/olmspec_*/olmspec

GOBIN=$scratch/bin go install ./cmd/olmspec
first_day "$scratch/bin/olmspec"

mkdir "$scratch/module"
cd "$scratch/module"
cp -R "$repository/runner/example_test.go" "$repository/runner/testdata" .
go mod init example.com/qa
go mod edit -require github.com/olmspec/olmspec@v0.0.0 -replace "github.com/olmspec/olmspec=$repository"
go test -mod=mod -vet=off .
