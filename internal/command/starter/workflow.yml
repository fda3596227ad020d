# On another CI system, run:  olmspec check --base origin/main --format junit:olmspec.xml
name: olmspec
on: [pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The base, and the tags of earlier releases.
      - name: olmspec check
        uses: olmspec/olmspec@main
        with:
          check: true
