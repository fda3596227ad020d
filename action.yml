name: olmspec
description: Check that an operator's releases install and upgrade under Operator Lifecycle Manager, with annotations and a job summary.
inputs:
  check:
    description: Whether to run "olmspec check", which also runs the repository's scenarios. The default is true, unless paths, backend or arguments asks for scenarios.
    default: ""
  directory:
    description: The folder to check.
    default: .
  base:
    description: The git revision to compare with. The default is a pull request's or a merge queue's base, and otherwise none.
    default: ${{ github.event.merge_group.base_sha || (github.base_ref && format('origin/{0}', github.base_ref)) || '' }}
  check-arguments:
    description: Further arguments to "olmspec check", one a line.
    default: ""
  paths:
    description: Feature files and folders for "olmspec lint" and "olmspec run", one a line. The default is "features".
    default: ""
  backend:
    description: sim, kind, or "sim,kind" to compare the two.
    default: sim
  arguments:
    description: Further arguments to "olmspec run", one a line.
    default: ""
runs:
  using: composite
  steps:
    - name: Download olmspec, if the action's ref is a release
      id: release
      shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases
        REF: ${{ github.action_ref }}
      run: |
        status=0
        bash "$GITHUB_ACTION_PATH/hack/download.sh" "$RELEASES" "$REF" "$RUNNER_TEMP/olmspec" || status=$?
        case $status in 0) ;; 3) echo "missing=true" >>"$GITHUB_OUTPUT" ;; *) exit "$status" ;; esac
    # The key is a digest of the source, since a branch's name stays while its content moves.
    - name: Name this build
      id: build
      if: steps.release.outputs.missing
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find . -type f ! -path './.git/*' | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
        echo "key=olmspec-$RUNNER_OS-$RUNNER_ARCH-$digest" >>"$GITHUB_OUTPUT"
    - uses: actions/cache/restore@v4
      id: cache
      if: steps.release.outputs.missing
      with:
        path: ${{ runner.temp }}/olmspec
        key: ${{ steps.build.outputs.key }}
    - uses: actions/setup-go@v5
      if: steps.release.outputs.missing && steps.cache.outputs.cache-hit != 'true'
      with:
        go-version: "1.26"
        check-latest: true
        cache: false
    - name: Build olmspec
      if: steps.release.outputs.missing && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/olmspec/" ./cmd/olmspec
    # Saved now, since a cache is otherwise kept only if the job passes.
    - uses: actions/cache/save@v4
      if: steps.release.outputs.missing && steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/olmspec
        key: ${{ steps.build.outputs.key }}
    - name: Run olmspec
      shell: bash
      # Inputs pass through the environment, so that the shell never reads them as code.
      env:
        CHECK: ${{ inputs.check }}
        DIRECTORY: ${{ inputs.directory }}
        BASE: ${{ inputs.base }}
        CHECK_ARGUMENTS: ${{ inputs.check-arguments }}
        PATHS: ${{ inputs.paths }}
        BACKEND: ${{ inputs.backend }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        olmspec="$RUNNER_TEMP/olmspec/olmspec" formats=(--format text --format github)
        paths=() arguments=() check_arguments=() scenarios=false status=0
        while IFS= read -r line; do [ -z "$line" ] || paths+=("$line"); done <<<"${PATHS:-features}"
        while IFS= read -r line; do [ -z "$line" ] || arguments+=("$line"); done <<<"$ARGUMENTS"
        while IFS= read -r line; do [ -z "$line" ] || check_arguments+=("$line"); done <<<"$CHECK_ARGUMENTS"
        case "$CHECK" in "" | true | false) ;; *) echo '::error::The input "check" is true or false.' && exit 2 ;; esac
        if [ -n "$PATHS$ARGUMENTS" ] || [ "$BACKEND" != sim ] || [ "$CHECK" = false ]; then scenarios=true; fi

        if [ "$CHECK" = true ] || [ "$scenarios" = false ]; then
          # The base and the tags of earlier releases are in the history, which a checkout leaves out by default.
          if [ "$(git -C "$DIRECTORY" rev-parse --is-shallow-repository)" = true ]; then
            git -C "$DIRECTORY" fetch --quiet --unshallow --tags origin '+refs/heads/*:refs/remotes/origin/*' "$(git -C "$DIRECTORY" rev-parse HEAD)"
          fi
          [ -z "$BASE" ] || check_arguments+=("--base=$BASE")
          "$olmspec" check "${formats[@]}" "${check_arguments[@]}" -- "$DIRECTORY" || status=$?
        fi
        if [ "$scenarios" = true ]; then
          "$olmspec" lint "${formats[@]}" -- "${paths[@]}"
          "$olmspec" run --backend "$BACKEND" "${formats[@]}" "${arguments[@]}" -- "${paths[@]}"
        fi
        exit "$status"
