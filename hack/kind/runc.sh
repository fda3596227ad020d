#!/usr/bin/env bash
# runc, asking for less. Docker requests CAP_SYS_RESOURCE for a privileged container even where the machine withholds
# it, and the container then fails to start. The node does without it.
set -euo pipefail

drop_capability() {
	local spec
	spec=$(jq --compact-output 'walk(if type == "array" then . - ["CAP_SYS_RESOURCE"] else . end)' "$1")
	printf '%s' "$spec" >"$1"
}

previous=
for argument; do
	case $previous in
	--bundle) drop_capability "$argument/config.json" ;;
	--process) drop_capability "$argument" ;;
	esac
	previous=$argument
done
exec runc "$@"
