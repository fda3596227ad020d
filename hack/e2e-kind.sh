#!/usr/bin/env bash
# Runs the founding scenarios, and those that depend most on real pods, on OLM v0 and v1 in kind. It compares them with
# the simulator, and writes e2e-kind.xml.
#
#   hack/e2e-kind.sh [--published] [FLAG...]
#
# It needs no image registry: as root, it builds the images and runs a private engine (see docs/kind.md). With
# --published it uses your Docker or Podman and the published images instead. Flags go to `olmspec run`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

rm -f e2e-kind.xml
if [ "${1:-}" = --published ]; then
	shift
	surroundings=(env)
else
	hack/kind/fetch.sh
	surroundings=(hack/kind/engine.sh hack/kind/images.sh)
fi

scenarios=(
	features/founding/{channel-switch-downgrade,ambiguous-catalogs,blank-csv-apiversion,from-bundle-folders}.feature
	features/founding/{duplicate-bundle-deployment,version-pinning}.feature
	features/kubernetes/{webhook-upgrade,stray-files}.feature features/lifecycle/image-pulls.feature
)
community=../shared/catalogs/community-bundles.tar.gz
if [ -e "$community" ]; then
	mkdir -p bin/_bundles
	tar -xzf "$community" -C bin/_bundles --strip-components=1 bundles/rabbitmq-cluster-operator
	scenarios+=(hack/kind/community.feature)
else
	echo "skipping the upgrade of a community operator, for want of $community" >&2
fi

go build -buildvcs=false -o bin/olmspec ./cmd/olmspec
exec "${surroundings[@]}" bin/olmspec run --backend sim,kind --jobs 3 --format junit:e2e-kind.xml "$@" "${scenarios[@]}"
