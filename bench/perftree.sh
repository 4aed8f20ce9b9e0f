#!/bin/sh
# For perftree, which calls: SCRIPT DEPTH FEN [MOVES]. Run `cargo build --release` first.
exec "${VEZIR:-$(dirname "$0")/../target/release/vezir}" perft "$1" --divide --fen "$2" --moves "${3:-}"
