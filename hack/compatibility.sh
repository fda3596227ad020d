#!/usr/bin/env bash
# Fails if a Go program or a feature file that worked with the last release no longer does. It needs the git history.
set -euo pipefail
cd "$(dirname "$0")/.."

release=b0033b5
module=$(go list -m)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

[ "$(git rev-parse --is-shallow-repository)" = false ] || git fetch --quiet --unshallow
mkdir "$scratch/release"
git archive "$release" | tar -x -C "$scratch/release"

go -C hack/tools/apidiff build -o "$scratch/apidiff" golang.org/x/exp/cmd/apidiff
(cd "$scratch/release" && "$scratch/apidiff" -m -w "$scratch/release.api" "$module")
"$scratch/apidiff" -m -incompatible -allow-internal "$scratch/release.api" "$module" >"$scratch/changes"

# apidiff exits 0 whatever it finds. Of the internal packages, only the types that have a public alias count.
aliased=$(sed -nE 's|.* = ([a-z]+)\.([A-Za-z]+)$|/internal/\1\\.(\\(\\*)?\2\\b|p' cluster/aliases.go | paste -sd'|')
if awk -F': ' '$1 !~ /\/internal\//' "$scratch/changes" | cat - <(grep -E "^- \.($aliased)" "$scratch/changes") | grep .; then
	echo "These changes break programs written against $release." >&2
	exit 1
fi
echo "The exported API keeps all of $release."

go build -o "$scratch/olmspec" ./cmd/olmspec
cd "$scratch/release"
"$scratch/olmspec" run --prove features | tail -n 40
