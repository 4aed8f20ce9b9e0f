//! The dense layers of one output bucket in training, forwards and backwards.
//!
//! The first of them is wide, and takes nearly all their time. Forwards it is the engine's own kernel;
//! backwards it multiplies 16-bit integers. The others are floats.

use std::io;

use bytemuck::{Zeroable, cast};
use rand::Rng;
use vezir::network::{
    FIRST_OUTPUTS, FIRST_SUM_UNIT, FIRST_WEIGHT_ONE, GroupWeights, LayerStack, Network, Pages,
    SECOND_OUTPUTS, Shape,
};

use super::batch::BLOCK;
use super::optimiser::{Adam, Pace, floats, floats_mut};
use super::strip::PAIRS;
use super::transformer::ONE;
use crate::simd::{
    ShortPair, Vectors, add_floats, add_matrix_product, clip, round_to_byte, round_to_short,
    short_pair,
};

/// The score that an output of 1 stands for. It keeps the last layer's weights as small as all others.
pub const OUTPUT_SCALE: f32 = 400.0;

/// A number for each output of the first layer.
pub type Outputs = [f32; FIRST_OUTPUTS];
/// Each output, clipped, and then each squared and clipped.
const ACTIVATIONS: usize = 2 * FIRST_OUTPUTS;

/// The floats are what learns. The rest follows from them, in the forms that the two passes read.
pub struct StudentStack {
    shape: Shape,
    /// By product.
    pub first: Adam<Outputs>,
    /// Just one.
    pub small: Adam<LayerStack>,
    /// The first layer as the engine will see it, so that training knows about the rounding.
    rounded: Pages<GroupWeights>,
    /// The same by strip of products, pair of outputs, and product.
    transposed: Vec<[[ShortPair; PAIRS]; FIRST_OUTPUTS / 2]>,
    /// The backward pass reads the second layer by output.
    second_transposed: [[f32; ACTIVATIONS]; SECOND_OUTPUTS],
}

/// The loss's gradient by each weight of a [`StudentStack`].
pub struct StackGradient {
    pub first: Vec<Outputs>,
    pub small: [LayerStack; 1],
}

/// What the backward pass needs to remember of the forward pass.
#[derive(Zeroable)]
pub struct Activations {
    first: [Outputs; BLOCK],
    activated: [[f32; ACTIVATIONS]; BLOCK],
    second: [[f32; SECOND_OUTPUTS]; BLOCK],
    pub scores: [f32; BLOCK],
}

/// The gradient at the first layer's outputs, as multiples of `unit`, paired for each of its two uses.
pub struct FirstGradient {
    unit: f32,
    by_output_pairs: [[ShortPair; FIRST_OUTPUTS / 2]; BLOCK],
    by_sample_pairs: [[ShortPair; FIRST_OUTPUTS]; BLOCK / 2],
}

impl StackGradient {
    pub fn zeroed(shape: Shape) -> Self {
        Self {
            first: vec![[0.0; FIRST_OUTPUTS]; shape.width],
            small: Zeroable::zeroed(),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        add_floats(floats_mut(&mut self.first), floats(&other.first));
        add_floats(floats_mut(&mut self.small), floats(&other.small));
    }
}

impl StudentStack {
    pub fn zeroed(shape: Shape) -> io::Result<Self> {
        let products = shape.width;
        Ok(Self {
            shape,
            first: Adam::zeroed(products),
            small: Adam::zeroed(1),
            rounded: Pages::zeroed(products / 4)?,
            transposed: bytemuck::zeroed_vec(products / PAIRS),
            second_transposed: Zeroable::zeroed(),
        })
    }

    /// The biases start above zero, since an output that is always clipped would never learn.
    pub fn randomise(&mut self, rng: &mut impl Rng) {
        let mut scatter =
            |values: &mut [f32], reach: f32| values.fill_with(|| rng.random_range(-reach..reach));
        let small = &mut self.small.values[0];
        scatter(floats_mut(&mut self.first.values), 0.1);
        scatter(&mut small.output, 0.2);
        scatter(small.second.as_flattened_mut(), 0.3);
        scatter(&mut small.skip, 0.1);
        small.first_bias.fill(0.2);
        small.second_bias.fill(0.2);
    }

    /// All that a checkpoint must keep.
    pub fn state(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.first
            .parts()
            .map(floats_mut)
            .into_iter()
            .chain(self.small.parts().map(floats_mut))
    }

    /// One step of descent.
    #[inline(always)]
    pub fn step(&mut self, gradient: &StackGradient, pace: Pace) {
        self.first.step(&gradient.first, pace);
        self.small.step(&gradient.small, pace);
        self.round();
    }

