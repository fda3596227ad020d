# On another CI system, run:  olmspec lint && olmspec run --format junit:olmspec.xml
name: olmspec
on: [pull_request]
permissions:
  contents: read
jobs:
  scenarios:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: olmspec/olmspec@main
        with:
          paths: features
