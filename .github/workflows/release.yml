# Builds and tests every platform's packages, keeps them as artifacts, and from a version tag publishes them.
# docs/releasing.md says what an owner must add first.
name: Release

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  versions:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - run: python3 .github/check_versions.py "$TAG"
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
      - if: github.event_name != 'push'
        run: echo "This run publishes nothing, since only pushing a version tag does that." | tee -a "$GITHUB_STEP_SUMMARY"

  native:
    name: ${{ matrix.platform }}
    needs: versions
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # Each is built on its own processor, so that it can be run too. AlmaLinux 8 has glibc 2.28, as Node 20 needs.
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, image: "almalinux:8" }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, image: "almalinux:8" }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, image: "alpine:3.22" }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, image: "alpine:3.22" }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: win32-x64-msvc, runner: windows-2025 }
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }

      # Not `container:`, because actions can't run inside Alpine on arm64.
      - name: Build and test in a container
        if: matrix.image
        run: >-
          docker run --rm --env RUSTUP_TOOLCHAIN --volume "$PWD:/src" --workdir /src
          ${{ matrix.image }} .github/build-in-container.sh

      - if: ${{ !matrix.image }}
        uses: actions/setup-python@v7
        with: { python-version: "3.11" }
      - if: ${{ !matrix.image }}
        uses: actions/setup-node@v7
        with: { node-version: 20 }
      - name: Build and test
        if: ${{ !matrix.image }}
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          cargo xtask dist python node
          .github/try-packages.sh
          .github/free-threaded.sh

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: |
            dist/*.whl
            dist/free-threaded/*.whl
            dist/registry/snowmint-${{ matrix.platform }}-*.tgz
          if-no-files-found: error

  portable:
    needs: versions
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-node@v7
        with: { node-version: 20 }
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          cargo xtask dist
          .github/try-packages.sh
        env:
          # The packages that snowmint depends on, and that publish.sh insists on.
          RELEASE_PLATFORMS: linux-x64-gnu linux-arm64-gnu linux-x64-musl linux-arm64-musl darwin-arm64 darwin-x64 win32-x64-msvc
      - name: Build the crates as a registry would hold them
        run: cargo package --locked --package snowmint-core --package snowmint-stores --package snowmint
      # dist/snowmint-VERSION.tgz is left out: it holds one platform's addon.
      - uses: actions/upload-artifact@v7
        with:
          name: portable
          path: |
            dist/*.tar.gz
            dist/snowmint-wasm-*.tgz
            dist/inspector.html
            dist/registry/snowmint-[0-9]*.tgz
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [native, portable]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    environment: release
    permissions:
      contents: read
      # For npm's trusted publishing.
      id-token: write
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/download-artifact@v8
        with: { path: dist, merge-multiple: true }
      # Trusted publishing needs npm 11.5.1 or later.
      - uses: actions/setup-node@v7
        with: { node-version: 24, package-manager-cache: false }
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          pipx install twine==7.0.0
      - run: .github/publish.sh
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
          PYPI_TOKEN: ${{ secrets.PYPI_TOKEN }}
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
          NPM_TRUSTED_PUBLISHING: ${{ vars.NPM_TRUSTED_PUBLISHING }}
