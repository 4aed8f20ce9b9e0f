//! The whole network in training: one step of gradient descent, and the way to and from the engine's.

use std::cell::RefCell;
use std::io;

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rayon::prelude::*;
use vezir::network::{Network, OUTPUT_BUCKETS, Shape};

use super::batch::Batch;
use super::loss::Losses;
use super::optimiser::Pace;
use super::stack::{StackGradient, StudentStack};
use super::strip::{Factors, PAIRS, StripTable};
use super::task::{Findings, GradientArgs, tasks};
use super::transformer::{Tile, Visits};
use crate::simd::Vectors;

/// The network that learns from the teacher: floats for each of the engine's weights, and the optimiser's
/// state.
pub struct Student {
    pub shape: Shape,
    pub tiles: Vec<Tile>,
    pub stacks: Vec<StudentStack>,
    /// How many steps the optimiser's running means have seen.
    pub age: u64,
}

/// A batch on its way between the feature transformer and the dense layers: a table for each tile.
pub struct Strips(pub Vec<StripTable>);

impl Student {
    pub fn zeroed(shape: Shape) -> io::Result<Self> {
        let tiles = (0..shape.width / (2 * PAIRS))
            .map(|_| Tile::zeroed(shape))
            .collect::<Result<_, _>>()?;
        let stacks = (0..OUTPUT_BUCKETS)
            .map(|_| StudentStack::zeroed(shape))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            shape,
            tiles,
            stacks,
            age: 0,
        })
    }

    pub fn random(shape: Shape, seed: u64) -> io::Result<Self> {
        let mut student = Self::zeroed(shape)?;
        let mut rng = SmallRng::seed_from_u64(seed);
        for tile in &mut student.tiles {
            tile.randomise(&mut rng);
        }
        for stack in &mut student.stacks {
            stack.randomise(&mut rng);
        }
        Ok(student)
    }

    /// Takes up a finished network. Its file has none of the running means, so they start afresh. Whatever
    /// features `shape` has beyond it start at zero, which changes no score.
    pub fn import(network: &Network, shape: Shape) -> io::Result<Self> {
        let mut student = Self::zeroed(shape)?;
        for (index, tile) in student.tiles.iter_mut().enumerate() {
            tile.import(shape, index, network);
        }
        for (bucket, stack) in student.stacks.iter_mut().enumerate() {
            stack.import(bucket, network);
        }
        Ok(student)
    }

    /// The network as the engine will run it.
    pub fn export(&mut self) -> io::Result<Network> {
        self.round();
        let mut network = Network::zeroed(self.shape)?;
        for (index, tile) in self.tiles.iter().enumerate() {
            tile.export(index, &mut network);
        }
        for (bucket, stack) in self.stacks.iter().enumerate() {
            stack.export(bucket, &mut network);
        }
        Ok(network)
    }

    /// All that a checkpoint must keep.
    pub fn state(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.tiles
            .iter_mut()
            .flat_map(Tile::state)
            .chain(self.stacks.iter_mut().flat_map(StudentStack::state))
    }

    /// Brings all rounded weights up to date, which a forward pass from nothing needs.
    pub fn round(&mut self) {
        self.tiles.par_iter_mut().for_each(Tile::round);
        self.stacks.iter_mut().for_each(StudentStack::round);
    }

    /// The batch's accumulators.
    pub fn accumulate(&self, cpu: impl Vectors, batch: &Batch) -> io::Result<Strips> {
        let accumulate = |tile: &Tile| {
            let mut strips = StripTable::new()?;
            for accumulators in &batch.king_buckets {
                tile.forward(cpu, accumulators, &mut strips);
            }
            Ok(strips)
        };
        self.tiles
            .par_iter()
            .map(accumulate)
            .collect::<io::Result<_>>()
            .map(Strips)
    }

    /// Each sample's score and its target, in the batch's own order.
    pub fn scores(&self, cpu: impl Vectors, batch: &Batch) -> io::Result<Vec<(f32, i16)>> {
        let mut strips = self.accumulate(cpu, batch)?;
        let tasks = tasks(batch, &mut strips.0).into_par_iter();
        Ok(tasks
            .flat_map_iter(|task| task.scores(cpu, self.shape, &self.stacks[task.bucket]))
            .collect())
    }

    /// For each tile, what turns its columns' gradients into bytes. Adam is blind to the scale of a gradient,
    /// so it is never undone.
    pub fn byte_scales(&self, args: GradientArgs) -> Vec<Factors<f32>> {
        let scale = |square: f32| args.typical_slope as f32 / square.sqrt();
        self.tiles
            .iter()
            .map(|tile| tile.column_squares.map(|half| half.map(scale)))
            .collect()
    }

    /// Runs the dense layers forwards and backwards, which turns the accumulators in `strips` into gradients.
    pub fn differentiate(
        &self,
        cpu: impl Vectors,
        batch: &Batch,
        strips: &mut Strips,
        args: GradientArgs,
    ) -> Vec<Findings> {
        let scales = self.byte_scales(args);
        let tasks = tasks(batch, &mut strips.0)
            .into_par_iter()
            .with_max_len(1)
            .enumerate();
        tasks
            .map(|(index, task)| {
                let stack = &self.stacks[task.bucket];
                let rng = SmallRng::seed_from_u64(self.age << 8 | index as u64);
                task.differentiate(cpu, (self.shape, stack), (args, &scales), rng)
            })
            .collect()
    }

    /// Takes a step, and returns the losses that led to it. `strips` go from the gradients of the first
    /// batch to the accumulators of the second. The number of threads does not affect the result.
    pub fn descend(
        &mut self,
        cpu: impl Vectors,
        findings: &[Findings],
        batches: [&Batch; 2],
        strips: &mut Strips,
        rate: f32,
    ) -> io::Result<Losses> {
        let shape = self.shape;
        let pace = Pace {
            rate,
            age: self.age,
        };
        let visits = Visits::new(shape, batches);
        let losses = findings.iter().map(|found| found.losses).sum::<Losses>();
        let step_tile = |(index, (tile, strips)): (usize, (&mut Tile, &mut StripTable))| {
            // The table that this thread has just read is in its cache, and so the best one to write to.
            thread_local!(static SPARE: RefCell<Option<StripTable>> = const { RefCell::new(None) });
            let spare = SPARE.take().map_or_else(StripTable::new, Ok)?;
            let mut gradients = std::mem::replace(strips, spare);
            tile.step(cpu, batches, &visits, [&mut gradients, strips], pace);
            SPARE.set(Some(gradients));
            // The scales of the bytes follow the gradients within about fifty steps.
            let novelty = pace.novelty().max(0.02);
            let accumulators = 2.0 * losses.count() as f32;
            let squares = tile.column_squares.as_flattened_mut();
            for (column, square) in squares.iter_mut().enumerate() {
                let of_task = |found: &Findings| found.column_squares[index].as_flattened()[column];
                let sum: f32 = findings.iter().map(of_task).sum();
                *square += (sum / accumulators + 1e-10 - *square) * novelty;
            }
            io::Result::Ok(())
        };
        let step_stack = |(bucket, stack): (usize, &mut StudentStack)| {
            cpu.run(
                #[inline(always)]
                || stack.step(&stack_gradient(shape, findings, bucket), pace),
            );
        };
        let tiles = self
            .tiles
            .par_iter_mut()
            .zip(&mut strips.0)
            .enumerate()
            .with_max_len(1);
        let stacks = self.stacks.par_iter_mut().enumerate();
        let (stepped, ()) = rayon::join(
            || tiles.try_for_each(step_tile),
            || stacks.for_each(step_stack),
        );
        stepped?;
        self.age += 1;
        Ok(losses)
    }
}

/// Adds up the tasks' parts in a fixed order, since a sum of floats depends on it.
#[inline(always)]
pub fn stack_gradient(shape: Shape, findings: &[Findings], bucket: usize) -> StackGradient {
    let mut gradient = StackGradient::zeroed(shape);
    for found in findings.iter().filter(|found| found.bucket == bucket) {
        gradient.add(&found.gradient);
    }
    gradient
}
