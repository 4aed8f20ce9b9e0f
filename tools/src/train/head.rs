//! The dense layers that turn the accumulators' products into a score, forwards and backwards.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable, bytes_of_mut};
use rand::Rng;
use vezir::network::{self, FIRST, FIRST_WEIGHT_ONE, SECOND, WIDTH, Widener};

use super::batch::BLOCK;
use super::math::{Adam, Matrix, Pace, accumulate, add_product, clip, floats_mut, round_to_byte};

/// The score that an output of 1 stands for.
const OUTPUT_SCALE: f32 = 400.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Layers {
    first: Matrix<WIDTH, FIRST>,
    first_bias: [f32; FIRST],
    second: Matrix<{ 2 * FIRST }, SECOND>,
    second_bias: [f32; SECOND],
    output: [f32; SECOND],
    shortcut: [f32; FIRST],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    layers: Adam<Layers>,
    /// The first layer as the engine will see it, so that training knows about the rounding.
    rounded: Matrix<WIDTH, FIRST>,
    rounded_transposed: Matrix<FIRST, WIDTH>,
    second_transposed: Matrix<SECOND, { 2 * FIRST }>,
}

/// What the backward pass needs to remember of the forward pass.
pub struct Trace {
    first: Matrix<BLOCK, FIRST>,
    activated: Matrix<BLOCK, { 2 * FIRST }>,
    second: Matrix<BLOCK, SECOND>,
    pub scores: [f32; BLOCK],
}

impl Head {
    pub fn randomise(&mut self, rng: &mut impl Rng) {
        let layers = self.layers.value_mut();
        for (values, reach) in [
            (floats_mut(&mut layers.first), 0.1),
            (floats_mut(&mut layers.second), 0.3),
            (&mut layers.output, 0.2),
            (&mut layers.shortcut, 0.1),
        ] {
            values.fill_with(|| rng.random_range(-reach..reach));
        }
        layers.first_bias.fill(0.2);
        layers.second_bias.fill(0.2);
        self.derive();
    }

    pub fn step(&mut self, gradient: &Layers, pace: Pace) {
        self.layers.step(gradient, pace);
        self.derive();
    }

    fn derive(&mut self) {
        let layers = self.layers.value_mut();
        let limit = 127.0 / FIRST_WEIGHT_ONE;
        for (rounded, weight) in floats_mut(&mut self.rounded).iter_mut().zip(floats_mut(&mut layers.first)) {
            *weight = clip(*weight, -limit, limit);
            *rounded = f32::from(round_to_byte(*weight * FIRST_WEIGHT_ONE)) / FIRST_WEIGHT_ONE;
        }
        transpose(&self.rounded, &mut self.rounded_transposed);
        transpose(&layers.second, &mut self.second_transposed);
    }

    pub fn forward(&self, products: &Matrix<BLOCK, WIDTH>) -> Trace {
        let layers = self.layers.value();
        let mut first = [layers.first_bias; BLOCK];
        add_product(&mut first, |sample, input| products[sample][input], &self.rounded);
        let activated: Matrix<BLOCK, { 2 * FIRST }> = first
            .map(|row| bytemuck::cast([row.map(|y| clip(y, 0.0, 1.0)), row.map(|y| clip(y * y, 0.0, 1.0))]));
        let mut second = [layers.second_bias; BLOCK];
        add_product(&mut second, |sample, input| activated[sample][input], &layers.second);
        let scores = std::array::from_fn(|sample| {
            let mut terms: [f32; FIRST] = std::array::from_fn(|i| first[sample][i] * layers.shortcut[i]);
            for i in 0..SECOND {
                terms[i % FIRST] += clip(second[sample][i], 0.0, 1.0) * layers.output[i];
            }
            terms.iter().sum::<f32>() * OUTPUT_SCALE
        });
        Trace { first, activated, second, scores }
    }

