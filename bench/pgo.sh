#!/bin/sh
# Builds the engine with profile-guided optimisation, as FILE: bench/pgo.sh FILE [CARGO_ARGUMENT...]
#
# That needs an llvm-profdata of rustc's own LLVM version (`rustup component add llvm-tools`). Without one,
# or with PGO=no, this makes an ordinary release build; PGO=yes fails instead.
# TARGET names a Rust target other than the host's, which this machine must be able to run.
# WHEEL names a folder for the Python wheel. Then maturin makes the last build, which gives both it and FILE.
set -eu
file=$1
shift
host=$(rustc -vV | sed -n 's/^host: //p')
target=${TARGET:-$host}
case $target in *windows*) suffix=.exe ;; *) suffix= ;; esac
program=target/$target/release/vezir$suffix
# rustc runs in other folders, and needs full paths. Only Git's shell for Windows has `pwd -W`.
here() { pwd -W 2> /dev/null || pwd; }
root=$(here)
last_builder=cargo
if [ -n "${WHEEL:-}" ]; then
    last_builder=maturin
    wheel=$(mkdir -p "$WHEEL" && cd "$WHEEL" && here)
fi

# build BUILDER FLAG [CARGO_ARGUMENT...]
# Naming the target keeps the flags away from build scripts.
build() (
    builder=$1
    flag=$2
    shift 2
    # RUSTFLAGS is split at spaces, and FLAG may hold a path. This variable is split at the character 0x1f.
    # shellcheck disable=SC2086
    flags=$(printf '%s\037' ${CARGO_ENCODED_RUSTFLAGS:+"$CARGO_ENCODED_RUSTFLAGS"} ${RUSTFLAGS:-} ${flag:+"$flag"})
    export CARGO_ENCODED_RUSTFLAGS="${flags%?}"
    if [ "$builder" = maturin ]; then
        cp LICENSE-* python/
        cd python
        # A static program runs on every Linux, but pip looks for a tag that names its own C library.
        case $target in *musl) set -- "$@" --compatibility manylinux2014 musllinux_1_1 ;; esac
        maturin build --release --locked --target "$target" --target-dir "$root/target" --out "$wheel" "$@"
    else
        cargo build --release --locked --target "$target" --target-dir target "$@"
    fi
)

find_profdata() {
    llvm=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
    for tool in "$(rustc --print sysroot)/lib/rustlib/$host/bin/llvm-profdata" "llvm-profdata-$llvm" llvm-profdata; do
        if "$tool" merge --version 2> /dev/null | grep -q "LLVM version $llvm\."; then
            echo "$tool"
            return
        fi
    done
    echo "There is no llvm-profdata of LLVM $llvm, so there can be no profile-guided optimisation." >&2
    return 1
}

# Each instruction set has its own copy of the search, and each copy needs its own profile.
record_profile() {
    for isa in avx512 avx2 neon portable; do
        VEZIR_ISA=$isa LLVM_PROFILE_FILE=$folder/probe "$program" bench 1 > /dev/null 2>&1 || continue
        VEZIR_ISA=$isa LLVM_PROFILE_FILE=$folder/$isa.profraw "$program" bench 11 > /dev/null
    done
}

if [ "${PGO:-}" != no ] && profdata=$(find_profdata); then
    folder=target/profile
    rm -rf $folder
    build cargo -Cprofile-generate "$@"
    record_profile
    # Sparse, because code with counts of zero would be optimised for size, and that would be the search
    # for every instruction set that this machine lacks.
    "$profdata" merge --sparse -o $folder/merged $folder/*.profraw
    build $last_builder "-Cprofile-use=$root/$folder/merged" "$@"
else
    [ "${PGO:-}" != yes ]
    build $last_builder "" "$@"
fi
cp "$program" "$file$suffix"
