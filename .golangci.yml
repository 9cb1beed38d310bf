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
        imports-point-down:
          files: ["**/filters/**", "**/protect/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain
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
