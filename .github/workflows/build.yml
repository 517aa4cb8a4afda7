# Checks and builds every change. A tag such as v1.2.0 also publishes the binaries and the image.
name: Build

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  audit:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked cargo-audit
      - run: cargo audit

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older Ubuntu, so that the binary needs no recent glibc.
          - { name: linux-x86_64, runner: ubuntu-22.04 }
          - { name: linux-aarch64, runner: ubuntu-22.04-arm }
          - { name: macos-aarch64, runner: macos-15 }
          - { name: windows-x86_64, runner: windows-2025, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    env:
      ARCHIVE: galloper-${{ matrix.name }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      # The end-to-end tests need Linux, and run in the check job.
      - run: cargo test --locked --lib
      - run: cargo install --locked --path . --root installed
      - name: Pack
        run: |
          cp LICENSE .env.example installed/bin
          cd installed/bin
          ./galloper play --help
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "../../$ARCHIVE.zip" galloper.exe LICENSE .env.example
          else
            tar -czf "../../$ARCHIVE.tar.gz" galloper LICENSE .env.example
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.ARCHIVE }}
          path: ${{ env.ARCHIVE }}.*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [check, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - name: Publish the image
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          docker build --tag "$image:$GITHUB_REF_NAME" --tag "$image:latest" .
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker push --all-tags "$image"
      - name: Publish the binaries
        working-directory: archives
        run: |
          sha256sum galloper-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
