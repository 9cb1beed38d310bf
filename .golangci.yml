version: "2"
linters:
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        only-the-git-package-starts-processes:
          files: ["**/filters/**", "**/protect/**", "**/porcelain/**", "!**/porcelain/git/**", "!$test"]
          deny:
            - pkg: os/exec
            - pkg: github.com/go-cmd/cmd
        # Imports point down the table in docs/architecture.md. Each rule names all of this module that its layer may use.
        porcelain-imports-down:
          files: ["**/porcelain/*.go"]
          list-mode: lax
          deny: &this-module
            - pkg: github.com/hermes-git/hermes-git
              desc: imports point down the table in docs/architecture.md
          allow:
            - github.com/hermes-git/hermes-git/porcelain
            - github.com/hermes-git/hermes-git/protect
            - github.com/hermes-git/hermes-git/filters
        ledger-imports-down:
          files: ["**/porcelain/ledger/**"]
          list-mode: lax
          deny: *this-module
          allow:
            - github.com/hermes-git/hermes-git/porcelain/git
            - github.com/hermes-git/hermes-git/porcelain/internal
            - github.com/hermes-git/hermes-git/protect
            - github.com/hermes-git/hermes-git/filters
        git-imports-down:
          files: ["**/porcelain/git/**", "**/porcelain/internal/**"]
          list-mode: lax
          deny: *this-module
          allow:
            - github.com/hermes-git/hermes-git/porcelain/internal
            - github.com/hermes-git/hermes-git/protect
            - github.com/hermes-git/hermes-git/filters
        protect-and-filters-import-down:
          files: ["**/protect/**", "**/filters/**"]
          list-mode: lax
          deny: *this-module
          allow:
            - github.com/hermes-git/hermes-git/filters
        detect-is-only-the-oracle:
          files: ["!$test", "!**/scripts/**"]
          deny:
            - pkg: github.com/zricethezav/gitleaks/v8/detect
              desc: it adds 5 ms to every start
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|os\.(Getenv|LookupEnv|Environ|Exit|Stdout|Stderr))$
          msg: library packages neither print nor read the environment
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^(cmd|scripts|test)/|_test\.go$)
        linters: [forbidigo]
formatters:
  enable: [gofmt]
