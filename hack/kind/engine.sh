#!/usr/bin/env bash
# Runs a command beside a private Docker engine, and stops the engine when the command ends.
#
#   hack/kind/engine.sh COMMAND [ARGUMENT...]
#
# Both live in new network, mount and process namespaces: they have no route out, cannot see another engine on this
# machine, and leave no process behind. Images stay in the cache folder from one call to the next.
set -euo pipefail
# shellcheck source=hack/kind/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
need_root
[ $# -gt 0 ] || die "usage: $0 COMMAND [ARGUMENT...]"
state=$cache/kind-engine
cgroup=olmspec-$(digest <<<"$state")

if [ "$1" != --inside ] || [ $$ != 1 ]; then
	mkdir -p "$state"
	exec 9>"$state/lock"
	flock --nonblock 9 || die "another $0 is running with $state"
	exec unshare --net --mount --pid --fork --kill-child --mount-proc "$here/engine.sh" --inside "$@"
fi
shift

ip link set lo up
mount -t tmpfs tmpfs /run
mount --make-rshared /
export DOCKER_HOST=unix:///run/olmspec-docker.sock DOCKER_CONFIG=/run/olmspec-docker-client
export KIND_EXPERIMENTAL_PROVIDER=docker
unset DOCKER_CONTEXT DOCKER_TLS_VERIFY DOCKER_CERT_PATH {HTTP,HTTPS}_PROXY {http,https}_proxy

jq --null-input --arg state "$state" --arg host "$DOCKER_HOST" --arg cgroup "$cgroup" --arg runtime "$here/runc.sh" '{
	"data-root": "\($state)/data", hosts: [$host], dns: ["127.0.0.1"],
	"cgroup-parent": "/\($cgroup)", "exec-opts": ["native.cgroupdriver=cgroupfs"],
	"default-runtime": "olmspec", runtimes: {olmspec: {path: $runtime}}
}' >/run/olmspec-docker.json
# With cgroup v1 the containers would together get one process's share of a busy machine. A cluster is about ten.
if [ -e /sys/fs/cgroup/cpu/cpu.shares ]; then
	mkdir -p "/sys/fs/cgroup/cpu/$cgroup"
	echo 10240 >"/sys/fs/cgroup/cpu/$cgroup/cpu.shares"
fi

stop_engine() {
	if kill "$engine" 2>/dev/null; then wait "$engine" || true; fi
	find /sys/fs/cgroup/{,*/}"$cgroup" -depth -type d -delete 2>/dev/null || true
}

# A session of its own keeps Ctrl-C from the engine, which the command needs in order to delete its cluster.
setsid dockerd --config-file /run/olmspec-docker.json >"$state/log" 2>&1 </dev/null &
engine=$!
trap stop_engine EXIT
trap : INT TERM

until docker version >/dev/null 2>&1; do
	kill -0 "$engine" 2>/dev/null || die "the engine did not start: $(tail -n 5 "$state/log")"
	sleep 0.5
done
"$@" 9>&-
