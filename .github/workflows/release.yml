name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  program:
    strategy:
      matrix:
        include:
          # With musl the program is static, so it runs on any distribution, however old, and on Android.
          - { os: ubuntu-24.04, name: vezir-linux-x86_64, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, name: vezir-linux-aarch64, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, name: vezir-macos-aarch64, target: aarch64-apple-darwin }
          - { os: macos-15-intel, name: vezir-macos-x86_64, target: x86_64-apple-darwin }
          - os: windows-latest
            name: vezir-windows-x86_64
            target: x86_64-pc-windows-msvc
            flags: -C target-feature=+crt-static
    runs-on: ${{ matrix.os }}
    env:
      NAME: ${{ matrix.name }}
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install stable --target "$TARGET" --component llvm-tools && rustup default stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint .ci/requirements.txt chess maturin
      - run: mkdir "$NAME" && PGO=yes WHEEL=dist bench/pgo.sh "$NAME/vezir"
      - run: ./"$NAME"/vezir bench | grep -Eo '^[0-9]+ nodes' > "dist/$NAME.nodes"
      - if: runner.os == 'Linux'
        run: file "$NAME/vezir" | grep -E 'static(ally|-pie) linked'
      - name: Play a move with the wheel
        run: |
          python -m pip install dist/*.whl
          awk '/^```/ { inside = /python/; next } inside' python/README.md | python | grep -E '^([a-h][1-8]){2}'
      # A bare download loses its execute bit, and an archive keeps it.
      - name: Pack the program
        run: |
          cp LICENSE-* README.md "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$NAME.zip" "$NAME"; else tar -czf "dist/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist/*

  npm:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install stable --target wasm32-unknown-unknown && rustup default stable
      - run: npm ci && npm pack --pack-destination ..
        working-directory: npm
      - run: node npm/cli.js bench | grep -Eo '^[0-9]+ nodes' > vezir-npm.nodes
      - uses: actions/upload-artifact@v7
        with:
          name: vezir-npm
          path: vezir-*

  publish:
    needs: [program, npm]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Check that every build searches alike
        run: test "$(sort -u ./*.nodes | wc -l)" = 1 && rm ./*.nodes
      - run: sha256sum vezir* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" vezir* SHA256SUMS --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
