#!/bin/sh
# Fuzzes each parser for some seconds: fuzz/run.sh [SECONDS]. Needs `cargo install cargo-fuzz`.
set -eu
cd "$(dirname "$0")/.."
for parser in uci epd san pgn book network request data; do
    mkdir -p fuzz/corpus/$parser
    [ ! -f fuzz/seeds/$parser ] || cp fuzz/seeds/$parser fuzz/corpus/$parser/
    [ $parser != data ] || printf 'VezirDat\001\000\000\000%052d' 0 > fuzz/corpus/data/data
    PARSER=$parser cargo fuzz run --sanitizer none --debug-assertions --codegen-units 16 parsers fuzz/corpus/$parser \
        -- -max_total_time="${1:-60}" -timeout=10
done
