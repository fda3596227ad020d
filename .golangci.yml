version: "2"

run:
  tests: true
  timeout: 15m

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [depguard, errorlint, gocognit, misspell, nilerr, revive, unconvert, unparam, usetesting]
  exclusions:
    presets: [std-error-handling]
  settings:
    gocognit:
      min-complexity: 30
    misspell:
      # OLM's own spelling, in a message that is reproduced; and the slips that tests make on purpose.
      ignore-rules: [defintions, availble, backgroud, subscripton, suceeded, thne, varient, verison, wehn, whn, widgest]
    depguard:
      # Imports point down the table in docs/architecture.md. Each rule lists what a folder may use of this module.
      rules:
        catalogs:
          list-mode: lax
          files: ["${base-path}/catalogs/**", "!$test"]
          deny: &module [{pkg: github.com/olmspec/olmspec/, desc: "imports point down the table in docs/architecture.md"}]
          allow: [github.com/olmspec/olmspec/internal, github.com/olmspec/olmspec/catalogs]
        resolver:
          list-mode: lax
          files: ["${base-path}/resolver/**", "!$test"]
          deny: *module
          allow: [github.com/olmspec/olmspec/internal, github.com/olmspec/olmspec/catalogs, github.com/olmspec/olmspec/resolver]
        cluster:
          list-mode: lax
          files: ["${base-path}/cluster/**", "!$test"]
          deny: *module
          allow: [github.com/olmspec/olmspec/internal, github.com/olmspec/olmspec/catalogs, github.com/olmspec/olmspec/cluster]
        simulator:
          list-mode: lax
          files: ["${base-path}/simulator/**", "!$test"]
          deny: *module
          allow:
            - github.com/olmspec/olmspec/internal
            - github.com/olmspec/olmspec/catalogs
            - github.com/olmspec/olmspec/resolver
            - github.com/olmspec/olmspec/cluster
            - github.com/olmspec/olmspec/simulator
        explain:
          list-mode: lax
          files: ["${base-path}/explain/**", "!$test"]
          deny:
            - {pkg: github.com/olmspec/olmspec/steps, desc: steps use explain}
            - {pkg: github.com/olmspec/olmspec/reports, desc: reports are above explain}
            - {pkg: github.com/olmspec/olmspec/runner, desc: the runner is above explain}
            - {pkg: github.com/olmspec/olmspec/audit, desc: audit uses explain}
        steps:
          list-mode: lax
          files: ["${base-path}/steps/**", "!$test"]
          deny:
            - {pkg: github.com/olmspec/olmspec/simulator, desc: a step never asks which back end it has}
            - {pkg: github.com/olmspec/olmspec/cluster/, desc: a step never asks which back end it has}
            - {pkg: github.com/olmspec/olmspec/reports, desc: reports are above steps}
            - {pkg: github.com/olmspec/olmspec/runner, desc: the runner uses steps}
            - {pkg: github.com/olmspec/olmspec/audit, desc: audit is above steps}
        reports:
          list-mode: lax
          files: ["${base-path}/reports/**", "!$test"]
          deny:
            - {pkg: github.com/olmspec/olmspec/runner, desc: the runner uses reports}
            - {pkg: github.com/olmspec/olmspec/audit, desc: audit uses reports}
        runner:
          list-mode: lax
          files: ["${base-path}/runner/**", "!$test"]
          deny:
            - {pkg: github.com/olmspec/olmspec/audit, desc: audit is above the runner}
            - {pkg: github.com/olmspec/olmspec/importer, desc: the importer is above the runner}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
