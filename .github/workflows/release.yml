# A tag such as v0.1.0 builds everything, drafts a release and deploys the playground.
# A run by hand only builds and tests.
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
  wheel:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2014"
      - name: Test the wheel
        env:
          PYTHONUTF8: "1"
        run: |
          wheels=(dist/*.whl)
          python -m pip install "${wheels[0]}[test]"
          python -m pytest
      - uses: actions/upload-artifact@v6
        with:
          name: release-wheel-${{ matrix.runner }}
          path: dist

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - name: Check that the tag names the version
        if: github.event_name == 'push'
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v6
        with:
          name: release-source
          path: dist

  binary:
    strategy:
      fail-fast: false
      matrix:
        # The containers have an old glibc. Zig, the usual way to one, would link its own `exp` and
        # `log`, whose last bits are not Python's.
        include:
          - { runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { runner: macos-15 }
          - { runner: macos-15-intel }
          - { runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      # Windows does not come with the runtime of Visual C++.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo test --locked --no-fail-fast
      - id: archive
        uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: subproblem
          include: LICENSE-APACHE,LICENSE-MIT,README.md
          locked: true
          # The last job uploads them all, once every one has been built.
          dry-run: true
          dry-run-intended: true
      - uses: actions/upload-artifact@v6
        with:
          name: release-binary-${{ matrix.runner }}
          path: ${{ steps.archive.outputs.tar || steps.archive.outputs.zip }}
          if-no-files-found: error

  playground:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: wasm32-unknown-unknown
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm --prefix playground ci && npm --prefix playground run build
      - uses: actions/upload-pages-artifact@v4
        with:
          path: playground/dist

  deploy:
    if: github.event_name == 'push'
    needs: playground
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  draft:
    if: github.event_name == 'push'
    needs: [wheel, source, binary]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: release-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- subproblem-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes subproblem-* SHA256SUMS
