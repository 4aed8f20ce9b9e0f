# The checks that .ci/run makes, one function each.
# shellcheck shell=bash disable=SC2154

rust_format() {
    cargo fmt --all --check
}

rust_tests() {
    cargo test --workspace --locked
}

rust_lints() {
    cargo clippy --workspace --all-targets -- -D warnings
    cargo clippy --features tune -- -D warnings
    for features in "" pgn review; do
        cargo clippy --lib --no-default-features --features "$features" -- -D warnings
        # The library must not bring the program's crates along.
        cargo tree --no-default-features --features "$features" --edges normal --prefix none > "$work/crates"
        if grep -E '^(clap|hyper|tokio|indicatif) ' "$work/crates"; then return 1; fi
    done
}

rust_docs() {
    RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --document-private-items
}

python_lints() {
    ruff check --config .ci/ruff.toml .
    ruff format --config .ci/ruff.toml --check .
    mypy --config-file .ci/mypy.ini
}

page_lints() {
    npm run --silent --prefix tests/browser lint
}

script_lints() {
    shellcheck -x .ci/run .ci/install .ci/*.sh bench/*.sh fuzz/*.sh
}

workflow_lints() {
    actionlint .github/workflows/*.yml
}

tests_with_outside_data() {
    cargo test --workspace -- --ignored --skip the_first_teacher --skip the_second_teacher --skip the_released_
}

first_teacher() {
    (cd "$work" && echo "export_net teacher.nnue" | stockfish > /dev/null)
    VEZIR_TEACHER=$work/teacher.nnue cargo test --workspace -- --ignored the_first_teacher
}

second_teacher() {
    cargo test --workspace -- --ignored the_second_teacher
}

# What users stored with the first release must still open. Its tools are built for a short build, not for speed.
released_files() {
    mkdir "$work/released"
    git archive "$FIRST_RELEASE" | tar -x -C "$work/released"
    (cd "$work/released" && CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_OPT_LEVEL=1 \
        CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 cargo build -q --release --locked -p vezir-tools --target-dir target)
    VEZIR_RELEASED_TOOLS=$work/released/target/release/vezir-tools \
        VEZIR_RELEASED_NETWORK=$work/released/nets/vezir.nnue cargo test --workspace -- --ignored the_released_
}

# Made as OpenBench makes it. A profile would take a second build. The same one build gives the wheel.
build_release() {
    export PGO=no
    if has maturin; then export WHEEL=$work/wheel; fi
    if has make; then make -j EXE="$VEZIR" EVALFILE="$PWD/nets/vezir.nnue"; else bench/pgo.sh "$VEZIR"; fi
}

perftree_script() {
    test "$(bench/perftree.sh 2 "4k3/8/8/8/8/8/8/4K2R w K - 0 1" "e1g1 e8e7" | tail -n 1)" = 91
}

perft_suites() {
    "$VEZIR" perft --suite "$VEZIR_TEST_DATA/perft/tricky.epd"
    for suite in random chess960; do
        "$VEZIR" perft --suite "$VEZIR_TEST_DATA/perft/$suite.epd" --max-depth 4 --threads 2
    done
}

protocol_cases() {
    for cases in tests/uci-cases/*.json; do python3 tests/uci-cases/run.py "$VEZIR" "$cases"; done
}

clients() {
    pytest -q -rs tests/clients
}

# A fresh environment, with nothing on the PATH, runs the example of the wheel's README.
wheel() (
    example=$(awk '/^```/ { inside = /python/; next } inside' python/README.md)
    python_chess=$(python3 -c 'import chess; print(chess.__path__[0])')
    cd "$work" || exit
    python3 -m venv --without-pip fresh
    python3 -m pip -q --python fresh/bin/python install --no-index wheel/*.whl
    cp -r "$python_chess" fresh/lib/python*/site-packages/
    PATH='' fresh/bin/python -c "$example" | grep -Ex '([a-h][1-8]){2}'
)

board_in_chromium() {
    npm run --silent --prefix tests/browser test:chromium
}

board_in_firefox() {
    npm run --silent --prefix tests/browser test:firefox
}

# Fails unless the command counts the nodes that the fastest instruction set does.
searches_alike() {
    local expected found
    expected=$("$VEZIR" bench 6 | grep -Eo '^[0-9]+ nodes')
    found=$("$@" bench 6 | grep -Eo '^[0-9]+ nodes')
    echo "$found: $*"
    [ "$found" = "$expected" ]
}

# The engine lists what the machine has when it refuses a name.
instruction_sets() {
    local refusal
    if refusal=$(VEZIR_ISA=none "$VEZIR" bench 1 2>&1); then return 1; fi
    for isa in $(echo "${refusal##*: }" | tr -d ,); do searches_alike env VEZIR_ISA="$isa" "$VEZIR"; done
}

oldest_cpu() {
    searches_alike qemu-x86_64 -cpu qemu64 "$VEZIR"
}

build_npm() {
    if has npm && has npm/node_modules && has wasm32; then with_wasm32 npm run --silent --prefix npm build; fi
}

npm_in_node() {
    npm run --silent --prefix npm lint
    node --test npm/test/node.test.js npm/test/api.test.js
}

npm_in_browser() {
    node --test npm/test/browser.test.js
}
