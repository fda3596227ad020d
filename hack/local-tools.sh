#!/usr/bin/env bash
# Puts the programs and manifests that real back ends need in the user's cache folder, where olmspec finds them.
#
#   hack/local-tools.sh [PART...]
#
#   control-plane  etcd, kube-apiserver and kube-controller-manager, from conda-forge (needs micromamba)
#   olmv0          olm, catalog and opm, with OLM's CRDs and manifest
#   olmv1          operator-controller and catalogd, with their CRDs and manifest
#   images         cpb, grpc_health_probe and a newer etcd, which only container images need
#
# The default is what `--backend local` needs: the first three. Each part is a folder under
# $OLMSPEC_TOOLS (default: olmspec/tools in the cache folder), and is made again only when its inputs change.
set -euo pipefail

hack=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tools=${OLMSPEC_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/olmspec/tools}
conda_packages=(kubernetes-server=1.34.3 etcd=3.4.16)
olm=github.com/operator-framework/operator-lifecycle-manager
controller=github.com/operator-framework/operator-controller
# Raise this when a part's folder changes its layout.
layout=1

# build MODULE FILE PACKAGE
build() {
	CGO_ENABLED=0 go -C "$hack/tools/$1" build -buildvcs=false -tags containers_image_openpgp -o "$2" "$3"
}

# module_field MODULE DEPENDENCY FIELD
module_field() {
	go -C "$hack/tools/$1" list -m -f "{{.$3}}" "$2"
}

make_control_plane() {
	command -v micromamba >/dev/null || {
		echo "micromamba is needed to fetch etcd and Kubernetes: https://mamba.readthedocs.io" >&2
		exit 1
	}
	micromamba create --quiet --yes --no-deps --prefix "$1/conda" --override-channels --channel conda-forge "${conda_packages[@]}"
	cp "$1"/conda/bin/{etcd,kube-apiserver,kube-controller-manager} "$1"
	rm -rf "$1/conda"
}

make_olmv0() {
	build olmv0 "$1/catalog" "$olm/cmd/catalog"
	build olmv0 "$1/olm" "$olm/cmd/olm"
	build olmv0 "$1/opm" github.com/operator-framework/operator-registry/cmd/opm
	local source
	source=$(module_field olmv0 "$olm" Dir)
	install -D -m 644 -t "$1/crds" "$source"/deploy/chart/crds/*.yaml
	install -m 644 "$source/deploy/upstream/quickstart/olm.yaml" "$1/manifest.yaml"
	module_field olmv0 "$olm" Version >"$1/version"
}

make_olmv1() {
	build olmv1 "$1/catalogd" "$controller/cmd/catalogd"
	build olmv1 "$1/operator-controller" "$controller/cmd/operator-controller"
	local source
	source=$(module_field olmv1 "$controller" Dir)
	install -D -m 644 -t "$1/crds" "$source"/config/base/*/crd/standard/olm.*.yaml
	install -m 644 "$source/manifests/standard.yaml" "$1/manifest.yaml"
	module_field olmv1 "$controller" Version >"$1/version"
}

make_images() {
	build olmv0 "$1/cpb" "$olm/util/cpb"
	build olmv0 "$1/etcd" go.etcd.io/etcd/server/v3
	build healthprobe "$1/grpc_health_probe" github.com/grpc-ecosystem/grpc-health-probe
}

inputs() {
	case $1 in
	control-plane) echo "${conda_packages[@]}" ;;
	olmv0 | olmv1) cat "$hack/tools/$1/go.mod" ;;
	images) cat "$hack"/tools/{olmv0,healthprobe}/go.mod ;;
	*)
		echo "unknown part \"$1\": choose from control-plane, olmv0, olmv1, images" >&2
		return 2
		;;
	esac
}

[ $# -gt 0 ] || set -- control-plane olmv0 olmv1
mkdir -p "$tools"
for part; do
	stamp="$layout $(inputs "$part" | sha256sum)"
	[ "$(cat "$tools/$part/.stamp" 2>/dev/null)" != "$stamp" ] || continue
	echo "making $tools/$part"
	# A part appears whole or not at all.
	draft=$(mktemp -d "$tools/.$part.XXXXXX")
	trap 'rm -rf "$draft"' EXIT
	"make_${part//-/_}" "$draft"
	echo "$stamp" >"$draft/.stamp"
	chmod 755 "$draft"
	rm -rf "${tools:?}/$part"
	mv "$draft" "$tools/$part"
done
