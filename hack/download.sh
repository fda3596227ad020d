#!/usr/bin/env bash
# Puts a released olmspec for this machine into a folder, having checked its checksum. The GitHub action uses it.
#
#   hack/download.sh RELEASES_URL VERSION FOLDER
#
# It exits with 3 if VERSION is not a release, or has no program for this machine.
set -euo pipefail
releases=$1 version=$2 folder=$3

[[ $version =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || exit 3
os=$(uname -s | tr '[:upper:]' '[:lower:]' | sed -E 's/^(mingw|msys).*/windows/')
arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
name=olmspec_${version}_${os}_${arch}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# get FILE prints the HTTP status.
get() {
	curl --silent --show-error --location --retry 3 --output "$work/$1" --write-out '%{http_code}' "$releases/download/$version/$1"
}

fail() {
	echo "downloading olmspec $version from $releases: $1" >&2
	exit 1
}

status=$(get checksums.txt)
[ "$status" != 404 ] || exit 3
[ "$status" = 200 ] || fail "checksums.txt has the status $status"
read -r sum archive < <(grep -F -e " $name.tar.gz" -e " $name.zip" "$work/checksums.txt") || exit 3
status=$(get "$archive")
[ "$status" = 200 ] || fail "$archive has the status $status"
[ "$(openssl dgst -sha256 -r "$work/$archive" | cut -d' ' -f1)" = "$sum" ] || fail "$archive does not match its checksum"

case $archive in
*.zip) unzip -q "$work/$archive" -d "$work" ;;
*) tar -C "$work" -xzf "$work/$archive" ;;
esac
mkdir -p "$folder"
mv "$work/$name"/olmspec* "$folder/"
