name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
          - { os: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - run: git config --global core.autocrlf false && git config --global core.symlinks true
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 18
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools zsh
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      # The standard library differs with musl, and no other job builds for it.
      - if: runner.os == 'Linux'
        run: cargo test --workspace --locked --target "$TARGET"
      - run: pipx install maturin==1.16.0
      - run: scripts/package --target "$TARGET" archive npm wheel
      - if: runner.os != 'Windows'
        run: scripts/test-packages archive npm npx wheel
      - if: runner.os == 'Windows'
        run: node packaging/check-mcp.js "target/$TARGET/release/moth-mcp.exe"
      - if: matrix.target == 'x86_64-unknown-linux-musl'
        run: scripts/package crates && scripts/test-packages crates git
      # Every job packs the launcher package; one copy is enough.
      - if: matrix.target != 'x86_64-unknown-linux-musl'
        run: rm dist/npm/moth-mcp-[0-9]*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/

  draft:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Check that the tag names the version
        run: test -f "crates/moth-mcp-${GITHUB_REF_NAME#v}.crate"
      - name: Attach the packages to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mv npm/* crates/* . && rmdir npm crates
          sha256sum -- moth* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
