name: Wick

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # Under CI=true the tests insist on third-party recordings that are not in the repository.
  CI: "false"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version

      - name: Test and start on Linux
        if: runner.os == 'Linux'
        run: |
          .ci/run
          make build
          sudo apt-get install -y xauth
          xvfb-run -a sh packaging/startup.sh bin/wick

      # These runners may offer no accelerated OpenGL, which the window toolkit asks for.
      - name: Test and start on macOS
        if: runner.os == 'macOS'
        run: |
          make test build
          OPENGL=optional sh packaging/startup.sh bin/wick

      - name: Install a compiler and software OpenGL on Windows
        if: runner.os == 'Windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          path-type: inherit
          install: mingw-w64-ucrt-x86_64-gcc mingw-w64-ucrt-x86_64-mesa
      - name: Test and start on Windows
        if: runner.os == 'Windows'
        shell: msys2 {0}
        run: |
          # Not "make test", whose Python environment has Unix paths. The tests that need it are skipped.
          go test -race -tags ci ./...
          go build -ldflags '-H windowsgui' -o bin/wick.exe .
          go build -o bin/wick.com ./packaging/windows/terminal
          cp /ucrt64/bin/opengl32.dll bin/
          bin/wick.com --version
          GALLIUM_DRIVER=llvmpipe sh packaging/startup.sh bin/wick.exe

  package-linux-windows:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    # A program needs the C library of the system that built it, so this is the oldest one supported.
    container: buildpack-deps:bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Check the tag against FyneApp.toml
        run: grep -Fx "Version = \"${GITHUB_REF_NAME#v}\"" FyneApp.toml
      - run: git config --global --add safe.directory "$PWD"
      - run: make package-linux
        env:
          MAINTAINER: ${{ vars.MAINTAINER }}
      - name: Package for Windows, signing if there is a certificate
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
        run: |
          if [ -n "$CERTIFICATE" ]; then
            export WINDOWS_CERTIFICATE=$RUNNER_TEMP/windows.p12
            base64 --decode <<<"$CERTIFICATE" >"$WINDOWS_CERTIFICATE"
          fi
          make package-windows
      - uses: actions/upload-artifact@v4
        with:
          name: linux-windows
          path: dist/wick*

  package-macos:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: macos-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Package, signing and notarising if the secrets are set
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
        run: |
          if [ -n "$CERTIFICATE" ]; then
            keychain=$RUNNER_TEMP/signing.keychain-db password=$(uuidgen)
            base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/macos.p12"
            security create-keychain -p "$password" "$keychain"
            security set-keychain-settings -lut 7200 "$keychain"
            security unlock-keychain -p "$password" "$keychain"
            security import "$RUNNER_TEMP/macos.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
            security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
            security list-keychains -d user -s "$keychain"
            export MACOS_IDENTITY="Developer ID Application"
            if [ -n "$APPLE_ID" ]; then
              export MACOS_NOTARY_PROFILE=wick MACOS_NOTARY_KEYCHAIN=$keychain
              xcrun notarytool store-credentials wick --keychain "$keychain" \
                --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_APP_PASSWORD"
            fi
          fi
          make package-macos
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/wick*

  release:
    needs: [package-linux-windows, package-macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Attach the installers to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum wick* >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" >/dev/null || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber wick* SHA256SUMS
