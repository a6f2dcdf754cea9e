version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - dupl
    - errorlint
    - exhaustive
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - predeclared
    - revive
    - rowserrcheck
    - thelper
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 35
    misspell:
      locale: UK
      ignore-rules: [color, artifact, artifacts, initialize, initialized, authorization, dialog, center, license, canceled, catalog, behavior]
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      tb: {name: false}
    depguard:
      rules:
        gitflow:
          files: ["**/gitflow/**"]
          deny:
            - {pkg: github.com/git-flowt/git-flowt/cmd, desc: imports point towards gitflow}
            - {pkg: github.com/git-flowt/git-flowt/hooks, desc: imports point towards gitflow}
            - {pkg: github.com/git-flowt/git-flowt/notes, desc: ask for an interface; cmd wires it}
            - {pkg: github.com/git-flowt/git-flowt/ghclient, desc: ask for an interface; cmd wires it}
        hooks:
          files: ["**/hooks/**", "!**/cmd/**"]
          deny:
            - {pkg: github.com/git-flowt/git-flowt/notes, desc: ask for an interface; cmd wires it}
            - {pkg: github.com/git-flowt/git-flowt/ghclient, desc: ask for an interface; cmd wires it}
        notes:
          files: ["**/notes/**"]
          deny:
            - {pkg: github.com/git-flowt/git-flowt/hooks, desc: only cmd joins the two}
            - {pkg: github.com/git-flowt/git-flowt/ghclient, desc: only cmd joins the two}
        ghclient:
          files: ["**/ghclient/**"]
          deny:
            - {pkg: github.com/git-flowt/git-flowt/hooks, desc: only cmd joins the two}
            - {pkg: github.com/git-flowt/git-flowt/notes, desc: only cmd joins the two}
        processes:
          files: ["!$test", "!**/gitflow/git/*", "!**/gitflow/shell/*", "!**/testrepo/**", "!**/cmd/internal/bench/*"]
          deny:
            - {pkg: os/exec, desc: run git through gitflow/git and other programs through gitflow/shell}
            - {pkg: github.com/git-flowt/git-flowt/testrepo, desc: it is for tests and benchmarks}
        pure:
          files: ["**/gitflow/ticket/*", "**/gitflow/guard/*", "**/gitflow/policy/*", "**/gitflow/pattern/*", "**/gitflow/generated/*", "**/gitflow/digest/*", "!$test"]
          deny:
            - {pkg: os, desc: rules do no I/O; let a use case hand them the facts}
        command-line:
          files: ["!**/cmd/**"]
          deny:
            - {pkg: github.com/urfave/cli, desc: only the fronts know the command line}
        github:
          files: ["!**/ghclient/**", "!$test"]
          deny:
            - {pkg: github.com/cli/go-gh/v2/pkg/api, desc: ask ghclient}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/git-flowt/git-flowt]
