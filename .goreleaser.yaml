# scripts/release runs this, once it has set VERSION and filled dist/files.
version: 2
project_name: hermes-git
dist: dist/build

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./cmd/hermes-git
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    builds_info: &owned-by-root {owner: root, group: root}
    files:
      - {src: README.md, info: *owned-by-root}
      - {src: CHANGELOG.md, info: *owned-by-root}
      - {src: LICENSE, info: *owned-by-root}
      - {src: docs/*, info: *owned-by-root}
      - {src: dist/files/THIRD-PARTY-LICENSES, strip_parent: true, info: *owned-by-root}
      - {src: dist/files/hermes-git.1, dst: man, strip_parent: true, info: *owned-by-root}
      - {src: dist/files/completions/*, dst: completions, strip_parent: true, info: *owned-by-root}

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Arch }}"
    section: vcs
    priority: optional
    maintainer: The hermes-git authors <hermes-git@users.noreply.github.com>
    homepage: https://github.com/hermes-git/hermes-git
    description: |-
      keeps the git worktrees of coding agents current and published
      It pulls before an agent reads. After each turn it commits and pushes that
      turn's work and nothing else, and it keeps secrets out.
    dependencies: ["git (>= 1:2.39)"]
    contents:
      - {src: dist/files/completions/hermes-git.bash, dst: /usr/share/bash-completion/completions/hermes-git}
      - {src: dist/files/completions/_hermes-git, dst: /usr/share/zsh/vendor-completions/_hermes-git}
      - {src: dist/files/completions/hermes-git.fish, dst: /usr/share/fish/vendor_completions.d/hermes-git.fish}
      - {src: dist/files/hermes-git.1.gz, dst: /usr/share/man/man1/hermes-git.1.gz}
      - {src: dist/files/copyright, dst: /usr/share/doc/hermes-git/copyright}
      - {src: README.md, dst: /usr/share/doc/hermes-git/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/hermes-git/CHANGELOG.md}
      - {src: docs/*, dst: /usr/share/doc/hermes-git/docs}

checksum:
  name_template: checksums.txt

changelog:
  disable: true
