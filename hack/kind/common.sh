# shellcheck shell=bash disable=SC2034
# Folders, versions and names that the scripts beside this one share.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
repository=$(cd "$here/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/olmspec
tools=${OLMSPEC_TOOLS:-$cache/tools}
parts=$cache/kind-parts

kubernetes_version=1.34.3
# No registry has this name, so a missing image fails instead of being replaced by a stranger's.
image_prefix=olmspec.invalid

die() {
	echo "$*" >&2
	exit 1
}

need_root() {
	[ "$(uname -sm)" = "Linux x86_64" ] || die "$0 needs Linux on x86-64"
	[ "$(id -u)" = 0 ] || die "$0 needs root, to make a root file system and to run a container engine"
}

# digest prints a short hash of its input.
digest() {
	sha256sum | cut -c1-16
}
