//! One thread's share of a batch, from its accumulators to the loss and back.

use rand::rngs::SmallRng;
use rand::{Rng, RngCore};
use vezir::network::{ACTIVATION_BITS, ACTIVATION_MAX, Shape, prefetch};

use super::batch::{BLOCK, Batch};
use super::loss::Losses;
use super::stack::{Activations, StackGradient, StudentStack};
use super::strip::{Factors, PAIRS, Strip, StripTable};
use crate::flags::within;
use crate::simd::{Vectors, round_to_byte};

/// The most blocks in a task.
const BLOCKS: usize = 16;
/// How many places in a table of noise the rounding of a strip may start from.
const NOISE_STARTS: usize = 1024;

/// How the gradient is formed.
#[derive(Clone, Copy, clap::Args)]
pub struct GradientArgs {
    /// The power that errors are raised to
    #[arg(long, default_value_t = 2.0, value_parser = within(1.0..=4.0))]
    pub loss_power: f64,
    /// What each unit of the products adds to a sample's loss; more zeros make the engine faster
    #[arg(long, value_name = "PENALTY", default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    pub sparsity: f64,
    /// The byte that a column's typical gradient is scaled to; a smaller one clips fewer, and rounds more
    #[arg(long, value_name = "BYTE", default_value_t = 7.0, value_parser = within(0.1..=127.0))]
    pub typical_slope: f64,
    /// Round the gradients' bytes up or down at random, so that small ones are right on average
    #[arg(long)]
    pub stochastic_rounding: bool,
}

/// Some samples of one output bucket.
pub struct Task<'a> {
    pub bucket: usize,
    targets: &'a [i16],
    /// For each tile, their clipped accumulators. The gradients at those take their place.
    strips: Vec<&'a mut [Strip]>,
}

/// What a task found, besides the strips that it wrote.
pub struct Findings {
    pub bucket: usize,
    pub gradient: StackGradient,
    /// For each tile, the sums of the squared gradients at its columns.
    pub column_squares: Vec<Factors<f32>>,
    pub losses: Losses,
}

/// Cuts a batch up in a way that does not depend on the number of threads. Each task borrows its own part of
/// every tile's strips, so they need no locks.
pub fn tasks<'a>(batch: &'a Batch, strips: &'a mut [StripTable]) -> Vec<Task<'a>> {
    let mut unassigned: Vec<&mut [Strip]> = strips.iter_mut().map(|table| &mut table[..]).collect();
    let mut tasks = Vec::new();
    for (bucket, targets) in batch.targets.iter().enumerate() {
        for targets in targets.chunks(BLOCKS * BLOCK) {
            let count = 2 * targets.len().next_multiple_of(BLOCK);
            let strips = unassigned
                .iter_mut()
                .filter_map(|rest| rest.split_off_mut(..count))
                .collect();
            tasks.push(Task {
                bucket,
                targets,
                strips,
            });
        }
    }
    tasks
}

