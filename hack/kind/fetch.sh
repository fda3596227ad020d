#!/usr/bin/env bash
# Gathers all that images.sh needs from Debian, conda-forge and Go modules, into the user's cache folder.
# This is the only step that uses the network. A part is made again only when its inputs change.
set -euo pipefail
# shellcheck source=hack/kind/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
need_root

node_packages=(systemd dbus containerd runc containernetworking-plugins iptables nftables conntrack iproute2 ethtool
	kmod mount util-linux libseccomp2 pigz ca-certificates curl jq procps busybox-static catatonit)
conda_packages=("kubernetes-server=$kubernetes_version" "kubernetes-node=$kubernetes_version"
	"kubernetes-client=$kubernetes_version" coredns=1.8.4 kubernetes-helm=4.2.0)
olm=github.com/operator-framework/operator-lifecycle-manager
olmv0_tools=$repository/hack/tools/olmv0

install_programs() {
	local pair missing=()
	for pair in dockerd:docker.io mmdebstrap:mmdebstrap ip:iproute2 iptables:iptables jq:jq; do
		command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
	done
	[ -e /usr/share/keyrings/debian-archive-keyring.gpg ] || missing+=(debian-archive-keyring)
	[ ${#missing[@]} -gt 0 ] || return 0
	command -v apt-get >/dev/null || die "install these first: ${missing[*]}"
	echo "installing ${missing[*]}"
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

make_debian() {
	mmdebstrap --quiet --variant=minbase --include="${node_packages[*]}" \
		--dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
		bookworm "$1/root" "${DEBIAN_MIRROR:-http://deb.debian.org/debian}"
}

make_kubernetes() {
	command -v micromamba >/dev/null || die "micromamba is needed to fetch Kubernetes: https://mamba.readthedocs.io"
	micromamba create --quiet --yes --no-deps --prefix "$1/conda" --override-channels --channel conda-forge "${conda_packages[@]}"
	cp "$1"/conda/bin/{kubeadm,kubelet,kubectl,kube-{apiserver,controller-manager,scheduler,proxy},coredns,helm} "$1"
	rm -rf "$1/conda"
}

make_kind() {
	go -C "$repository" mod download sigs.k8s.io/kind
	cp -R --no-preserve=mode "$(go -C "$repository" list -m -f '{{.Dir}}' sigs.k8s.io/kind)/images/base/files" "$1"
}

# The manifest in OLM v0's module is years old. A release renders the chart, and so does this.
make_olmv0() {
	local source
	go -C "$olmv0_tools" mod download "$olm"
	source=$(go -C "$olmv0_tools" list -m -f '{{.Dir}}' "$olm")
	"$parts/kubernetes/helm" template --namespace olm --include-crds --values "$source/deploy/upstream/values.yaml" \
		"$source/deploy/chart" >"$1/manifest.yaml"
}

# part NAME INPUT...
part() {
	local stamp draft=$parts/.$1
	stamp=$(echo "$@" "$(declare -f "make_$1")" | digest)
	[ "$(cat "$parts/$1/.stamp" 2>/dev/null)" != "$stamp" ] || return 0
	echo "making $parts/$1"
	rm -rf --one-file-system "$draft" "${parts:?}/$1"
	mkdir -p "$draft"
	"make_$1" "$draft"
	echo "$stamp" >"$draft/.stamp"
	mv "$draft" "$parts/$1"
}

install_programs
part debian "${node_packages[@]}"
part kubernetes "${conda_packages[@]}"
part kind "$(go -C "$repository" list -m sigs.k8s.io/kind)"
part olmv0 "$(go -C "$olmv0_tools" list -m "$olm")"
"$repository/hack/local-tools.sh" olmv0 olmv1 images
