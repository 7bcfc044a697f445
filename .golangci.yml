version: "2"

run:
  build-tags: [clients]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way, as in docs/architecture.md. Go itself keeps cmd/internal from all else.
    depguard:
      rules:
        never-run-or-fetch:
          files: [$all]
          deny:
            - {pkg: "github.com/grafana/sobek$", desc: "modules are read, never run"}
            - {pkg: github.com/santhosh-tekuri/jsonschema/v5/httploader, desc: "no schema comes from the network"}
        parser-stays-in-js:
          files: [$all, "!${config-path}/rules/source/**", "!${config-path}/internal/js/**"]
          deny:
            - {pkg: github.com/grafana/sobek, desc: "use rules/source"}
        the-reader-knows-no-flowmcp:
          files: ["${config-path}/rules/source/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/flowvet/flowvet/internal/js/builtin, github.com/flowvet/flowvet/internal/js/jsregexp, github.com/flowvet/flowvet/internal/js/slab, github.com/flowvet/flowvet/internal/js/tree, github.com/flowvet/flowvet/internal/secret]
          deny:
            - {pkg: github.com/flowvet/flowvet, desc: "the model and the trace lie above the reader"}
        the-model-reads-only-values:
          files: ["${config-path}/internal/notation/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/flowvet/flowvet/rules/source, github.com/flowvet/flowvet/internal/js/tree, github.com/flowvet/flowvet/internal/js/jsregexp]
          deny:
            - {pkg: github.com/flowvet/flowvet, desc: "the trace, the rules and the commands ask the model"}
        the-trace-reports-nothing:
          files: ["${config-path}/internal/js/**", "!$test"]
          list-mode: lax
          allow: [github.com/flowvet/flowvet/rules/source, github.com/flowvet/flowvet/internal/js/, github.com/flowvet/flowvet/internal/notation]
          deny:
            - {pkg: github.com/flowvet/flowvet, desc: "the trace emits facts, and the rules judge them"}
        grading-is-pure:
          files: ["${config-path}/internal/grading/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/flowvet/flowvet/internal/lineends]
          deny:
            - {pkg: github.com/flowvet/flowvet, desc: "scores and statuses need no files"}
        shared-code-imports-no-check:
          files: ["${config-path}/internal/**", "${config-path}/rules/**", "${config-path}/schemas/*.go", "!$test"]
          deny:
            - {pkg: github.com/flowvet/flowvet/checks, desc: "the checks import this package"}
            - {pkg: github.com/flowvet/flowvet/cmd, desc: "the commands import this package"}
        below-the-engine:
          files: ["${config-path}/rules/catalog/*.go", "${config-path}/schemas/*.go", "!$test"]
          deny:
            - {pkg: "github.com/flowvet/flowvet/rules$", desc: "the engine imports this package"}
        lint-knows-no-grading:
          files: ["${config-path}/internal/lint/**", "${config-path}/rules/**", "!$test"]
          deny:
            - {pkg: github.com/flowvet/flowvet/internal/grading, desc: "grading builds on a lint run"}
            - {pkg: github.com/flowvet/flowvet/internal/island, desc: "grading builds on a lint run"}
        evaluator-knows-no-planner:
          files: ["${config-path}/cmd/internal/evaluator/**", "!$test"]
          deny:
            - {pkg: github.com/flowvet/flowvet/cmd/internal/grade, desc: "planners import the scheduler"}
            - {pkg: github.com/flowvet/flowvet/internal/lint, desc: "planners import the scheduler"}
        readers-ask-nobody:
          files: ["${config-path}/cmd/internal/diff/*.go", "${config-path}/cmd/internal/lsp/**", "${config-path}/cmd/internal/vet/*.go", "!$test"]
          deny:
            - {pkg: github.com/flowvet/flowvet/cmd/internal/evaluator, desc: "reading a catalog or an island starts nothing"}
            - {pkg: github.com/flowvet/flowvet/cmd/internal/live, desc: "reading a catalog or an island starts nothing"}
            - {pkg: "github.com/flowvet/flowvet/cmd/internal/grade$", desc: "reading a catalog or an island starts nothing"}
        only-commands-render:
          files: [$all, "!${config-path}/cmd/cli/**", "!$test"]
          deny:
            - {pkg: github.com/flowvet/flowvet/cmd/internal/grade/console, desc: "return data, and let the command render it"}
            - {pkg: github.com/spf13/cobra, desc: "flags belong in cmd/cli"}
        test-helpers-stay-in-tests:
          files: [$all, "!${config-path}/internal/test/**", "!${config-path}/rules/rulestest/**", "!$test"]
          deny:
            - {pkg: github.com/flowvet/flowvet/internal/test, desc: "this is for tests only"}
        checks-only-report:
          files: ["${config-path}/checks/**", "!$test"]
          deny:
            - {pkg: "os$", desc: "read other files through the resolver"}
            - {pkg: os/exec, desc: "a check starts no process"}
            - {pkg: net/http, desc: "a check uses no network"}

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
