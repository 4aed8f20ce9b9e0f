//! Trains the network on the CPU.

mod batch;
mod checkpoint;
pub mod columns;
mod head;
mod loss;
mod math;
mod model;
mod sparse;
mod zone;

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use batch::{BATCH, Batch, Dataset};
use checkpoint::Checkpoint;
use loss::Errors;
use math::Pace;
use model::{Model, Strips};
use vezir::network::Weights;

use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    /// Files written by `generate`
    #[arg(long, num_args = 1.., required = true)]
    data: Vec<PathBuf>,
    /// A file written by `generate --held-out`
    #[arg(long)]
    held_out: PathBuf,
    /// How many samples to train on, in millions
    #[arg(long)]
    millions: f64,
    /// The learning rate at the start; it falls in a straight line
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    #[arg(long, default_value_t = 0.0)]
    final_rate: f32,
    /// Start from another run's checkpoint, or from a .nnue file, instead of random weights; a smaller one grows
    #[arg(long)]
    from: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The folder for network.nnue, loss.csv and the checkpoint; a checkpoint found there is resumed
    #[arg(long)]
    out: PathBuf,
}

const WARM_UP_STEPS: f32 = 100.0;
const STEPS_PER_REPORT: u64 = 8192;
const HELD_OUT_BATCHES: u64 = 32;

pub fn run(args: &Args) -> Result<()> {
    let mut data = Dataset::open(&args.data, args.seed)?;
    let held_out = read_held_out(args)?;
    let mut state = initial_state(args)?;
    state.model.grow(args.seed);
    let steps = (args.millions * 1e6 / BATCH as f64).ceil() as u64;
    let bar = progress::bar(steps * BATCH as u64, "samples").with_position(state.step * BATCH as u64);

    let (mut batch, mut next_batch, mut strips) = (Batch::new(), Batch::new(), Strips::default());
    batch.fill(&data.read(state.step)?)?;
    state.model.accumulate(&batch, &mut strips);
    // A thread of its own waits for the disk, so that the workers never do.
    let (sender, records) = crossbeam_channel::bounded(16);
    let upcoming = state.step + 1..;
    std::thread::spawn(move || upcoming.map(|step| data.read(step)).try_for_each(|read| sender.send(read)));

    let (mut recent, mut since) = (Vec::new(), Instant::now());
    while state.step < steps {
        let done = state.step as f32 / steps as f32;
        let warmth = ((state.step + 1) as f32 / WARM_UP_STEPS).min(1.0);
        let rate = warmth * (args.rate + (args.final_rate - args.rate) * done);
        let pace = Pace { rate, steps: state.earlier_steps + state.step };
        let (filled, findings) = rayon::join(
            || next_batch.fill(&records.recv()??),
            || state.model.differentiate(&batch, &mut strips),
        );
        filled?;
        recent.push(state.model.descend(&findings, [&batch, &next_batch], &mut strips, pace));
        std::mem::swap(&mut batch, &mut next_batch);
        state.step += 1;
        bar.inc(BATCH as u64);

        if state.step % STEPS_PER_REPORT == 0 || state.step == steps {
            let speed = (recent.len() * BATCH) as f64 / since.elapsed().as_secs_f64();
            let line = save(args, &state, recent.drain(..).sum(), &held_out)?;
            bar.suspend(|| println!("{line}, {speed:.0} samples a second"));
            since = Instant::now();
        }
    }
    bar.finish_and_clear();
    Ok(())
}

fn read_held_out(args: &Args) -> Result<Vec<Batch>> {
    let mut data = Dataset::open(std::slice::from_ref(&args.held_out), 0)?;
    let mut batches: Vec<Batch> = (0..data.batches().min(HELD_OUT_BATCHES)).map(|_| Batch::new()).collect();
    (0..).zip(&mut batches).try_for_each(|(step, batch)| batch.fill(&data.read(step)?))?;
    Ok(batches)
}

fn initial_state(args: &Args) -> Result<Checkpoint> {
    fs::create_dir_all(&args.out).with_context(|| format!("cannot create {}", args.out.display()))?;
    if args.out.join("checkpoint").exists() {
        return Checkpoint::load(&args.out.join("checkpoint"));
    }
    fs::write(args.out.join("loss.csv"), "samples,training loss,held-out loss,held-out error\n")?;
    Ok(match &args.from {
        Some(path) if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("nnue")) => {
            let weights =
                read_network(path).with_context(|| format!("cannot start from {}", path.display()))?;
            Checkpoint { model: Model::import(&weights), step: 0, earlier_steps: 0 }
        }
        Some(path) => {
            let Checkpoint { model, step, earlier_steps } = Checkpoint::load(path)?;
            Checkpoint { model, step: 0, earlier_steps: earlier_steps + step }
        }
        None => Checkpoint { model: Model::random(args.seed), step: 0, earlier_steps: 0 },
    })
}

fn read_network(path: &Path) -> Result<Box<Weights>> {
    let mut weights: Box<Weights> = bytemuck::zeroed_box();
    weights.read(&fs::read(path)?)?;
    Ok(weights)
}

/// Writes the checkpoint, the network and a row of the log, and returns a line for the screen.
fn save(args: &Args, state: &Checkpoint, training: Errors, held_out: &[Batch]) -> Result<String> {
    let held_out: Errors = held_out.iter().map(|batch| state.model.measure(batch)).sum();
    state.save(&args.out.join("checkpoint"))?;
    fs::write(args.out.join("network.nnue"), state.model.export().to_file())?;
    let samples = (state.earlier_steps + state.step) * BATCH as u64;
    let (trained, loss, error) = (training.loss(), held_out.loss(), held_out.error());
    let mut log = OpenOptions::new().append(true).create(true).open(args.out.join("loss.csv"))?;
    writeln!(log, "{samples},{trained:.6},{loss:.6},{error:.5}")?;
    Ok(format!("{}M samples: loss {trained:.6}, held out {loss:.6}, error {error:.5}", samples / 1_000_000))
}
