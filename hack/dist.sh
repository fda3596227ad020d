#!/usr/bin/env bash
# Builds an archive for each platform in PLATFORMS into the folder DIST, with their checksums.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(git describe --tags --always --dirty 2>/dev/null || echo dev)
dist=${DIST:-dist}
mkdir -p "$dist"
rm -rf "$dist"/olmspec_*
for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}; do
	os=${platform%/*} arch=${platform#*/}
	name=olmspec_${version}_${os}_${arch}
	mkdir "$dist/$name"
	GOOS=$os GOARCH=$arch CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o "$dist/$name/" ./cmd/olmspec
	cp -R LICENSE README.md docs "$dist/$name/"
	if [ "$os" = windows ]; then
		(cd "$dist" && zip -qr "$name.zip" "$name")
	else
		tar -C "$dist" -czf "$dist/$name.tar.gz" "$name"
	fi
	rm -r "$dist/$name"
done
(cd "$dist" && shasum -a 256 olmspec_* > checksums.txt)
cat "$dist/checksums.txt"
