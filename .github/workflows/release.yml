name: Release

on:
  push:
    tags: ["v*"]

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, name: vezir-linux-x86_64 }
          - { os: ubuntu-22.04-arm, name: vezir-linux-aarch64 }
          - { os: windows-latest, name: vezir-windows-x86_64, suffix: .exe, flags: -C target-feature=+crt-static }
          - { os: macos-latest, name: vezir-macos-aarch64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      FILE: ${{ matrix.name }}${{ matrix.suffix }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: cargo build --release --locked
      - run: cp "target/release/vezir${{ matrix.suffix }}" "$FILE"
      - run: ./"$FILE" bench | tail -n 1 | cut -d ' ' -f 1 > "$FILE.nodes"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ matrix.name }}*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that every build searches alike
        run: test "$(sort -u ./*.nodes | wc -l)" = 1 && rm ./*.nodes
      - run: sha256sum vezir-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" vezir-* SHA256SUMS --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
