//! Finds the bishops' [magic numbers](https://www.chessprogramming.org/Magic_Bitboards), and prints them
//! as the source of `src/chess/magics.rs`.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use vezir::text::say;

#[expect(dead_code, reason = "rooks need no magics")]
#[path = "../../src/chess/rays.rs"]
mod rays;

pub fn print(seed: u64) {
    let mut rng = StdRng::seed_from_u64(seed);
    say("//! Multipliers that hash the blockers of a bishop without a harmful collision.");
    say(format!(
        "//!\n//! Written by `vezir-tools magics --seed {seed}`; the build script checks them."
    ));
    say("\n#[rustfmt::skip]\npub const BISHOP: [u64; 64] = [");
    for row in 0..16 {
        let factors = (0..4).map(|column| format!("{:#018x},", find(row * 4 + column, &mut rng)));
        say(format!("    {}", factors.collect::<Vec<_>>().join(" ")));
    }
    say("];");
}

/// Tries sparse random numbers until one sends blocker sets with different attacks to different slots.
fn find(square: usize, rng: &mut StdRng) -> u64 {
    let mask = rays::relevant_blockers(square, rays::BISHOP);
    let cases: Vec<(u64, u64)> = rays::subsets(mask)
        .map(|set| (set, rays::slide(square, rays::BISHOP, set)))
        .collect();
    let mut slots = vec![0; cases.len()];
    loop {
        let factor = rng.random::<u64>() & rng.random::<u64>() & rng.random::<u64>();
        slots.fill(0);
        let fits = cases.iter().all(|&(blockers, attacks)| {
            let slot =
                &mut slots[(blockers.wrapping_mul(factor) >> (64 - mask.count_ones())) as usize];
            [0, attacks].contains(&std::mem::replace(slot, attacks))
        });
        if fits {
            return factor;
        }
    }
}