    /// Brings the rounded and the transposed weights up to date.
    #[inline(always)]
    pub fn round(&mut self) {
        const LIMIT: f32 = 127.0 / FIRST_WEIGHT_ONE;
        for (product, weights) in self.first.values.iter_mut().enumerate() {
            let mut bytes = [0; FIRST_OUTPUTS];
            for (byte, weight) in bytes.iter_mut().zip(weights) {
                // A weight that grew past what a byte holds would change nothing, and take long to come
                // back.
                *weight = clip(*weight, -LIMIT, LIMIT);
                *byte = round_to_byte(*weight * FIRST_WEIGHT_ONE);
            }
            for (group, byte) in self.rounded[product / 4].iter_mut().zip(bytes) {
                group[product % 4] = byte as i8;
            }
            let pairs: [ShortPair; FIRST_OUTPUTS / 2] = cast(bytes);
            for (row, pair) in self.transposed[product / PAIRS].iter_mut().zip(pairs) {
                row[product % PAIRS] = pair;
            }
        }
        let second = &self.small.values[0].second;
        self.second_transposed =
            std::array::from_fn(|output| std::array::from_fn(|input| second[input][output]));
    }

    /// Scores a block of so many samples. `products` has those of one sample after another.
    #[inline(always)]
    pub fn forward(
        &self,
        cpu: impl Vectors,
        products: &[u8],
        samples: usize,
        out: &mut Activations,
    ) {
        let small = &self.small.values[0];
        let width = self.shape.width;
        let Activations {
            first,
            activated,
            second,
            scores,
        } = out;
        for sample in 0..samples {
            let sums = cpu.first_layer(&products[sample * width..][..width], &self.rounded);
            for (i, sum) in sums.into_iter().enumerate() {
                let output = sum as f32 * FIRST_SUM_UNIT + small.first_bias[i];
                first[sample][i] = output;
                activated[sample][i] = clip(output, 0.0, 1.0);
                activated[sample][FIRST_OUTPUTS + i] = clip(output * output, 0.0, 1.0);
            }
        }
        *second = [small.second_bias; BLOCK];
        add_matrix_product(
            cpu,
            second,
            |sample, input| activated[sample][input],
            &small.second,
        );
        for sample in 0..samples {
            let mut terms = [0.0; FIRST_OUTPUTS];
            for i in 0..SECOND_OUTPUTS {
                terms[i % FIRST_OUTPUTS] += clip(second[sample][i], 0.0, 1.0) * small.output[i];
            }
            for (i, term) in terms.iter_mut().enumerate() {
                *term += first[sample][i] * small.skip[i];
            }
            scores[sample] = terms.iter().sum::<f32>() * OUTPUT_SCALE;
        }
    }

    /// Backpropagation through the small layers, from the gradient at each score, which is zero beyond a short
    /// block. It adds to `gradient`, and returns the one at the first layer's outputs.
    #[inline(always)]
    pub fn backward(
        &self,
        cpu: impl Vectors,
        kept: &Activations,
        at_scores: &[f32; BLOCK],
        gradient: &mut LayerStack,
    ) -> FirstGradient {
        let small = &self.small.values[0];
        // From here on, `at_x` is the gradient of the loss at x.
        let mut at_second = [[0.0; SECOND_OUTPUTS]; BLOCK];
        for ((at, second), at_score) in at_second.iter_mut().zip(&kept.second).zip(at_scores) {
            let slope = at_score * OUTPUT_SCALE;
            for i in 0..SECOND_OUTPUTS {
                at[i] = if_unclipped(second[i], slope * small.output[i]);
                gradient.output[i] += slope * clip(second[i], 0.0, 1.0);
                gradient.second_bias[i] += at[i];
            }
        }

        add_matrix_product(
            cpu,
            &mut gradient.second,
            |input, sample| kept.activated[sample][input],
            &at_second,
        );
        let mut at_activated = [[0.0; ACTIVATIONS]; BLOCK];
        let weights = &self.second_transposed;
        add_matrix_product(
            cpu,
            &mut at_activated,
            |sample, output| at_second[sample][output],
            weights,
        );
        let mut at_first = [[0.0; FIRST_OUTPUTS]; BLOCK];
        for (sample, at) in at_first.iter_mut().enumerate() {
            let slope = at_scores[sample] * OUTPUT_SCALE;
            let above = &at_activated[sample];
            for (i, y) in kept.first[sample].into_iter().enumerate() {
                // An output reaches the score in three ways: by the skip connection, clipped, and squared.
                at[i] = slope * small.skip[i]
                    + if_unclipped(y, above[i])
                    + if_unclipped(y * y, 2.0 * y * above[FIRST_OUTPUTS + i]);
                gradient.skip[i] += slope * y;
                gradient.first_bias[i] += at[i];
            }
        }
        FirstGradient::quantise(&at_first)
    }

