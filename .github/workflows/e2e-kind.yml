name: e2e-kind

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: e2e-kind-${{ github.ref }}
  cancel-in-progress: true

jobs:
  e2e-kind:
    name: ${{ matrix.images }} images
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        images: [built, published]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"

      - if: matrix.images == 'built'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: matrix.images == 'built'
        name: Run on images built from Debian, conda-forge and Go modules
        run: sudo env "PATH=$PATH" make e2e-kind

      - if: matrix.images == 'published'
        name: Run on the published images
        run: hack/e2e-kind.sh --published

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: e2e-kind-${{ matrix.images }}
          path: |
            e2e-kind.xml
            artifacts/
