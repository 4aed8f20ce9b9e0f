//! What makes and measures Vezir. None of it is shipped in the engine.

mod arena;
mod columns;
mod data;
mod files;
mod flags;
mod games;
mod human;
mod identity;
mod magics;
mod progress;
mod reorder;
mod shrink;
mod simd;
mod train;
mod wdl;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Play a match between two UCI engines
    Match(Box<arena::MatchArgs>),
    /// Fit the win-draw-loss model to games
    FitWdl(wdl::FitArgs),
    /// Find magic numbers for bishops' attacks, and print them as Rust source
    Magics {
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Write positions labelled by the teacher network
    Generate(data::generate::GenerateArgs),
    /// Train a network, and write it in the engine's format
    Train(Box<train::TrainArgs>),
    /// Order a network's columns so that the engine runs it faster, with the same scores
    Reorder(reorder::ReorderArgs),
    /// Cut a network down to a smaller shape, to train on from there
    Shrink(shrink::ShrinkArgs),
    /// Train the model behind limited strength on people's games
    TrainHuman(human::train::TrainArgs),
    /// Compare that model with the people of the held-out games, as JSON
    MeasureHuman(human::measure::MeasureArgs),
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> anyhow::Result<()> {
    vezir::network::Isa::requested()?;
    match command {
        Command::Match(args) => arena::run(&args)?,
        Command::FitWdl(args) => wdl::run(&args)?,
        Command::Magics { seed } => magics::print(seed),
        Command::Generate(args) => data::generate::run(&args)?,
        // Inside the pool, the training loop hands out work without waking a thread each step.
        Command::Train(args) => rayon::scope(|_| train::run(&args))?,
        Command::Reorder(args) => reorder::run(&args)?,
        Command::Shrink(args) => shrink::run(&args)?,
        Command::TrainHuman(args) => rayon::scope(|_| human::train::run(&args))?,
        Command::MeasureHuman(args) => human::measure::run(&args)?,
    }
    Ok(())
}
