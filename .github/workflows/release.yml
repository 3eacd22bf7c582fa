# Builds and tries every platform's packages, and keeps them as artifacts. It publishes nothing.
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
  native:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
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
      - uses: actions/checkout@v5
        with: { persist-credentials: false }

      # Not `container:`, because actions can't run inside Alpine on arm64.
      - name: Build and try in a container
        if: matrix.image
        run: >-
          docker run --rm --env RUSTUP_TOOLCHAIN --volume "$PWD:/src" --workdir /src
          ${{ matrix.image }} .github/build-in-container.sh

      - if: ${{ !matrix.image }}
        uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - if: ${{ !matrix.image }}
        uses: actions/setup-node@v5
        with: { node-version: 20 }
      - name: Build and try
        if: ${{ !matrix.image }}
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          cargo xtask dist python node
          .github/try-packages.sh

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: |
            dist/*.whl
            dist/registry/snowmint-${{ matrix.platform }}-*.tgz
          if-no-files-found: error

  portable:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 20 }
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          cargo xtask dist
          .github/try-packages.sh
      # dist/snowmint-VERSION.tgz is left out: it holds one platform's addon.
      - uses: actions/upload-artifact@v4
        with:
          name: portable
          path: |
            dist/*.tar.gz
            dist/snowmint-wasm-*.tgz
            dist/inspector.html
            dist/registry/snowmint-[0-9]*.tgz
          if-no-files-found: error
