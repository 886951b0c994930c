name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # In CI on Debian, xtask unpacks a Godot that comes with export templates and an OpenXR runtime.
    container: rust:1-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
      - run: cargo xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/libraries/libembrace.macos.dylib
          if-no-files-found: error

  linux:
    runs-on: ubuntu-24.04
    # The Linux library needs the glibc that it is built with, and Debian 11 has 2.31.
    container: rust:1-bullseye
    steps:
      - uses: actions/checkout@v4
      - run: cargo xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/libraries/libembrace.linux.x86_64.so
          if-no-files-found: error

  package:
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: "{linux,macos}"
          merge-multiple: true
          path: prebuilt
      - name: Install the toolchains
        run: |
          sudo apt-get update
          sudo apt-get install --yes gcc-mingw-w64-x86-64
          rustup target add x86_64-pc-windows-gnu aarch64-linux-android
          cargo install --locked cargo-ndk
      - run: cargo xtask package --require-all --prebuilt prebuilt
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: dist/embrace-*.zip
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
      # This fails if the tag is not the version in Cargo.toml.
      - run: gh release create "$GITHUB_REF_NAME" "embrace-${GITHUB_REF_NAME#v}.zip" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
