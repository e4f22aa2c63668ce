version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    exhaustive:
      default-signifies-exhaustive: true
    gocritic:
      disabled-checks: [captLocal] # capitals follow the papers' notation
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - path: _asm/
        text: dot.imports # avo is written to be dot-imported
      - path: ^protocol/[a-z]+_test\.go$
        text: dot.imports # these tests are outside their package only to import protocoltest
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
