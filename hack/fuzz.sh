#!/usr/bin/env bash
# Runs every fuzz target in turn, each for FUZZTIME.
set -euo pipefail
cd "$(dirname "$0")/.."

git grep -Eo '^func Fuzz\w+' -- '*_test.go' | while IFS=: read -r file declaration; do
	(cd "$(dirname "$file")" && go test -run '^$' -fuzz "^${declaration#func }\$" -fuzztime "${FUZZTIME:-30s}")
done
