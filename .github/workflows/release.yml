# Makes the packages of a tag, tries each, and attaches them to a draft release. Publishing is left to a maintainer.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  source:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup default 1.95
      - run: scripts/package --no-wheel
      - run: scripts/test-install crates cargo-git pip-git
      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: dist

  # Each wheel is built from the source package, which has the pages.
  wheels:
    needs: source
    strategy:
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: source
          path: dist
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: mkdir unpacked && tar -xzf dist/*.tar.gz -C unpacked --strip-components=1
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: unpacked
          rust-toolchain: "1.95"
          # Clusters keep their C library for many years.
          manylinux: "2014"
          args: --release --out wheels
      - run: pip install unpacked/wheels/*.whl && python tests/installed.py rabbitstew
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: unpacked/wheels

  draft:
    needs: wheels
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
