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
      ignore-rules: [defintions, availble, backgroud, dependancies, nto, subscripton, suceeded, thne, varient, verison, wehn, whn, widgest]
    depguard:
      # Imports point down the table in docs/architecture.md. So each rule denies what the one before it does, and one row more.
      rules:
        command:
          list-mode: lax
          files: ["${base-path}/internal/command/**", "!$test"]
          deny: [&cmd {pkg: github.com/olmspec/olmspec/cmd, desc: &up "it is higher in the table of docs/architecture.md"}]
        lsp-and-check:
          list-mode: lax
          files: ["${base-path}/internal/lsp/**", "${base-path}/internal/check/**", "!$test"]
          deny: [*cmd, {pkg: github.com/olmspec/olmspec/internal/command, desc: *up}]
        audit-and-importer:
          list-mode: lax
          files: ["${base-path}/audit/**", "${base-path}/importer/**", "!$test"]
          deny: [*cmd,
            &command {pkg: github.com/olmspec/olmspec/internal/command, desc: *up}]
        survey:
          list-mode: lax
          files: ["${base-path}/internal/survey/**", "!$test"]
          deny: [*cmd, *command,
            &audit {pkg: github.com/olmspec/olmspec/audit, desc: *up},
            &importer {pkg: github.com/olmspec/olmspec/importer, desc: *up}]
        runner:
          list-mode: lax
          files: ["${base-path}/runner/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer,
            &survey {pkg: github.com/olmspec/olmspec/internal/survey, desc: *up}]
        reports:
          list-mode: lax
          files: ["${base-path}/reports/**", "${base-path}/internal/report/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer, *survey,
            &runner {pkg: github.com/olmspec/olmspec/runner, desc: *up}]
        steps:
          list-mode: lax
          files: ["${base-path}/steps/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer, *survey, *runner,
            &reports {pkg: github.com/olmspec/olmspec/reports, desc: *up},
            &report {pkg: github.com/olmspec/olmspec/internal/report, desc: *up},
            {pkg: github.com/olmspec/olmspec/cluster/, desc: &seam "a step never asks which back end it has"},
            {pkg: github.com/olmspec/olmspec/simulator, desc: *seam}]
        explain:
          list-mode: lax
          files: ["${base-path}/explain/**", "${base-path}/internal/whatif/dryrun/**", "${base-path}/internal/fleet/**", "${base-path}/internal/mirror/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer, *survey, *runner, *reports, *report,
            &steps {pkg: github.com/olmspec/olmspec/steps, desc: *up}]
        whatif:
          list-mode: lax
          files: ["${base-path}/internal/whatif/**", "!**/dryrun/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer, *survey, *runner, *reports, *report, *steps,
            &explain {pkg: github.com/olmspec/olmspec/explain, desc: *up}]
        simulator:
          list-mode: lax
          files: ["${base-path}/simulator/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer, *survey, *runner, *reports, *report, *steps, *explain,
            &whatif {pkg: github.com/olmspec/olmspec/internal/whatif, desc: *up}]
        readings:
          list-mode: lax
          files: ["${base-path}/internal/scenario/**", "${base-path}/internal/problem/**", "!**/runtest/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer, *survey, *runner, *reports, *report, *steps, *explain, *whatif,
            &simulator {pkg: github.com/olmspec/olmspec/simulator, desc: *up}]
        cluster:
          list-mode: lax
          files: ["${base-path}/cluster/**", "${base-path}/internal/cluster/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer, *survey, *runner, *reports, *report, *steps, *explain, *whatif, *simulator,
            &scenario {pkg: github.com/olmspec/olmspec/internal/scenario, desc: *up},
            &problem {pkg: github.com/olmspec/olmspec/internal/problem, desc: *up}]
        resolver:
          list-mode: lax
          files: ["${base-path}/resolver/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer, *survey, *runner, *reports, *report, *steps, *explain, *whatif, *simulator, *scenario, *problem,
            &cluster {pkg: github.com/olmspec/olmspec/cluster, desc: *up},
            &clusterparts {pkg: github.com/olmspec/olmspec/internal/cluster, desc: *up}]
        catalogs:
          list-mode: lax
          files: ["${base-path}/catalogs/**", "${base-path}/internal/catalog/**", "${base-path}/internal/repository/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer, *survey, *runner, *reports, *report, *steps, *explain, *whatif, *simulator, *scenario, *problem, *cluster, *clusterparts,
            &resolver {pkg: github.com/olmspec/olmspec/resolver, desc: *up}]
        internal:
          list-mode: lax
          files: ["${base-path}/internal/**", "!**/internal/{check,command,lsp,survey,fleet,mirror,report,whatif,scenario,problem,cluster,repository,catalog}/**", "!$test"]
          deny: [*cmd, *command, *audit, *importer, *survey, *runner, *reports, *report, *steps, *explain, *whatif, *simulator, *scenario, *problem, *cluster, *clusterparts, *resolver,
            &catalogs {pkg: github.com/olmspec/olmspec/catalogs, desc: *up},
            &catalog {pkg: github.com/olmspec/olmspec/internal/catalog, desc: *up}]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
