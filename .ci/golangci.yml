version: "2"

run:
  relative-path-mode: gomod

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
    rules:
      # This test helper gives back the fault that it has checked, for a closer look.
      - linters: [errcheck]
        source: "wantFault\\("
      # The fields of an action's arguments are named as the language names them.
      - linters: [staticcheck]
        path: ^stdlib/
        text: ST1011
      # A message may begin with a product's name.
      - linters: [staticcheck]
        text: ST1005
        source: '"Playwright '
    paths:
      - node_modules

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