impl Task<'_> {
    /// Each sample's score, and its target.
    pub fn scores(&self, cpu: impl Vectors, shape: Shape, stack: &StudentStack) -> Vec<(f32, i16)> {
        let mut products = vec![0; BLOCK * shape.width];
        let mut activations = bytemuck::zeroed_box();
        let mut scores = Vec::new();
        for (block, targets) in self.targets.chunks(BLOCK).enumerate() {
            self.forward(cpu, stack, block, &mut products, &mut activations);
            scores.extend(activations.scores.into_iter().zip(targets.iter().copied()));
        }
        scores
    }

    /// Multiplies one block's accumulators in pairs, and scores it.
    #[inline(never)]
    fn forward(
        &self,
        cpu: impl Vectors,
        stack: &StudentStack,
        block: usize,
        products: &mut [u8],
        out: &mut Activations,
    ) {
        let targets = self.targets.chunks(BLOCK).nth(block).unwrap_or_default();
        cpu.run(
            #[inline(always)]
            || {
                let tiles = self.strips.len();
                let parts = products.as_chunks_mut::<PAIRS>().0;
                for (tile, strips) in self.strips.iter().enumerate() {
                    let strips = &strips[2 * BLOCK * block..][..2 * targets.len()];
                    for (accumulator, strip) in strips.iter().enumerate() {
                        parts[accumulator * tiles + tile] = multiply_pairs(strip);
                    }
                }
                stack.forward(cpu, products, targets.len(), out);
            },
        );
    }

    /// Runs the dense layers forwards and backwards. `scales` turn each column's gradients into bytes.
    pub fn differentiate(
        mut self,
        cpu: impl Vectors,
        (shape, stack): (Shape, &StudentStack),
        (args, scales): (GradientArgs, &[Factors<f32>]),
        rng: SmallRng,
    ) -> Findings {
        let gradient = StackGradient::zeroed(shape);
        let column_squares = bytemuck::zeroed_vec(scales.len());
        let mut found = Findings {
            bucket: self.bucket,
            gradient,
            column_squares,
            losses: Losses::default(),
        };
        let mut products = vec![0; BLOCK * shape.width];
        let mut activations = bytemuck::zeroed_box();
        let mut noise = Noise::new(args.stochastic_rounding, rng);
        for (block, targets) in self.targets.chunks(BLOCK).enumerate() {
            self.forward(cpu, stack, block, &mut products, &mut activations);
            // Beyond a short block these stay zero, so whatever the matrices hold there has no effect.
            let mut at_scores = [0.0; BLOCK];
            for ((at, &score), &target) in
                at_scores.iter_mut().zip(&activations.scores).zip(targets)
            {
                *at = found.losses.judge(score, target, args.loss_power as f32);
            }
            cpu.run(
                #[inline(always)]
                || {
                    let at_first =
                        stack.backward(cpu, &activations, &at_scores, &mut found.gradient.small[0]);
                    // One strip of the products at a time, so that its weights and scales stay in the
                    // nearest cache.
                    for part in 0..2 * scales.len() {
                        let side = part / scales.len();
                        let tile = part % scales.len();
                        let (at_products, unit) = stack.backward_first(
                            cpu,
                            &products,
                            part,
                            &at_first,
                            &mut found.gradient.first,
                        );
                        let (strips, later) =
                            self.strips[tile][2 * BLOCK * block..].split_at_mut(2 * BLOCK);
                        // Another core may have written the next block's strips.
                        if let Some(next) = later.as_chunks::<BLOCK>().0.get(side) {
                            next.iter().for_each(prefetch);
                        }
                        let scales = &scales[tile];
                        let squares = &mut found.column_squares[tile];
                        for (sample, at) in at_products[..targets.len()].iter().enumerate() {
                            let at = to_floats(at, unit, args.sparsity as f32);
                            let strip = &mut strips[2 * sample + side];
                            *strip =
                                gradient_at_factors(cpu, strip, &at, scales, noise.next(), squares);
                        }
                    }
                },
            );
        }
        found
    }
}

/// What is added to gradients before they are rounded: zeros, or for stochastic rounding up to half a
/// unit either way. A random window on one table costs far less than fresh numbers.
struct Noise {
    table: [f32; NOISE_STARTS + 2 * PAIRS],
    rng: SmallRng,
}

impl Noise {
    fn new(stochastic: bool, mut rng: SmallRng) -> Self {
        let mut table = [0.0; _];
        if stochastic {
            table.fill_with(|| rng.random::<f32>() - 0.5);
        }
        Self { table, rng }
    }

    #[inline(always)]
    fn next(&mut self) -> &Factors<f32> {
        let start = self.rng.next_u32() as usize % NOISE_STARTS;
        &bytemuck::cast_slice(&self.table[start..][..2 * PAIRS])[0]
    }
}

/// In the engine's own integer arithmetic.
#[inline(always)]
fn multiply_pairs(strip: &Strip) -> [u8; PAIRS] {
    let mut products = [0; PAIRS];
    for (pair, product) in products.iter_mut().enumerate() {
        let [first, second] = strip.pair(pair);
        *product = ((first * second) >> ACTIVATION_BITS) as u8;
    }
    products
}

/// The sparsity penalty is in proportion to each product, so its gradient is a constant.
#[inline(always)]
fn to_floats(at_products: &[i32; PAIRS], unit: f32, penalty: f32) -> [f32; PAIRS] {
    let mut floats = [0.0; PAIRS];
    for i in 0..PAIRS {
        floats[i] = at_products[i] as f32 * unit + penalty;
    }
    floats
}

/// Carries the gradient from the products back to their `clipped` factors, and scales it to fill a byte. It
/// passes through the rounding of the products as if there were none: the straight-through estimator.
#[inline(always)]
fn gradient_at_factors(
    cpu: impl Vectors,
    clipped: &Strip,
    at_products: &[f32; PAIRS],
    scales: &Factors<f32>,
    noise: &Factors<f32>,
    squares: &mut Factors<f32>,
) -> Strip {
    Strip::from_fn(
        #[inline(always)]
        |pair| {
            let factors = clipped.pair(pair);
            let mut bytes = [0; 2];
            for (half, byte) in bytes.iter_mut().enumerate() {
                let own = f32::from(factors[half]);
                let other = f32::from(factors[1 - half]);
                // A product's gradient by one factor is the other factor, unless that one was clipped.
                let is_live = (own > 0.0) & (own < ACTIVATION_MAX.into());
                let slope = if is_live {
                    at_products[pair] * other
                } else {
                    0.0
                };
                squares[half][pair] = cpu.multiply_add(slope, slope, squares[half][pair]);
                *byte =
                    round_to_byte(cpu.multiply_add(slope, scales[half][pair], noise[half][pair]));
            }
            bytes
        },
    )
}
