name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Slurm's tests need root, and Debian has the Chromium and the Blender that the others use.
  linux:
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: apt-get update && apt-get install --yes python3-venv python3-dev
      - run: .ci/run

  other:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup default 1.95
      - run: cargo test --locked --no-fail-fast
      - run: pip install --config-settings=build-args=--profile=dev ".[pettingzoo]" pytest mujoco
      - run: pytest tests/test_python_*.py
        env:
          RABBITSTEW: target/debug/rabbitstew
