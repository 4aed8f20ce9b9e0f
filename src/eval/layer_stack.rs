//! The dense layers that turn the accumulators' products into a score.
//!
//! An ending is judged by other things than an opening, so there is a stack of these layers for each
//! output bucket, and the number of pieces picks one. The others cost no time.
//! See [NNUE](https://www.chessprogramming.org/NNUE).

use bytemuck::{Pod, Zeroable, cast_slice};

use super::blocks::{ProductBlock, SumBlock};
use super::kernels::{ACTIVATION_BITS, FIRST_OUTPUTS, Kernels};
use super::{Network, Score};
use crate::chess::Position;

/// One for every four pieces on the board.
pub const OUTPUT_BUCKETS: usize = 8;
pub const SECOND_OUTPUTS: usize = 32;
/// The first dense layer's weights are bytes that count in 64ths.
pub const FIRST_WEIGHT_ONE: f32 = 64.0;
/// What 1 in that layer's integer sums stands for.
pub const FIRST_SUM_UNIT: f32 = 1.0 / (FIRST_WEIGHT_ONE * (1 << ACTIVATION_BITS) as f32);

/// The output bucket for a board with this many pieces, kings included.
#[inline(always)]
pub fn output_bucket(pieces: usize) -> usize {
    (pieces - 1) / 4 % OUTPUT_BUCKETS
}

/// The floating-point weights of one output bucket. Its bytes are in [`Network::first_weights`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct LayerStack {
    pub first_bias: [f32; FIRST_OUTPUTS],
    /// To the second layer: from each first output clipped (CReLU), then from each squared and clipped.
    pub second: [[f32; SECOND_OUTPUTS]; 2 * FIRST_OUTPUTS],
    pub second_bias: [f32; SECOND_OUTPUTS],
    /// From the second layer to the score.
    pub output: [f32; SECOND_OUTPUTS],
    /// The skip connection: from each first output, unclipped, straight to the score.
    pub skip: [f32; FIRST_OUTPUTS],
}

impl Network {
    /// The forward pass after the accumulators, of which the side to move's comes first. `products` is
    /// room to work in.
    #[inline(always)]
    pub(super) fn score(
        &self,
        cpu: impl Kernels,
        position: &Position,
        accumulators: [&[SumBlock]; 2],
        products: &mut [ProductBlock],
    ) -> Score {
        let bucket = output_bucket(position.occupied().len());
        cpu.run_dense_layers(
            #[inline(always)]
            || {
                let half = accumulators[0].len() / 2;
                let products = &mut products[..2 * half];
                let (ours, theirs) = products.split_at_mut(half);
                multiply_pairs(accumulators[0], ours);
                multiply_pairs(accumulators[1], theirs);
                let sums = cpu.first_layer(cast_slice(products), self.first_weights(bucket));
                Score::estimate(self.stacks[bucket].finish(sums) as i32)
            },
        )
    }
}

/// Multiplies an accumulator's first half by its second.
#[inline(always)]
fn multiply_pairs(accumulator: &[SumBlock], products: &mut [ProductBlock]) {
    let (first, second) = accumulator.split_at(products.len());
    for ((products, first), second) in products.iter_mut().zip(first).zip(second) {
        first.multiply(second, products);
    }
}

impl LayerStack {
    /// From the first layer's integer `sums` to the score.
    ///
    /// The steps have a fixed order and are never fused, so every CPU rounds alike.
    #[inline(always)]
    fn finish(&self, sums: [i32; FIRST_OUTPUTS]) -> f32 {
        // The score is summed in 16 lanes, which are then folded in halves. Vectors of any size and
        // plain code can all keep to that order.
        let mut second = self.second_bias;
        let mut terms = [0.0; FIRST_OUTPUTS];
        let mut activated = [[0.0; FIRST_OUTPUTS]; 2];
        for i in 0..FIRST_OUTPUTS {
            let output = sums[i] as f32 * FIRST_SUM_UNIT + self.first_bias[i];
            // The square is taken before clipping, so it also tells how far below zero an output is.
            activated[0][i] = clip(output);
            activated[1][i] = clip(output * output);
            terms[i] = output * self.skip[i];
        }
        // Without `black_box`, the compiler would unroll the whole layer and run out of registers.
        let inputs = std::hint::black_box(activated.as_flattened());
        // Four inputs at a time, so that few additions wait for the one before.
        for (x, w) in inputs
            .as_chunks::<4>()
            .0
            .iter()
            .zip(self.second.as_chunks::<4>().0)
        {
            for i in 0..SECOND_OUTPUTS {
                second[i] += (x[0] * w[0][i] + x[1] * w[1][i]) + (x[2] * w[2][i] + x[3] * w[3][i]);
            }
        }
        for (i, term) in terms.iter_mut().enumerate() {
            let j = FIRST_OUTPUTS + i;
            *term += clip(second[i]) * self.output[i] + clip(second[j]) * self.output[j];
        }
        let eight: [f32; 8] = add_halves(&terms);
        let four: [f32; 4] = add_halves(&eight);
        (four[0] + four[2]) + (four[1] + four[3])
    }
}

#[inline(always)]
fn add_halves<const HALF: usize>(values: &[f32]) -> [f32; HALF] {
    let mut sums = [0.0; HALF];
    for i in 0..HALF {
        sums[i] = values[i] + values[HALF + i];
    }
    sums
}

/// `f32::clamp` must pass a NaN through, which takes more instructions.
#[inline(always)]
fn clip(value: f32) -> f32 {
    let positive = if value > 0.0 { value } else { 0.0 };
    if positive < 1.0 { positive } else { 1.0 }
}
