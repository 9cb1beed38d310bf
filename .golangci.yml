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
            - github.com/hermes-git/hermes-git/porcelain/internal/atomicfile
            - github.com/hermes-git/hermes-git/porcelain/internal/blob
        git-imports-down:
          files: ["**/porcelain/git/**", "**/porcelain/internal/{atomicfile,blob,parallel,index,section}/**"]
          list-mode: lax
          deny: *this-module
          allow:
            - github.com/hermes-git/hermes-git/porcelain/internal/atomicfile
            - github.com/hermes-git/hermes-git/porcelain/internal/blob
            - github.com/hermes-git/hermes-git/porcelain/internal/parallel
            - github.com/hermes-git/hermes-git/porcelain/internal/index
            - github.com/hermes-git/hermes-git/porcelain/internal/section
            - github.com/hermes-git/hermes-git/filters
        steps-do-not-import-the-verbs:
          files: ["**/porcelain/internal/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain$}]
        pure-packages-do-no-io:
          files: ["**/porcelain/internal/{message,whole,claims,hold,phrase,lists}/**", "!$test"]
          deny: [{pkg: os}, {pkg: syscall}, {pkg: net}]
        # One rule for each step. It lists the packages below that step, which must not import it.
        below-propose:
          files: ["**/porcelain/internal/{task,forge,review,push,pull,commit,track,effects,origin,gate,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/propose}]
        below-task:
          files: ["**/porcelain/internal/{forge,review,push,pull,commit,track,effects,origin,gate,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/task}]
        below-resolve:
          files: ["**/porcelain/internal/{push,pull,commit,track,effects,origin,gate,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/resolve}]
        below-forge:
          files: ["**/porcelain/internal/{review,push,pull,commit,track,effects,origin,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/forge}]
        below-review:
          files: ["**/porcelain/internal/{push,pull,commit,track,effects,origin,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/review}]
        below-push:
          files: ["**/porcelain/internal/{pull,commit,track,effects,origin,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/push}]
        below-pull:
          files: ["**/porcelain/internal/{commit,track,effects,origin,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/pull}]
        below-commit:
          files: ["**/porcelain/internal/{track,effects,origin,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/commit}]
        below-undo:
          files: ["**/porcelain/internal/**", "!**/porcelain/internal/undo/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/undo}]
        # The timeline's packages lie between track and screen, in the order restore, browse, seal and record, and then the store.
        timeline-imports-down:
          files: ["**/porcelain/internal/timeline/**"]
          deny:
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/propose
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/review
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/push
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/pull
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/commit
            - pkg: github.com/hermes-git/hermes-git/porcelain/internal/track
        below-timeline:
          files: ["**/porcelain/internal/{screen,worktree,report,session,message,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/timeline}]
        below-track:
          files: ["**/porcelain/internal/{effects,origin,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/track}]
        below-effects:
          files: ["**/porcelain/internal/{origin,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/effects}]
        below-origin:
          files: ["**/porcelain/internal/{gate,screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/origin}]
        below-gate:
          files: ["**/porcelain/internal/{screen,worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/gate}]
        below-screen:
          files: ["**/porcelain/internal/{worktree,report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/screen}]
        below-worktree:
          files: ["**/porcelain/internal/{report,session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/worktree}]
        below-report:
          files: ["**/porcelain/internal/{session,message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/report}]
        below-session:
          files: ["**/porcelain/internal/{message,whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/session}]
        below-message:
          files: ["**/porcelain/internal/{whole,claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/message}]
        below-whole:
          files: ["**/porcelain/internal/{claims,hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/whole}]
        below-claims:
          files: ["**/porcelain/internal/{hold,phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/claims}]
        below-hold:
          files: ["**/porcelain/internal/{phrase,lists}/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/hold}]
        below-phrase:
          files: ["**/porcelain/internal/lists/**"]
          deny: [{pkg: github.com/hermes-git/hermes-git/porcelain/internal/phrase}]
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
