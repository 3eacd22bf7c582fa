# Builds and tests every platform's packages, rehearses their release, and from a version tag publishes them.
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
  # Otherwise the addon's C is compiled for the runner's own version of macOS.
  MACOSX_DEPLOYMENT_TARGET: "11.0"

defaults:
  run:
    shell: bash

jobs:
  versions:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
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
          - { platform: windows-x64, runner: windows-2025 }
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }

      # Not `container:`, because actions can't run inside Alpine on arm64.
      - name: Build and test in a container
        if: matrix.image
        run: >-
          docker run --rm --env RUSTUP_TOOLCHAIN --volume "$PWD:/src" --workdir /src
          ${{ matrix.image }} .github/build-in-container.sh

      - if: ${{ !matrix.image }}
        uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with: { python-version: "3.11" }
      - if: ${{ !matrix.image }}
        uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with: { node-version: 20, package-manager-cache: false }
      - name: Build and test
        if: ${{ !matrix.image }}
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          cargo xtask dist python node
          .github/try-packages.sh
          .github/free-threaded.sh

      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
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
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with: { node-version: 20, package-manager-cache: false }
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          cargo xtask dist
        env:
          # The packages that snowmint depends on, and that publish.py insists on.
          RELEASE_PLATFORMS: linux-x64-gnu linux-arm64-gnu linux-x64-musl linux-arm64-musl darwin-arm64 darwin-x64 windows-x64
      # dist/snowmint-VERSION.tgz is left out: it holds one platform's addon.
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: portable
          path: |
            dist/*.tar.gz
            dist/snowmint-wasm-*.tgz
            dist/inspector.html
            dist/registry/snowmint-[0-9]*.tgz
          if-no-files-found: error

  rehearsal:
    needs: [native, portable]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with: { path: dist, merge-multiple: true }
      # `npm trust` needs npm 11.15 or later.
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with: { node-version: 26, package-manager-cache: false }
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          cargo xtask rehearse built

  # Only this job may publish, so it compiles nothing and installs no library.
  publish:
    if: github.event_name == 'push'
    needs: rehearsal
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    environment: release
    permissions:
      contents: read
      id-token: write # Each registry exchanges this job's identity for a short-lived token.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with: { path: dist, merge-multiple: true }
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with: { node-version: 26, package-manager-cache: false }
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          pipx install "$(cat .github/requirements.txt)"
      - id: crates
        uses: rust-lang/crates-io-auth-action@c6f97d42243bad5fab37ca0427f495c86d5b1a18 # v1.0.5
      - run: >-
          python3 .github/publish.py "$GITHUB_REF_NAME" --repository "$GITHUB_REPOSITORY" --public |
          tee -a "$GITHUB_STEP_SUMMARY"
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.crates.outputs.token }}
