# Builds on each system, and checks that all three commands write the same bytes.
name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: tools/test.sh
      - run: python3 tools/compare_builds.py build/umber --save linux.json
      - uses: actions/upload-artifact@v4
        with:
          name: digests
          path: linux.json

  others:
    needs: linux
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: windows-2025
            command: build/Release/umber.exe
          - system: macos-15
            generator: -G Xcode
            command: build/Release/umber
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: digests
      - run: cmake -B build ${{ matrix.generator }} -DUMBER_BUILD_TESTS=OFF
      - run: cmake --build build --config Release --parallel
      - run: python tools/compare_builds.py ${{ matrix.command }} --load linux.json
      - run: cmake --install build --config Release --prefix installed