    /// Backpropagation through the first layer, for one strip of every sample's products. It adds to
    /// `gradient`, and returns the one at those products, with the unit that it counts in.
    #[inline(always)]
    pub fn backward_first(
        &self,
        cpu: impl Vectors,
        products: &[u8],
        strip: usize,
        at_first: &FirstGradient,
        gradient: &mut [Outputs],
    ) -> ([[i32; PAIRS]; BLOCK], f32) {
        let products = products.as_chunks::<PAIRS>().0;
        let strips = self.shape.width / PAIRS;
        // The weights' gradient sums over samples, so there the samples go in pairs. That of the products
        // sums over outputs, so there the outputs do.
        let mut paired = [[0; PAIRS]; BLOCK / 2];
        for (pair, paired) in paired.iter_mut().enumerate() {
            let even = &products[2 * pair * strips + strip];
            let odd = &products[(2 * pair + 1) * strips + strip];
            // Seeing through this, the compiler would join the bytes one by one.
            let (even, odd) = std::hint::black_box((widen(even), widen(odd)));
            for i in 0..PAIRS {
                paired[i] = even[i] | odd[i] << 16;
            }
        }
        let mut sums = [[0; FIRST_OUTPUTS]; PAIRS];
        add_matrix_product(
            cpu,
            &mut sums,
            |product, pair| paired[pair][product],
            &at_first.by_sample_pairs,
        );
        let totals = gradient[strip * PAIRS..][..PAIRS].as_flattened_mut();
        for (total, &sum) in totals.iter_mut().zip(sums.as_flattened()) {
            *total += sum as f32 * (at_first.unit / ONE);
        }
        let mut at_products = [[0; PAIRS]; BLOCK];
        let at_outputs = &at_first.by_output_pairs;
        add_matrix_product(
            cpu,
            &mut at_products,
            |sample, pair| at_outputs[sample][pair],
            &self.transposed[strip],
        );
        (at_products, at_first.unit / FIRST_WEIGHT_ONE)
    }

    /// Each weight starts in the middle of the range that rounds to the network's byte.
    pub fn import(&mut self, bucket: usize, network: &Network) {
        let bytes = network.first_weights(bucket);
        for (product, weights) in self.first.values.iter_mut().enumerate() {
            *weights =
                bytes[product / 4].map(|group| f32::from(group[product % 4]) / FIRST_WEIGHT_ONE);
        }
        self.small.values[0] = rescale(network.stacks[bucket], |weight| weight / OUTPUT_SCALE);
    }

    /// The weights must be rounded.
    pub fn export(&self, bucket: usize, network: &mut Network) {
        network
            .first_weights_mut(bucket)
            .copy_from_slice(&self.rounded);
        network.stacks[bucket] = rescale(self.small.values[0], |weight| weight * OUTPUT_SCALE);
    }
}

impl FirstGradient {
    /// The block's largest fills 16 bits, which leaves several even to the faint gradient of a won position.
    #[inline(always)]
    fn quantise(at_first: &[Outputs; BLOCK]) -> Self {
        // Positive floats are in the order of their bits, and a maximum of integers vectorises.
        let largest = floats(at_first)
            .iter()
            .fold(1e-20f32.to_bits(), |most, slope| {
                most.max(slope.abs().to_bits())
            });
        let scale = 32_000.0 / f32::from_bits(largest);
        let mut shorts = [[0; FIRST_OUTPUTS]; BLOCK];
        for (short, slope) in shorts.as_flattened_mut().iter_mut().zip(floats(at_first)) {
            *short = round_to_short(slope * scale);
        }
        let mut by_sample_pairs = [[0; FIRST_OUTPUTS]; BLOCK / 2];
        for (pairs, [even, odd]) in by_sample_pairs.iter_mut().zip(shorts.as_chunks().0) {
            for i in 0..FIRST_OUTPUTS {
                pairs[i] = short_pair(even[i], odd[i]);
            }
        }
        Self {
            unit: 1.0 / scale,
            by_output_pairs: cast(shorts),
            by_sample_pairs,
        }
    }
}

#[inline(always)]
fn widen(bytes: &[u8; PAIRS]) -> [i32; PAIRS] {
    let mut words = [0; PAIRS];
    for (word, &byte) in words.iter_mut().zip(bytes) {
        *word = byte.into();
    }
    words
}

/// No gradient passes back through a value that was clipped.
#[inline(always)]
fn if_unclipped(value: f32, gradient: f32) -> f32 {
    if (value > 0.0) & (value < 1.0) {
        gradient
    } else {
        0.0
    }
}

/// Changes the weights that lead straight to the score.
fn rescale(mut stack: LayerStack, change: impl Fn(f32) -> f32) -> LayerStack {
    stack
        .skip
        .iter_mut()
        .chain(&mut stack.output)
        .for_each(|weight| *weight = change(*weight));
    stack
}
