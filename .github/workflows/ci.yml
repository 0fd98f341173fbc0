name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v6
      - run: .ci/run
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest, macos-15-intel]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install without a compiler
        run: python -m pip install --only-binary ':all:' .
      - if: runner.os == 'Linux'
        run: scripts/system-packages.sh pdf
      - if: runner.os == 'macOS'
        run: brew install pango
      - if: runner.os == 'Windows'
        shell: pwsh
        run: C:\msys64\usr\bin\bash -lc 'pacman -S --noconfirm mingw-w64-ucrt-x86_64-pango'
      - name: Use each format
        run: |
          # Set here, because macOS drops DYLD variables when it starts the system's bash.
          if [ "$RUNNER_OS" = macOS ]; then
            DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib"
            export DYLD_FALLBACK_LIBRARY_PATH
          fi
          python .github/workflows/smoke.py
  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: ./
        with:
          bank: sample_items.yaml
          outputs: out/sample.pdf
