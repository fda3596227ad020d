name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: write
  packages: write

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache: false
      - run: go test -short ./...
      - name: Build the archives and the image
        run: make dist
        env:
          VERSION: ${{ github.ref_name }}
          # It has git, which "olmspec check" needs in order to read a base and tags.
          BASE: buildpack-deps:bookworm-scm
      - name: Publish the image
        env:
          TOKEN: ${{ github.token }}
        run: |
          skopeo login --username "$GITHUB_ACTOR" --password-stdin ghcr.io <<<"$TOKEN"
          skopeo copy --all "oci-archive:dist/olmspec_${GITHUB_REF_NAME}_image.tar" "docker://ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME"
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          flags=(--verify-tag --generate-notes)
          [[ $GITHUB_REF_NAME != *-* ]] || flags+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" --repo "$GITHUB_REPOSITORY" dist/*
