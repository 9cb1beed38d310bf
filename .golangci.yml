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
        # Imports point down the table in docs/development.md. Each rule names all of this module that its layer may use.
        porcelain-imports-down:
          files: ["**/porcelain/*.go"]
          list-mode: lax
          deny: &this-module
            - pkg: github.com/hermes-git/hermes-git
              desc: imports point down the table in docs/development.md
          allow:
            - github.com/hermes-git/hermes-git/porcelain
            - github.com/hermes-git/hermes-git/protect
            - github.com/hermes-git/hermes-git/filters
        ledger-imports-down:
          files: ["**/porcelain/ledger/**", "**/porcelain/internal/blob/*.go", "!$test"]
          list-mode: lax
          deny: *this-module
          allow:
            - github.com/hermes-git/hermes-git/filters
            - github.com/hermes-git/hermes-git/porcelain/git
            - github.com/hermes-git/hermes-git/porcelain/internal/atomicfile
            - github.com/hermes-git/hermes-git/porcelain/internal/blob
        git-imports-down:
          files: ["**/porcelain/git/**", "**/porcelain/internal/{atomicfile,blob/objectid,editor,parallel,index,gitconfig}/**", "!$test"]
          list-mode: lax
          deny: *this-module
          allow:
            - github.com/hermes-git/hermes-git/porcelain/internal/atomicfile
            - github.com/hermes-git/hermes-git/porcelain/internal/blob/objectid
            - github.com/hermes-git/hermes-git/porcelain/internal/parallel
            - github.com/hermes-git/hermes-git/porcelain/internal/index
            - github.com/hermes-git/hermes-git/porcelain/internal/gitconfig
            - github.com/hermes-git/hermes-git/protect
            - github.com/hermes-git/hermes-git/filters
        steps-do-not-import-the-verbs:
          files: ["**/porcelain/internal/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain$}]
        pure-packages-do-no-io:
          files: ["**/porcelain/internal/{admit,claims,message,describe,hold,phrase,lists}/**", "!$test"]
          deny: [{pkg: os}, {pkg: syscall}, {pkg: net}]
        # One rule for each row of the table of steps. It lists the packages below that row, which must not import it.
        below-propose:
          files: ["**/porcelain/internal/{task,push,commit,pull,move,whole,track,effects,check,timeline,origin,screen,worktree,report,session,admit,claims,message,describe,forge,hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/propose
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/resolve
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/undo
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/review
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/feedback
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/conclude
        below-task:
          files: ["**/porcelain/internal/{push,commit,pull,move,whole,track,effects,check,timeline,origin,screen,worktree,report,session,admit,claims,message,describe,forge,hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/task
        below-push:
          files: ["**/porcelain/internal/{commit,pull,move,whole,track,effects,check,timeline,origin,screen,worktree,report,session,admit,claims,message,describe,forge,hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/push
        below-commit:
          files: ["**/porcelain/internal/{move,whole,track,effects,check,timeline,origin,screen,worktree,report,session,admit,claims,message,describe,forge,hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/commit
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/pull
        below-move:
          files: ["**/porcelain/internal/**", "!**/porcelain/internal/{propose,resolve,undo,push,commit,pull,move}/**", "!**/timeline/restore/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/move
        below-whole:
          files: ["**/porcelain/internal/**", "!**/porcelain/internal/{propose,resolve,undo,push,commit,whole}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/whole
        below-track:
          files: ["**/porcelain/internal/{effects,check,timeline,origin,screen,worktree,report,session,admit,claims,message,describe,forge,hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/track
        below-effects:
          files: ["**/porcelain/internal/{origin,screen,worktree,report,session,admit,claims,message,describe,forge,hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/effects
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/check
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/timeline
        below-origin:
          files: ["**/porcelain/internal/{worktree,report,session,admit,claims,message,describe,forge,hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/origin
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/screen
        below-worktree:
          files: ["**/porcelain/internal/{report,session,admit,claims,message,describe,forge,hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/worktree
        below-report:
          files: ["**/porcelain/internal/{session,admit,claims,message,describe,forge,hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/report
        below-session:
          files: ["**/porcelain/internal/{admit,claims,message,describe,forge,hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/session
        below-claims:
          files: ["**/porcelain/internal/{hold,phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/admit
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/claims
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/message
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/describe
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/forge
        below-hold:
          files: ["**/porcelain/internal/{phrase,lists}/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/hold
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
