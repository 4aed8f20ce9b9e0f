//! Writes model-labelled positions to a file.

use std::path::PathBuf;

use anyhow::Result;
use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::labeller::{Labeller, Split, WalkArgs};
use super::packed::HEADER;
use crate::files::{self, Replacement};
use crate::{flags, progress};

#[derive(clap::Args)]
pub struct GenerateArgs {
    /// The teacher: the network of Stockfish 15.1 or 17.1; of several, the mean is taken
    #[arg(long, num_args = 1.., required = true)]
    teacher: Vec<PathBuf>,
    #[command(flatten)]
    walk: WalkArgs,
    /// How many positions to write, in millions
    #[arg(long, value_parser = flags::millions)]
    millions: f64,
    /// Use the one opening in 64 that training data never starts from
    #[arg(long)]
    held_out: bool,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long)]
    out: PathBuf,
}

/// Positions are shuffled in blocks of this size, so that the trainer can read them in runs.
const BLOCK: u64 = 8_000_000;

pub fn run(args: &GenerateArgs) -> Result<()> {
    files::ensure_apart(&args.out, args.walk.seeds.iter().chain(&args.teacher))?;
    let split = if args.held_out {
        Split::HeldOut
    } else {
        Split::Training
    };
    let labeller = Labeller::open(&args.teacher, &args.walk, split)?;
    let mut file = Replacement::begin(&args.out)?;
    file.write(HEADER)?;

    let total = (args.millions * 1e6) as u64;
    let bar = progress::bar(total, "positions");
    let mut rng = SmallRng::seed_from_u64(args.seed);
    for start in (0..total).step_by(BLOCK as usize) {
        let positions = labeller.shuffled(BLOCK.min(total - start) as usize, &mut rng)?;
        file.write(bytemuck::cast_slice(&positions))?;
        bar.inc(positions.len() as u64);
    }
    file.commit()?;
    bar.finish_and_clear();
    vezir::text::say(format!(
        "{total} positions, {:.0} a second",
        total as f64 / bar.elapsed().as_secs_f64()
    ));
    Ok(())
}
