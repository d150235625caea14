version: 2
project_name: memo

before:
  hooks:
    - go run ./internal/manuals build {{ .Version }}

builds:
  - main: ./cmd/memo
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: go run ./internal/packaging npm dist/npm {{ .Version }} {{ .Os }} {{ .Arch }} "{{ .Path }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - {src: build/man/*, dst: man}
      - {src: build/completions/*, dst: completions}

nfpms:
  - formats: [deb]
    maintainer: The memo authors
    description: Memory for coding agents that checks itself against git
    license: MIT
    section: devel
    recommends: [git]
    contents:
      - {src: build/man/*.1, dst: /usr/share/man/man1/}
      - {src: build/completions/memo.bash, dst: /usr/share/bash-completion/completions/memo}
      - {src: build/completions/memo.zsh, dst: /usr/share/zsh/vendor-completions/_memo}
      - {src: build/completions/memo.fish, dst: /usr/share/fish/vendor_completions.d/memo.fish}
      - {src: LICENSE, dst: /usr/share/doc/memo/copyright}

checksum:
  extra_files:
    - glob: dist/npm/*.tgz

changelog:
  disable: true