    /// Adds to `gradient`, given the loss's slope for each score, and replaces each product with its slope.
    pub fn backward(
        &self,
        products: &mut Matrix<BLOCK, WIDTH>,
        trace: &Trace,
        slopes: [f32; BLOCK],
        gradient: &mut Layers,
    ) {
        let layers = self.layers.value();
        let slopes = slopes.map(|slope| slope * OUTPUT_SCALE);
        let inside = |value: f32| f32::from(u8::from((value > 0.0) & (value < 1.0)));

        let mut at_second = [[0.0; SECOND]; BLOCK];
        for ((row, second), slope) in at_second.iter_mut().zip(&trace.second).zip(slopes) {
            *row = std::array::from_fn(|i| slope * layers.output[i] * inside(second[i]));
            accumulate(&mut gradient.output, &second.map(|z| slope * clip(z, 0.0, 1.0)));
            accumulate(&mut gradient.second_bias, row);
        }
        add_product(&mut gradient.second, |input, sample| trace.activated[sample][input], &at_second);
        let mut at_activated = [[0.0; 2 * FIRST]; BLOCK];
        add_product(&mut at_activated, |sample, output| at_second[sample][output], &self.second_transposed);

        let mut at_first = [[0.0; FIRST]; BLOCK];
        for (((row, y), at), slope) in at_first.iter_mut().zip(&trace.first).zip(&at_activated).zip(slopes) {
            *row = std::array::from_fn(|i| {
                slope * layers.shortcut[i]
                    + at[i] * inside(y[i])
                    + at[FIRST + i] * 2.0 * y[i] * inside(y[i] * y[i])
            });
            accumulate(&mut gradient.shortcut, &y.map(|y| slope * y));
            accumulate(&mut gradient.first_bias, row);
        }
        add_product(&mut gradient.first, |input, sample| products[sample][input], &at_first);
        products.as_flattened_mut().fill(0.0);
        add_product(products, |sample, output| at_first[sample][output], &self.rounded_transposed);
    }

    /// Reads a head as it lay in memory.
    pub fn read(&mut self, widener: &mut Widener) {
        for layers in bytemuck::cast_mut::<_, [Layers; 3]>(&mut self.layers) {
            widener.widen(&mut layers.first);
            widener.copy(&mut bytes_of_mut(layers)[offset_of!(Layers, first_bias)..]);
        }
        widener.widen(&mut self.rounded);
        self.rounded_transposed.iter_mut().for_each(|row| widener.widen(row));
        widener.keep(&mut self.second_transposed);
    }

    pub fn import(&mut self, head: &network::Head) {
        let weight = |input: usize, output: usize| f32::from(head.first[input / 4][output][input % 4]);
        *self.layers.value_mut() = Layers {
            first: std::array::from_fn(|input| std::array::from_fn(|i| weight(input, i) / FIRST_WEIGHT_ONE)),
            first_bias: head.first_bias,
            second: head.second,
            second_bias: head.second_bias,
            output: head.output.map(|weight| weight / OUTPUT_SCALE),
            shortcut: head.shortcut.map(|weight| weight / OUTPUT_SCALE),
        };
        self.derive();
    }

    pub fn export(&self) -> network::Head {
        let layers = self.layers.value();
        let weight =
            |input: usize, output: usize| round_to_byte(self.rounded[input][output] * FIRST_WEIGHT_ONE);
        network::Head {
            first: std::array::from_fn(|group| {
                std::array::from_fn(|output| std::array::from_fn(|place| weight(4 * group + place, output)))
            }),
            first_bias: layers.first_bias,
            second: layers.second,
            second_bias: layers.second_bias,
            output: layers.output.map(|weight| weight * OUTPUT_SCALE),
            shortcut: layers.shortcut.map(|weight| weight * OUTPUT_SCALE),
        }
    }
}

fn transpose<const R: usize, const C: usize>(from: &Matrix<R, C>, to: &mut Matrix<C, R>) {
    for (row, values) in from.iter().enumerate() {
        for (column, &value) in values.iter().enumerate() {
            to[column][row] = value;
        }
    }
}
