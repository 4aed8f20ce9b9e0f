//! Trains the network on the CPU, by gradient descent on the difference from a teacher's scores.
//!
//! A step has two phases, each spread over all cores. First the [`task`]s take a [`batch`] through the dense
//! layers and back, while the next batch is prepared. Then each tile of the feature [`transformer`] learns
//! from those gradients, and sums the next batch's accumulators.

mod args;
mod batch;
mod checkpoint;
mod checkpoint_1;
mod feed;
mod folder;
mod loss;
pub mod optimiser;
mod stack;
mod strip;
mod student;
mod task;
#[cfg(test)]
pub mod tests;
mod transformer;

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Result, ensure};
pub use args::TrainArgs;
use batch::{BATCH, Batch};
use checkpoint::Checkpoint;
use feed::Feed;
use folder::RunFolder;
use indicatif::ProgressBar;
use loss::Losses;
use student::Student;
use vezir::network::Isa;
use vezir::with_cpu;

use crate::data::packed::PackedPosition;
use crate::progress;
use crate::simd::Vectors;

pub fn run(args: &TrainArgs) -> Result<()> {
    let (folder, mut state) = RunFolder::open(args)?;
    if state.progress.step >= args.schedule.last_step() {
        eprintln!("{} has trained this far already", args.out.display());
        return folder.publish(&mut state);
    }
    with_cpu!(Isa::chosen(), cpu => train(cpu, args, &folder, &mut state))
}

fn train(
    cpu: impl Vectors,
    args: &TrainArgs,
    folder: &RunFolder,
    state: &mut Checkpoint,
) -> Result<()> {
    let held_out = feed::held_out(args)?;
    // Damage shows now, rather than at the first save.
    for position in &held_out {
        position.unpack()?;
    }
    let feed = Feed::open(args, state.progress.step)?;
    let bar = progress::bar(args.schedule.steps() * BATCH as u64, "samples");
    let mut trainer = Trainer {
        args,
        feed,
        batches: Default::default(),
        bar,
    };
    trainer.batches[0].fill(cpu, state.student.shape, &trainer.feed.next_batch()?)?;

    while state.progress.step < args.schedule.last_step() {
        let since = Instant::now();
        let trained = trainer.train_until_save(cpu, state)?;
        let speed = trained.count() / since.elapsed().as_secs_f64();
        let held_out = measure(cpu, &mut state.student, &held_out)?;
        let trained = trained.loss();
        let loss = held_out.loss();
        let error = held_out.error();
        ensure!(
            trained.is_finite() && loss.is_finite(),
            "the training has diverged; the last save is kept"
        );

        let samples = (state.progress.earlier_steps + state.progress.step) * BATCH as u64;
        state.progress.log += &format!("{samples},{trained:.6},{loss:.6},{error:.5}\n");
        folder.save(state)?;
        let losses = format!("loss {trained:.6}, held out {loss:.6}, error {error:.5}");
        let report = format!(
            "{}M samples: {losses}, {speed:.0} samples a second",
            samples / 1_000_000
        );
        // A run of many hours goes on even if nobody reads its reports any more.
        trainer
            .bar
            .suspend(|| writeln!(io::stdout(), "{report}").ok());
    }
    trainer.bar.finish_and_clear();
    Ok(())
}

struct Trainer<'a> {
    args: &'a TrainArgs,
    feed: Feed,
    /// The batch of the coming step, and room for the one after it.
    batches: [Batch; 2],
    bar: ProgressBar,
}

impl Trainer<'_> {
    /// It starts from what a checkpoint keeps and nothing else, so a resumed run goes on exactly alike.
    fn train_until_save(&mut self, cpu: impl Vectors, state: &mut Checkpoint) -> Result<Losses> {
        let Checkpoint { student, progress } = state;
        let schedule = &self.args.schedule;
        student.round();
        let mut strips = student.accumulate(cpu, &self.batches[0])?;
        let mut losses = Vec::new();
        for step in progress.step..schedule.next_save(progress.step) {
            let [batch, next] = &mut self.batches;
            let (filled, findings) = rayon::join(
                || anyhow::Ok(next.fill(cpu, student.shape, &self.feed.next_batch()?)?),
                || student.differentiate(cpu, batch, &mut strips, self.args.gradient),
            );
            filled?;
            losses.push(student.descend(
                cpu,
                &findings,
                [batch, next],
                &mut strips,
                schedule.rate(step),
            )?);
            std::mem::swap(batch, next);
            progress.step = step + 1;
            self.bar.set_position(progress.step * BATCH as u64);
        }
        Ok(losses.into_iter().sum())
    }
}

fn measure(
    cpu: impl Vectors,
    student: &mut Student,
    positions: &[PackedPosition],
) -> Result<Losses> {
    student.round();
    let mut batch = Batch::default();
    let mut losses = Losses::default();
    for positions in positions.chunks(BATCH) {
        batch.fill(cpu, student.shape, positions)?;
        for (score, target) in student.scores(cpu, &batch)? {
            losses.judge(score, target, 2.0);
        }
    }
    Ok(losses)
}
