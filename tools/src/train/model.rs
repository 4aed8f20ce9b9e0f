//! The network in training: one step of gradient descent, and the export for the engine.

use std::cell::RefCell;

use bytemuck::{Pod, Zeroable};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rayon::prelude::*;
use vezir::network::{ACTIVATION_BITS, ACTIVATION_MAX, HEADS, WIDTH, Weights, Widener};

use super::batch::{BLOCK, Batch, Sample};
use super::head::{Head, Layers};
use super::loss::Errors;
use super::math::{Matrix, Pace, accumulate, floats, floats_mut, round_to_byte};
use super::sparse::{ONE, Strip, TILE, TILES, Tile};

/// A tile in the first half is multiplied by the one this far on.
const PAIRS: usize = TILES / 2;
/// Blocks in one piece of work for a thread.
const TASK_BLOCKS: usize = 16;
/// The byte that a column's root-mean-square slope is scaled to; rare large slopes are clipped.
const TYPICAL_SLOPE: f32 = 7.0;
/// A guess, which the first step replaces.
const FIRST_SLOPE_SQUARE: f32 = 1e-2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Model {
    tiles: [Tile; TILES],
    heads: [Head; HEADS],
    /// For each column of the accumulator, the running mean square of its slope.
    slope_squares: [f32; WIDTH],
}

/// What one task found, besides the slopes that it wrote.
#[derive(Clone, Copy, Zeroable)]
pub struct Findings {
    head: usize,
    gradient: Layers,
    slope_squares: [f32; WIDTH],
    errors: Errors,
}

/// A batch on its way between the tiles and the heads.
pub type Strips = [Vec<Strip>; TILES];

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Products(Matrix<BLOCK, WIDTH>);

