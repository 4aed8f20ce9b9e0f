//! What makes and measures Vezir. None of it is shipped in the engine.

mod data;
mod magics;
mod openings;
mod progress;
mod train;

use clap::Parser;

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Find magic numbers for sliding attacks, and print them as Rust source
    Magics {
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Write positions labelled by the teacher network
    Generate(data::generate::Args),
    /// Train a network, and write it in the engine's format
    Train(train::Args),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Magics { seed } => magics::print(seed),
        Command::Generate(args) => data::generate::run(&args)?,
        // Inside the pool, the training loop hands out work without waking a thread each step.
        Command::Train(args) => rayon::scope(|_| train::run(&args))?,
    }
    Ok(())
}
