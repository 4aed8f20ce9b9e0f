//! Where a run's positions come from: files, or the teacher.

use anyhow::Result;
use crossbeam_channel::Receiver;
use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::args::TrainArgs;
use super::batch::BATCH;
use crate::data::dataset::Dataset;
use crate::data::labeller::{Labeller, Split, WalkArgs};
use crate::data::packed::PackedPosition;
use crate::data::shuffle_buffer::{Demand, ShuffleBuffer};

const HELD_OUT_POSITIONS: usize = 32 * BATCH;

pub enum Feed {
    Files(Receiver<Result<Vec<PackedPosition>>>),
    Teacher(ShuffleBuffer<PackedPosition>),
}

impl Feed {
    /// The batches from number `step` on.
    pub fn open(args: &TrainArgs, step: u64) -> Result<Self> {
        if !args.teacher.is_empty() {
            // Each step prepares the batch after its own.
            let draws = (args.schedule.last_step() + 1 - step) as usize * BATCH;
            // A resumed run has lost its buffer. It fills another with other walks, rather than repeat any.
            let rng = SmallRng::seed_from_u64(args.seed << 32 ^ step);
            let labeller = Labeller::open(&args.teacher, &args.walk, Split::Training)?;
            let supply = Box::new(move |count, rng: &mut _| labeller.positions(count, rng));
            let demand = Demand {
                size: (args.buffer * 1e6) as usize,
                reuse: args.reuse,
                draws,
            };
            return Ok(Self::Teacher(ShuffleBuffer::new(supply, demand, rng)?));
        }
        // A thread of its own waits for the disk, so that the workers never do.
        let mut data = Dataset::open(&args.data, args.seed)?;
        let (sender, batches) = crossbeam_channel::bounded(16);
        std::thread::spawn(move || {
            (step..).try_for_each(|step| sender.send(data.read(step, BATCH)))
        });
        Ok(Self::Files(batches))
    }

    pub fn next_batch(&mut self) -> Result<Vec<PackedPosition>> {
        match self {
            Self::Files(batches) => batches.recv()?,
            Self::Teacher(buffer) => buffer.draw(BATCH),
        }
    }
}

/// The positions that a run is measured on. Those from a teacher are the same whatever the seed and the
/// thinning, so that runs compare.
pub fn held_out(args: &TrainArgs) -> Result<Vec<PackedPosition>> {
    let most = HELD_OUT_POSITIONS.min(args.schedule.steps() as usize * BATCH);
    if args.held_out.is_none() {
        let walk = WalkArgs {
            keep_decided: 1.0,
            non_quiet: 0.0,
            searched: 0.0,
            distinct: false,
            ..args.walk.clone()
        };
        return Labeller::open(&args.teacher, &walk, Split::HeldOut)?
            .positions(most, &mut SmallRng::seed_from_u64(0));
    }
    let mut data = Dataset::open(args.held_out.as_slice(), 0)?;
    data.read(0, HELD_OUT_POSITIONS.min(data.positions()))
}
