version: "2"

run:
  build-tags: [ci]
  timeout: 10m

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, unconvert]
  settings:
    misspell:
      mode: restricted
    depguard:
      # Imports point one way, from views down to the base. Only main.go and views know Fyne.
      rules:
        fyne:
          files: ["${base-path}/app/**", "${base-path}/agent/**", "${base-path}/tools/**", "${base-path}/variables/**", "${base-path}/charts/**", "${base-path}/internal/**"]
          deny:
            - {pkg: fyne.io, desc: only main.go and views may import Fyne}
        app:
          files: ["${base-path}/app/**", "!$test"]
          deny: [{pkg: wick/views}]
        agent:
          files: ["${base-path}/agent/**", "!$test"]
          deny: [{pkg: wick/views}, {pkg: wick/app}]
        tools:
          files: ["${base-path}/tools/**", "${base-path}/variables/**", "!$test"]
          deny: [{pkg: wick/views}, {pkg: wick/app}, {pkg: wick/agent}]
        alerts:
          files: ["${base-path}/internal/alerts/**", "!$test"]
          deny: [{pkg: wick/views}, {pkg: wick/app}, {pkg: wick/agent}, {pkg: wick/tools}, {pkg: wick/variables}]
        charts:
          files: ["${base-path}/charts/**", "!$test"]
          deny: [{pkg: wick/views}, {pkg: wick/app}, {pkg: wick/agent}, {pkg: wick/tools}, {pkg: wick/variables}]
        services:
          files: ["${base-path}/internal/trading/**", "${base-path}/internal/research/**", "!$test"]
          deny: [{pkg: wick/views}, {pkg: wick/app}, {pkg: wick/agent}, {pkg: wick/tools}, {pkg: wick/variables}, {pkg: wick/charts}]
        analysis:
          files: ["${base-path}/internal/analysis/**", "!$test"]
          deny: [{pkg: wick/views}, {pkg: wick/app}, {pkg: wick/agent}, {pkg: wick/tools}, {pkg: wick/variables}, {pkg: wick/charts}, {pkg: wick/internal/trading}, {pkg: wick/internal/research}]
        command:
          files: ["${base-path}/internal/command/**", "!$test"]
          deny: [{pkg: wick/views}, {pkg: wick/app}, {pkg: wick/agent}, {pkg: wick/tools}, {pkg: wick/variables}, {pkg: wick/charts}, {pkg: wick/internal/trading}, {pkg: wick/internal/research}, {pkg: wick/internal/analysis}]
        scope:
          files: ["${base-path}/internal/scope/**", "!$test"]
          deny: [{pkg: wick/views}, {pkg: wick/app}, {pkg: wick/agent}, {pkg: wick/tools}, {pkg: wick/variables}, {pkg: wick/charts}, {pkg: wick/internal/trading}, {pkg: wick/internal/research}, {pkg: wick/internal/analysis}, {pkg: wick/internal/command}]
        market:
          files: ["${base-path}/internal/market/**", "!$test"]
          deny: [{pkg: wick/views}, {pkg: wick/app}, {pkg: wick/agent}, {pkg: wick/tools}, {pkg: wick/variables}, {pkg: wick/charts}, {pkg: wick/internal/trading}, {pkg: wick/internal/research}, {pkg: wick/internal/analysis}, {pkg: wick/internal/command}, {pkg: wick/internal/scope}]
        base:
          files: ["${base-path}/internal/store/**", "${base-path}/internal/secrets/**", "${base-path}/internal/transport/**", "${base-path}/internal/schema/**", "${base-path}/internal/spelling/**", "${base-path}/internal/excerpt/**", "${base-path}/internal/clipboard/**", "${base-path}/internal/owner/**", "${base-path}/internal/console/**", "${base-path}/internal/crash/**", "${base-path}/internal/logfile/**", "!$test"]
          deny: [{pkg: wick/views}, {pkg: wick/app}, {pkg: wick/agent}, {pkg: wick/tools}, {pkg: wick/variables}, {pkg: wick/charts}, {pkg: wick/internal/trading}, {pkg: wick/internal/research}, {pkg: wick/internal/analysis}, {pkg: wick/internal/command}, {pkg: wick/internal/scope}, {pkg: wick/internal/market}]

formatters:
  enable: [gofmt]