/// Some samples of one head, with their strips in every tile.
type Task<'a> = (usize, &'a [Sample], [&'a mut [Strip]; TILES]);

impl Model {
    pub fn random(seed: u64) -> Box<Self> {
        let mut rng = SmallRng::seed_from_u64(seed);
        let mut model: Box<Self> = bytemuck::zeroed_box();
        model.tiles.iter_mut().for_each(|tile| tile.randomise(&mut rng));
        model.heads.iter_mut().for_each(|head| head.randomise(&mut rng));
        model.slope_squares.fill(FIRST_SLOPE_SQUARE);
        model
    }

    /// Takes up a finished network. Its file has none of the running averages, so they start afresh.
    pub fn import(weights: &Weights) -> Box<Self> {
        let mut model: Box<Self> = bytemuck::zeroed_box();
        model.tiles.iter_mut().enumerate().for_each(|(index, tile)| tile.import(index, weights));
        model.heads.iter_mut().zip(&weights.heads).for_each(|(head, exported)| head.import(exported));
        model.slope_squares.fill(FIRST_SLOPE_SQUARE);
        model
    }

    /// Reads a model of the given shape as it lay in memory. `None` if it has another size.
    pub fn from_bytes(bytes: &[u8], zones: usize, width: usize) -> Option<Box<Self>> {
        let (mut model, mut widener) = (bytemuck::zeroed_box::<Self>(), Widener::new(bytes, zones, width)?);
        for half in model.tiles.chunks_mut(PAIRS) {
            half[..width / TILE / 2].iter_mut().for_each(|tile| tile.read(&mut widener));
        }
        model.heads.iter_mut().for_each(|head| head.read(&mut widener));
        widener.widen(&mut model.slope_squares);
        widener.fitted().then_some(model)
    }

    /// Gives random weights to the tiles that a narrower network left empty, since zeros never learn.
    /// The heads ignore those tiles at first, so no score changes.
    pub fn grow(&mut self, seed: u64) {
        let mut rng = SmallRng::seed_from_u64(seed);
        for (tile, squares) in self.tiles.iter_mut().zip(self.slope_squares.as_chunks_mut().0) {
            if tile.is_empty() {
                tile.randomise(&mut rng);
                *squares = [FIRST_SLOPE_SQUARE; TILE];
            }
        }
    }

    /// Fills `strips` with the batch's accumulators.
    pub fn accumulate(&self, batch: &Batch, strips: &mut Strips) {
        self.tiles.par_iter().zip(strips).for_each(|(tile, strips)| tile.forward(batch, strips));
    }

    /// Runs the heads forwards and backwards, which turns the accumulators in `strips` into slopes.
    pub fn differentiate(&self, batch: &Batch, strips: &mut Strips) -> Vec<Box<Findings>> {
        tasks(batch, strips)
            .into_par_iter()
            .with_max_len(1)
            .map(|task| self.differentiate_task(task))
            .collect()
    }

    /// Takes a step, and returns the errors that led to it. `strips` go from the slopes of the first
    /// batch to the accumulators of the second. The number of threads does not affect the result.
    pub fn descend(
        &mut self,
        findings: &[Box<Findings>],
        batches: [&Batch; 2],
        strips: &mut Strips,
        pace: Pace,
    ) -> Errors {
        let Self { tiles, heads, slope_squares } = self;
        let step_tile = |(tile, strips): (&mut Tile, &mut Vec<Strip>)| {
            thread_local!(static SLOPES: RefCell<Vec<Strip>> = RefCell::default());
            SLOPES.with_borrow_mut(|slopes| {
                std::mem::swap(slopes, strips);
                tile.step(batches, slopes, strips, pace);
            });
        };
        let step_head = |(index, head): (usize, &mut Head)| {
            let mut gradient: Box<Layers> = bytemuck::zeroed_box();
            for found in findings.iter().filter(|found| found.head == index) {
                accumulate(floats_mut(&mut *gradient), floats(&found.gradient));
            }
            head.step(&gradient, pace);
        };
        rayon::join(
            || tiles.par_iter_mut().zip(strips).for_each(step_tile),
            || heads.par_iter_mut().enumerate().for_each(step_head),
        );

        let errors: Errors = findings.iter().map(|found| found.errors).sum();
        for (column, square) in slope_squares.iter_mut().enumerate() {
            let sum: f32 = findings.iter().map(|found| found.slope_squares[column]).sum();
            *square += (sum / (2.0 * errors.count() as f32) + 1e-10 - *square) * pace.novelty().max(0.02);
        }
        errors
    }

    pub fn measure(&self, batch: &Batch) -> Errors {
        let (mut errors, mut strips) = (Errors::zeroed(), Strips::default());
        let mut products: Box<Products> = bytemuck::zeroed_box();
        self.accumulate(batch, &mut strips);
        for (head, samples, strips) in tasks(batch, &mut strips) {
            for (number, block) in samples.chunks(BLOCK).enumerate() {
                products.multiply(&strips, number);
                errors.judge(&self.heads[head].forward(&products.0).scores, block);
            }
        }
        errors
    }

    fn differentiate_task(&self, (head, samples, strips): Task) -> Box<Findings> {
        let mut found: Box<Findings> = bytemuck::zeroed_box();
        found.head = head;
        let mut products: Box<Products> = bytemuck::zeroed_box();
        let scales = self.slope_squares.map(|square| TYPICAL_SLOPE / square.sqrt());
        let (scales, squares) = (scales.as_chunks().0, found.slope_squares.as_chunks_mut().0);
        for (number, block) in samples.chunks(BLOCK).enumerate() {
            products.multiply(&strips, number);
            for strips in &strips {
                strips.iter().skip((number + 1) * 2 * BLOCK).take(2 * BLOCK).for_each(vezir::prefetch);
            }
            let trace = self.heads[head].forward(&products.0);
            let at_scores = found.errors.judge(&trace.scores, block);
            self.heads[head].backward(&mut products.0, &trace, at_scores, &mut found.gradient);

            let at_products = products.0[..block.len()].as_flattened().as_chunks().0;
            for (index, at_products) in at_products.iter().enumerate() {
                let (row, low) = (number * 2 * BLOCK + index / PAIRS, index % PAIRS);
                let clipped = [strips[low][row], strips[low + PAIRS][row]];
                for (own, tile) in [low, low + PAIRS].into_iter().enumerate() {
                    let factors = [&clipped[own], &clipped[1 - own]];
                    strips[tile][row] =
                        factor_slopes(factors, at_products, &scales[tile], &mut squares[tile]);
                }
            }
        }
        found
    }

    pub fn export(&self) -> Box<Weights> {
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        self.tiles.iter().enumerate().for_each(|(index, tile)| tile.export(index, &mut weights));
        weights.heads.iter_mut().zip(&self.heads).for_each(|(exported, head)| *exported = head.export());
        weights
    }
}

fn tasks<'a>(batch: &'a Batch, strips: &'a mut Strips) -> Vec<Task<'a>> {
    let mut unassigned = strips.each_mut().map(Vec::as_mut_slice);
    let mut tasks = Vec::new();
    for (head, samples) in batch.samples.iter().enumerate() {
        for samples in samples.chunks(TASK_BLOCKS * BLOCK) {
            let rows = 2 * samples.len().next_multiple_of(BLOCK);
            let strips =
                unassigned.each_mut().map(|rest| rest.split_off_mut(..rows).expect("sized for this batch"));
            tasks.push((head, samples, strips));
        }
    }
    tasks
}

impl Products {
    /// Multiplies the accumulators of block `number` in the engine's own integer arithmetic.
    fn multiply(&mut self, strips: &[&mut [Strip]; TILES], number: usize) {
        for (index, products) in self.0.as_flattened_mut().as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let (row, low) = (number * 2 * BLOCK + index / PAIRS, index % PAIRS);
            for ((product, a), b) in
                products.iter_mut().zip(strips[low][row].0).zip(strips[low + PAIRS][row].0)
            {
                *product = f32::from((i16::from(a) * i16::from(b)) >> ACTIVATION_BITS) / ONE;
            }
        }
    }
}

/// Carries slopes from the products back to the first of their two factors, scaled to fill a byte.
#[inline(never)]
fn factor_slopes(
    [own, other]: [&Strip; 2],
    at_products: &[f32; TILE],
    scales: &[f32; TILE],
    squares: &mut [f32; TILE],
) -> Strip {
    let mut live = [0; TILE];
    for ((live, own), other) in live.iter_mut().zip(own.0).zip(other.0) {
        *live = if (own > 0) & (own < ACTIVATION_MAX as i8) { other } else { 0 };
    }
    let mut strip = Strip::zeroed();
    for i in 0..TILE {
        let slope = at_products[i] * f32::from(live[i]);
        squares[i] = slope.mul_add(slope, squares[i]);
        strip.0[i] = round_to_byte(slope * scales[i]);
    }
    strip
}
