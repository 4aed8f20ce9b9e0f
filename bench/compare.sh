#!/bin/sh
# Plays the working tree against a git revision: bench/compare.sh REVISION [options of `vezir-tools match`]
set -eu
[ $# -ge 1 ] || { echo "usage: $0 REVISION [--sprt 0 10] [--openings FILE.epd] [--concurrency N] ..." >&2; exit 2; }
root=$(cd "$(dirname "$0")/.." && pwd)
commit=$(git -C "$root" rev-parse --verify "$1^{commit}")
shift

base="$root/target/compare"
if [ ! -x "$base/vezir-$commit" ]; then
    rm -rf "$base/source"
    mkdir -p "$base/source"
    # With new file times, cargo cannot mistake this revision for the one it built before.
    git -C "$root" archive "$commit" | tar -x -m -C "$base/source"
    cargo build --release --manifest-path "$base/source/Cargo.toml" --target-dir "$base"
    cp "$base/release/vezir" "$base/vezir-$commit"
fi
cargo build --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target" -p vezir
cargo build --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target" -p vezir-tools
# A copy, so that work can go on during the match.
cp "$root/target/release/vezir" "$base/vezir-working"
exec "$root/target/release/vezir-tools" match "$base/vezir-working" "$base/vezir-$commit" "$@"
