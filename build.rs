//! Fills the magic attack table, and picks the network to embed (`EVALFILE`, or the shipped one).

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

#[path = "src/chess/magics.rs"]
mod magics;
#[path = "src/chess/rays.rs"]
mod rays;

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("sliders.rs"), slider_tables()).expect("OUT_DIR is writable");

    let chosen = env::var_os("EVALFILE").filter(|path| !path.is_empty());
    // Relative to `src/eval`. Cargo does not run this again in a copied checkout, so a full path would go stale.
    let network = PathBuf::from("../..").join(chosen.unwrap_or_else(|| "nets/vezir.nnue".into()));
    println!("cargo::rustc-env=VEZIR_NETWORK={}", network.display());
    println!("cargo::rerun-if-env-changed=EVALFILE");
    println!("cargo::rerun-if-changed=build.rs");
}

/// Rust source for `ROOKS`, `BISHOPS` and the `SLIDER_ATTACKS` that they index.
fn slider_tables() -> String {
    let mut source = String::new();
    let mut table: Vec<u64> = Vec::new();
    for (name, steps, factors) in
        [("ROOKS", rays::ROOK, magics::ROOK), ("BISHOPS", rays::BISHOP, magics::BISHOP)]
    {
        write!(source, "static {name}: [Magic; 64] = [").unwrap();
        for (square, factor) in factors.into_iter().enumerate() {
            let mask = rays::relevant_blockers(square, steps);
            let (offset, shift) = (table.len(), 64 - mask.count_ones());
            table.resize(offset + (1 << mask.count_ones()), 0);
            for blockers in rays::subsets(mask) {
                let slot = &mut table[offset + (blockers.wrapping_mul(factor) >> shift) as usize];
                let attacks = rays::slide(square, steps, blockers);
                assert!(*slot == 0 || *slot == attacks, "the magic for square {square} collides");
                *slot = attacks;
            }
            write!(source, "Magic {{ mask: {mask}, factor: {factor}, offset: {offset}, shift: {shift} }},")
                .unwrap();
        }
        writeln!(source, "];").unwrap();
    }
    // A power of two lets a mask stand in for the bounds check.
    table.resize(table.len().next_power_of_two(), 0);
    writeln!(source, "static SLIDER_ATTACKS: [u64; {}] = {table:?};", table.len()).unwrap();
    source
}
