name: olmspec
description: Lint and run Gherkin scenarios about Operator Lifecycle Manager, with annotations and a job summary.
inputs:
  paths:
    description: Feature files and folders, one a line.
    default: features
  backend:
    description: sim, kind, or "sim,kind" to compare the two.
    default: sim
  arguments:
    description: Further arguments to "olmspec run", one a line.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version: "1.26"
        check-latest: true
        cache: false
    - name: Build olmspec
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/olmspec/" ./cmd/olmspec
    - name: Run the scenarios
      shell: bash
      # Inputs pass through the environment, so that the shell never reads them as code.
      env:
        PATHS: ${{ inputs.paths }}
        BACKEND: ${{ inputs.backend }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        paths=() arguments=()
        while IFS= read -r line; do [ -z "$line" ] || paths+=("$line"); done <<<"$PATHS"
        while IFS= read -r line; do [ -z "$line" ] || arguments+=("$line"); done <<<"$ARGUMENTS"
        "$RUNNER_TEMP/olmspec/olmspec" lint --format text --format github -- "${paths[@]}"
        "$RUNNER_TEMP/olmspec/olmspec" run --backend "$BACKEND" --format text --format github "${arguments[@]}" -- "${paths[@]}"
