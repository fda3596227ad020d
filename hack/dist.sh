#!/usr/bin/env bash
# Builds what a release needs into the folder DIST: an archive for each platform in PLATFORMS, a container image for
# those that are Linux, and their checksums. docs/releasing.md has the other variables.
set -euo pipefail
cd "$(dirname "$0")/.."

version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo dev)}
mkdir -p "${DIST:-dist}"
dist=$(cd "${DIST:-dist}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -f "$dist"/olmspec_* "$dist/checksums.txt"

# add_layer ARCH PROGRAM
layers=()
add_layer() {
	local root=$work/root-$1
	mkdir -p "$root"/{usr/local/bin,tmp,work}
	cp "$2" "$root/usr/local/bin/"
	if [ -z "${BASE:-}" ]; then
		mkdir -p "$root/etc/ssl/certs"
		cp "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" "$root/etc/ssl/certs/ca-certificates.crt"
	fi
	chmod -R a+rX "$root"
	chmod 1777 "$root"/{tmp,work}
	tar -C "$root" --owner=0 --group=0 -cf "$root.tar" .
	layers+=("$1=$root.tar")
}

for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}; do
	os=${platform%/*} arch=${platform#*/}
	name=olmspec_${version}_${os}_${arch}
	mkdir "$work/$name"
	GOOS=$os GOARCH=$arch CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o "$work/$name/" ./cmd/olmspec
	cp -R LICENSE README.md docs "$work/$name/"
	if [ "$os" = windows ]; then
		(cd "$work" && zip -qr "$dist/$name.zip" "$name")
	else
		tar -C "$work" -czf "$dist/$name.tar.gz" "$name"
	fi
	[ "$os" != linux ] || add_layer "$arch" "$work/$name/olmspec"
done

if [ ${#layers[@]} -gt 0 ]; then
	go run ./hack/image -base "${BASE:-}" -version "$version" -out "$work/image" "${layers[@]}"
	tar -C "$work/image" -cf "$dist/olmspec_${version}_image.tar" oci-layout index.json blobs
fi
(cd "$dist" && shasum -a 256 olmspec_* >checksums.txt)
cat "$dist/checksums.txt"
