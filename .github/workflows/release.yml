# A tag such as v0.1.0 makes a draft release with a program and a wheel for each platform.
# A run by hand builds the same files and releases nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      # For the workflow that `skillsift init` writes.
      SKILLSIFT_ACTION: ${{ github.repository }}@${{ github.sha }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: 2_28
          docker-options: --env SKILLSIFT_ACTION
          rust-toolchain: "1.95"
          args: --release --out wheels
      - name: Try the wheel
        run: |
          python -m pip install --no-index wheels/*.whl
          skillsift check corpus/claude-code --fail-on never
      - name: Compare the version with the tag
        if: github.ref_type == 'tag'
        run: test "$(skillsift --version)" = "skillsift ${GITHUB_REF_NAME#v}"
      - name: Pack the wheel's program by itself
        run: |
          name=skillsift-$TARGET
          mkdir dist "$name"
          python -m zipfile --extract wheels/*.whl unpacked
          install -m 755 unpacked/*.data/scripts/skillsift* "$name"
          cp README.md LICENSE-APACHE LICENSE-MIT "$name"
          cp wheels/*.whl dist
          if [[ $RUNNER_OS == Windows ]]; then
            python -m zipfile --create "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum skillsift* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes skillsift* SHA256SUMS
