//! Finds magic numbers, and prints them as Rust source. `src/chess/magics.rs` holds the bishops'.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

#[path = "../../src/chess/rays.rs"]
mod rays;

pub fn print(seed: u64) {
    let mut rng = StdRng::seed_from_u64(seed);
    println!("//! Multipliers that hash the blockers of a sliding piece without a harmful collision.");
    println!("//!\n//! Written by `vezir-tools magics --seed {seed}`; the build script checks them.");
    for (name, steps) in [("ROOK", rays::ROOK), ("BISHOP", rays::BISHOP)] {
        println!("\n#[rustfmt::skip]\npub const {name}: [u64; 64] = [");
        for row in 0..16 {
            let factors = (0..4).map(|column| format!("{:#018x},", find(row * 4 + column, steps, &mut rng)));
            println!("    {}", factors.collect::<Vec<_>>().join(" "));
        }
        println!("];");
    }
}

/// Tries sparse random numbers until one sends blocker sets with different attacks to different slots.
fn find(square: usize, steps: rays::Steps, rng: &mut StdRng) -> u64 {
    let mask = rays::relevant_blockers(square, steps);
    let cases: Vec<(u64, u64)> =
        rays::subsets(mask).map(|set| (set, rays::slide(square, steps, set))).collect();
    let mut slots = vec![0; cases.len()];
    loop {
        let factor = rng.random::<u64>() & rng.random::<u64>() & rng.random::<u64>();
        slots.fill(0);
        let fits = cases.iter().all(|&(blockers, attacks)| {
            let slot = &mut slots[(blockers.wrapping_mul(factor) >> (64 - mask.count_ones())) as usize];
            [0, attacks].contains(&std::mem::replace(slot, attacks))
        });
        if fits {
            return factor;
        }
    }
}
