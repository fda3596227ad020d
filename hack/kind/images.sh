#!/usr/bin/env bash
# Builds the node image and OLM's images from what fetch.sh gathered, in the engine that DOCKER_HOST names, then runs
# a command with the variables that make `olmspec --backend kind` use them.
#
#   hack/kind/engine.sh hack/kind/images.sh [COMMAND [ARGUMENT...]]
#
# An image's name holds a hash of its inputs, so it is built again only when they change.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=hack/kind/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
[ -n "${DOCKER_HOST:-}" ] || die "run this under $here/engine.sh"

debian=$parts/debian/root
kubernetes=$parts/kubernetes
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

# add FOLDER FILE... puts programs into the image that is being made.
add() {
	install -D -m 755 -t "$root/$1" "${@:2}"
}

# add_debian FILE... copies files of Debian's, each with the libraries that it loads.
add_debian() {
	local file
	for file in "$@" $(chroot "$debian" ldd "$@" 2>/dev/null | grep -oP '\s\K/\S+' | sort -u); do
		mkdir -p "$root/${file%/*}"
		chroot "$debian" cat "$file" >"$root/$file"
		chmod 755 "$root/$file"
	done
}

add_busybox() {
	local command
	add bin "$debian/bin/busybox"
	for command; do ln -s busybox "$root/bin/$command"; done
}

# seal IMAGE [INSTRUCTION...] makes an image of what was added.
seal() {
	local instruction changes=(--change 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin')
	for instruction in "${@:2}"; do changes+=(--change "$instruction"); done
	install -d -m 1777 "$root/tmp"
	tar -C "$root" -c . | docker import "${changes[@]}" - "$1" >/dev/null
	rm -rf "$root"
}

# make_control_plane_image IMAGE takes a name that kubeadm expects.
make_control_plane_image() {
	local program=${1##*/} instructions=()
	program=${program%:*}
	# conda-forge's programs use no library, and need the loader all the same.
	add_debian /lib64/ld-linux-x86-64.so.2
	case $program in
	pause)
		add_debian /usr/bin/catatonit
		instructions=('ENTRYPOINT ["/usr/bin/catatonit", "-P"]')
		;;
	etcd) add usr/local/bin "$tools/images/etcd" ;;
	coredns)
		add . "$kubernetes/coredns" "$here/node/start-coredns"
		add_busybox sh sed
		add_debian /lib/x86_64-linux-gnu/lib{c.so.6,pthread.so.0,dl.so.2,resolv.so.2}
		instructions=('ENTRYPOINT ["/start-coredns"]')
		;;
	kube-proxy)
		add usr/local/bin "$kubernetes/kube-proxy"
		local extensions=("$debian"/usr/lib/x86_64-linux-gnu/xtables/*.so)
		add_debian /usr/sbin/{conntrack,nft,ip{,6}tables{,-save,-restore}} "${extensions[@]#"$debian"}"
		;;
	*) add usr/local/bin "$kubernetes/$program" ;;
	esac
	seal "$1" "${instructions[@]}"
}

make_node() {
	local names name base=$image_prefix/node-base:draft container=olmspec-node-draft
	mapfile -t names < <("$kubernetes/kubeadm" config images list --kubernetes-version "v$kubernetes_version" 2>/dev/null)
	for name in "${names[@]}"; do make_control_plane_image "$name"; done

	cp -a "$debian" "$root"
	cp -R "$parts/kind/files/." "$root"
	add usr/bin "$kubernetes"/{kubeadm,kubelet,kubectl}
	add kind/bin "$here"/node/{configure,spare-the-kernel}
	install -D -m 644 -t "$root/etc/cni/net.d" "$here"/node/*.conflist
	seal "$base" 'ENV container=docker'

	docker rm --force "$container" >/dev/null 2>&1 || true
	# The image inherits the stop signal, which "docker commit" cannot set.
	docker save "${names[@]}" | docker run --interactive --name "$container" --network none --stop-signal SIGRTMIN+3 \
		"$base" /kind/bin/configure "$(printf '%s\n' "${names[@]}" | grep /pause:)"
	docker commit --change 'ENTRYPOINT ["/kind/bin/spare-the-kernel", "/usr/local/bin/entrypoint", "/sbin/init"]' \
		--change 'CMD []' "$container" "$1" >/dev/null
	docker rm "$container" >/dev/null
	docker rmi "$base" "${names[@]}" >/dev/null
}

make_olm() {
	add bin "$tools"/olmv0/{olm,catalog} "$tools/images/cpb"
	add_busybox cp
	seal "$1" 'USER 1001'
}

make_opm() {
	add bin "$tools/olmv0/opm" "$tools/images/grpc_health_probe"
	seal "$1" 'USER 1001' 'ENTRYPOINT ["/bin/opm"]'
}

make_catalogd() {
	add . "$tools/olmv1/catalogd"
	seal "$1" 'USER 65532:65532'
}

make_operator_controller() {
	add . "$tools/olmv1/operator-controller"
	seal "$1" 'USER 65532:65532'
}

# image NAME TAG INPUT... prints the image's reference, having built it if need be.
image() {
	local reference
	reference=$image_prefix/$({ cat "${@:3}" && declare -f add add_busybox seal "make_${1//-/_}"; } | digest)/$1:$2
	if ! docker image inspect "$reference" >/dev/null 2>&1; then
		echo "making $reference" >&2
		docker images --quiet "$image_prefix/*/$1" | xargs --no-run-if-empty docker rmi --force >/dev/null
		"make_${1//-/_}" "$reference" >&2
	fi
	echo "$reference"
}

# olmspec takes the version of OLM from the tag.
v0=$(<"$tools/olmv0/version")
v1=$(<"$tools/olmv1/version")
declare -f make_control_plane_image add_debian >"$work/recipes"
OLMSPEC_NODE_IMAGE=$(image node "v$kubernetes_version" "$parts"/{debian,kubernetes,kind}/.stamp "$tools/images/.stamp" \
	"$here"/node/* "$work/recipes")
OLMSPEC_OLM_IMAGE=$(image olm "$v0" "$tools"/{olmv0,images}/.stamp)
OLMSPEC_OPM_IMAGE=$(image opm "olm-$v0" "$tools"/{olmv0,images}/.stamp)
OLMSPEC_CATALOGD_IMAGE=$(image catalogd "$v1" "$tools/olmv1/.stamp")
OLMSPEC_OPERATOR_CONTROLLER_IMAGE=$(image operator-controller "$v1" "$tools/olmv1/.stamp")
export OLMSPEC_NODE_IMAGE OLMSPEC_OLM_IMAGE OLMSPEC_OPM_IMAGE OLMSPEC_CATALOGD_IMAGE OLMSPEC_OPERATOR_CONTROLLER_IMAGE
export OLMSPEC_V0_MANIFESTS=$parts/olmv0/manifest.yaml
export OLMSPEC_V1_MANIFESTS=$tools/olmv1/manifest.yaml

rm -rf "$work"
exec "$@"
