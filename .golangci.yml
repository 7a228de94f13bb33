version: "2"

run:
  build-tags: [compat, integration]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point down the list in docs/architecture.md, never up.
    depguard:
      rules:
        catalog:
          files: ["**/catalog/**", "!$test"]
          deny:
            - pkg: runnel.example/runnel/internal
              desc: components use only the public packages
        public:
          files: ["**/component/*.go", "**/component/service/**", "**/expression/**", "!$test"]
          list-mode: lax
          allow: [runnel.example/runnel/internal/suggest]
          deny:
            - pkg: runnel.example/runnel/internal
              desc: the public API stands below the engine
            - pkg: runnel.example/runnel/catalog
              desc: the public API stands below the catalog
        flow:
          files: ["**/internal/flow/**", "!$test"]
          deny:
            - {pkg: runnel.example/runnel/internal/store, desc: the document has no running state}
            - {pkg: runnel.example/runnel/internal/engine, desc: the document has no running state}
        store:
          files: ["**/internal/store/**", "!$test"]
          deny:
            - {pkg: runnel.example/runnel/component, desc: the store knows no processor}
            - {pkg: runnel.example/runnel/catalog, desc: the store knows no processor}
            - {pkg: runnel.example/runnel/internal/engine, desc: imports point down}
        engine:
          files: ["**/internal/engine/**", "!$test"]
          deny:
            - {pkg: runnel.example/runnel/catalog, desc: the engine is handed its catalog}
        below-control:
          files: ["**/internal/engine/**", "**/internal/store/**", "**/internal/flow/**", "!$test"]
          deny:
            - {pkg: runnel.example/runnel/internal/control, desc: imports point down}
            - {pkg: runnel.example/runnel/internal/monitor, desc: imports point down}
        control:
          files: ["**/internal/control/**", "!$test"]
          deny:
            - {pkg: runnel.example/runnel/internal/monitor, desc: imports point down}
        below-node:
          files: ["**/internal/control/**", "**/internal/monitor/**", "**/internal/engine/**", "**/internal/store/**", "**/internal/flow/**", "**/internal/asset/**", "**/internal/auth/**", "**/internal/search/**", "!$test"]
          deny:
            - {pkg: runnel.example/runnel/internal/node, desc: imports point down}
            - {pkg: runnel.example/runnel/internal/api, desc: imports point down}
            - {pkg: runnel.example/runnel/internal/server, desc: imports point down}
            - {pkg: runnel.example/runnel/internal/cli, desc: imports point down}
        node:
          files: ["**/internal/node/**", "!$test"]
          deny:
            - {pkg: runnel.example/runnel/internal/api, desc: imports point down}
            - {pkg: runnel.example/runnel/internal/server, desc: imports point down}
            - {pkg: runnel.example/runnel/internal/cli, desc: imports point down}
        api:
          files: ["**/internal/api/**", "!$test"]
          deny:
            - {pkg: runnel.example/runnel/internal/server, desc: imports point down}
            - {pkg: runnel.example/runnel/internal/cli, desc: imports point down}
        server:
          files: ["**/internal/server/**", "!$test"]
          deny:
            - {pkg: runnel.example/runnel/internal/cli, desc: imports point down}
  exclusions:
    presets: [std-error-handling, comments]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
