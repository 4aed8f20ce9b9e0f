//! Fills the sliders' attack tables, and picks the network to embed (`EVALFILE`, or the shipped one).

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

#[path = "src/chess/magics.rs"]
mod magics;
#[path = "src/chess/rays.rs"]
mod rays;

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("sliders.rs"), bishop_tables() + &rook_tables())
        .expect("OUT_DIR is writable");

    let chosen = env::var_os("EVALFILE").filter(|path| !path.is_empty());
    // Relative to `src/eval`. Cargo does not run this again in a copied checkout, so a full path would go stale.
    let network = PathBuf::from("../..").join(chosen.unwrap_or_else(|| "nets/vezir.nnue".into()));
    println!("cargo::rustc-env=VEZIR_NETWORK={}", network.display());
    println!("cargo::rerun-if-env-changed=EVALFILE");
    println!("cargo::rerun-if-changed=build.rs");
}

/// Rust source for `BISHOPS` and the `BISHOP_ATTACKS` that they index.
fn bishop_tables() -> String {
    let mut source = String::from("static BISHOPS: [Magic; 64] = [");
    let mut table: Vec<u64> = Vec::new();
    for (square, factor) in magics::BISHOP.into_iter().enumerate() {
        let mask = rays::relevant_blockers(square, rays::BISHOP);
        let offset = table.len();
        let shift = 64 - mask.count_ones();
        table.resize(offset + (1 << mask.count_ones()), 0);
        for blockers in rays::subsets(mask) {
            let slot = &mut table[offset + (blockers.wrapping_mul(factor) >> shift) as usize];
            let attacks = rays::slide(square, rays::BISHOP, blockers);
            assert!(
                *slot == 0 || *slot == attacks,
                "the magic for square {square} collides"
            );
            *slot = attacks;
        }
        write!(
            source,
            "Magic {{ mask: {mask}, factor: {factor}, offset: {offset}, shift: {shift} }},"
        )
        .unwrap();
    }
    // A power of two lets a mask stand in for the bounds check.
    table.resize(table.len().next_power_of_two(), 0);
    format!(
        "{source}];\nstatic BISHOP_ATTACKS: [u64; {}] = {table:?};\n",
        table.len()
    )
}

/// Rust source for a rook's attacks along the first rank and along the a-file. Each table is indexed by
/// the rook's place on that line, and by the six squares between its ends.
fn rook_tables() -> String {
    let mut rank = [[0; 64]; 8];
    let mut file = [[0; 64]; 8];
    for place in 0..8 {
        for inner in 0..64 {
            rank[place][inner] = rays::slide(place, rays::ROOK, (inner as u64) << 1) as u8;
            let blockers = (0..6)
                .map(|bit| (inner as u64 >> bit & 1) << (8 * bit + 8))
                .sum();
            file[place][inner] =
                rays::slide(8 * place, rays::ROOK, blockers) & 0x0101_0101_0101_0101;
        }
    }
    format!(
        "static RANK_ATTACKS: [[u8; 64]; 8] = {rank:?};\nstatic FILE_ATTACKS: [[u64; 64]; 8] = {file:?};\n"
    )
}
