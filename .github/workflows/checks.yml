name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Install a virtual display and software OpenGL
        if: runner.os == 'Linux'
        run: sudo python3 -B -c "from bootstrap.checks import set_up_display; set_up_display()"
      - name: Install software OpenGL
        if: runner.os == 'Windows'
        uses: ssciwr/setup-mesa-dist-win@v2
      - run: python run.py test

  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux download runs only where glibc is at least as new as the builder's.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python run.py build
      - name: Train with the download
        run: ./dist/Outlearn/outlearn train cartpole/classic
      - uses: actions/upload-artifact@v4
        with:
          name: Outlearn-${{ runner.os }}
          path: dist/Outlearn-*
          compression-level: 0
