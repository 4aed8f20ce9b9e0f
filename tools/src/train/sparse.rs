//! The input layer, which holds nearly all the weights and would take nearly all the time.
//!
//! It is cut into tiles of columns that fit the cache and train independently. The forward pass sums
//! the rounded byte weights, exactly as the engine does. The backward pass sums slopes that were
//! rounded to bytes too: that noise is far below the noise of sampling, and it quarters the traffic.

use bytemuck::{Pod, Zeroable};
use rand::Rng;
use vezir::network::{ACTIVATION_BITS, ACTIVATION_MAX, INPUTS, KING_ZONES, WIDTH, Weights, ZONE_INPUTS};

use super::batch::{BLOCK, Batch, Sample};
use super::math::{Adam, Matrix, Pace, accumulate, add_rows, clip, floats_mut, round_to_byte};

pub const TILE: usize = 64;
pub const TILES: usize = WIDTH / TILE;
/// The integer that stands for 1 in an accumulator.
pub const ONE: f32 = (1 << ACTIVATION_BITS) as f32;
/// How fast a king zone's own weights learn, relative to those that all zones share.
const ZONE_RATE: f32 = 0.5;

/// One tile's part of one accumulator. It carries the clipped sums to the head, and the loss's slopes
/// back. A batch has two for each sample, and each head starts a new block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Strip(pub [i8; TILE]);

/// A weight is the sum of a part that all king zones share, which learns from every sample, and a
/// part of the zone's own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile {
    rounded: [[i8; TILE]; INPUTS],
    rounded_bias: [i16; TILE],
    bias: Adam<[f32; TILE]>,
    shared: Adam<Matrix<ZONE_INPUTS, TILE>>,
    own: Matrix<INPUTS, TILE>,
    /// One mean square per row serves the zones' own weights, since the columns are scaled already.
    own_squares: [f32; INPUTS],
}

impl Tile {
    pub fn randomise(&mut self, rng: &mut impl Rng) {
        floats_mut(self.shared.value_mut()).fill_with(|| rng.random_range(-0.08..0.08));
        self.bias.value_mut().fill(0.2);
        self.step(&vec![Vec::new(); INPUTS], &[], Pace { rate: 0.0, steps: 0 });
    }

    pub fn is_empty(&self) -> bool {
        self.rounded_bias == [0; TILE] && self.rounded.iter().all(|row| *row == [0; TILE])
    }

    pub fn forward(&self, batch: &Batch, strips: &mut Vec<Strip>) {
        strips.resize(2 * BLOCK * batch.blocks().count(), Strip::zeroed());
        for (block, strips) in batch.blocks().zip(strips.chunks_mut(2 * BLOCK)) {
            for (inputs, strip) in block.iter().flat_map(Sample::inputs).zip(strips) {
                let sums = add_rows(
                    self.rounded_bias,
                    inputs.iter().map(|&input| &self.rounded[usize::from(input)]),
                );
                for (clipped, sum) in strip.0.iter_mut().zip(sums) {
                    *clipped = sum.clamp(0, ACTIVATION_MAX) as i8;
                }
            }
        }
    }

    /// One step of descent. `users` lists, for each input, its rows in `slopes`.
    pub fn step(&mut self, users: &[Vec<u16>], slopes: &[Strip], pace: Pace) {
        // Other cores wrote the slopes. Fetching them in order is far faster than at random.
        std::hint::black_box(add_rows([0; TILE], slopes.iter().map(|strip| &strip.0)));
        let mut shared_gradient: Box<Matrix<ZONE_INPUTS, TILE>> = bytemuck::zeroed_box();
        for (input, users) in users.iter().enumerate() {
            let mut gradient = [0.0; TILE];
            // 256 bytes cannot overflow a sum of sixteen bits.
            for rows in users.chunks(256) {
                let sums = add_rows([0; TILE], rows.iter().map(|&row| &slopes[usize::from(row)].0));
                gradient.iter_mut().zip(sums).for_each(|(total, sum)| *total += f32::from(sum));
            }
            accumulate(&mut shared_gradient[input % ZONE_INPUTS], &gradient);
            self.step_row(input, &gradient, pace);
        }

        // Every accumulator has exactly one input for its own king, so those add up to the bias's slope.
        let mut bias_gradient = [0.0; TILE];
        shared_gradient[10 * 64..11 * 64].iter().for_each(|row| accumulate(&mut bias_gradient, row));
        self.bias.step(&bias_gradient, pace);
        self.rounded_bias = self.bias.value().map(|bias| (bias * ONE).round() as i16);
        // This reaches `rounded` one step late, which saves a second pass over all the weights.
        self.shared.step(&shared_gradient, pace);
    }

    #[inline(always)]
    fn step_row(&mut self, input: usize, gradient: &[f32; TILE], pace: Pace) {
        let mut squares = [0.0; 16];
        for lanes in gradient.as_chunks::<16>().0 {
            accumulate(&mut squares, &lanes.map(|slope| slope * slope));
        }
        let square = &mut self.own_squares[input];
        *square += (squares.iter().sum::<f32>() / TILE as f32 + 1.0 - *square) * pace.novelty();
        let (rate, shrink) = (pace.rate * ZONE_RATE / square.sqrt(), pace.shrink());

        let shared = &self.shared.value()[input % ZONE_INPUTS];
        for (((own, rounded), shared), slope) in
            self.own[input].iter_mut().zip(&mut self.rounded[input]).zip(shared).zip(gradient)
        {
            *own = clip(*own * shrink - rate * slope, -1.0 - shared, 1.0 - shared);
            *rounded = round_to_byte((*own + shared) * ONE);
        }
    }

    /// The mean over the king zones becomes the shared part.
    pub fn import(&mut self, tile: usize, weights: &Weights) {
        self.rounded_bias = weights.bias.as_chunks().0[tile];
        *self.bias.value_mut() = self.rounded_bias.map(|bias| f32::from(bias) / ONE);
        let shared = self.shared.value_mut();
        for (input, row) in weights.inputs.iter().enumerate() {
            self.rounded[input] = row.as_chunks().0[tile];
            self.own[input] = self.rounded[input].map(|weight| f32::from(weight) / ONE);
            accumulate(&mut shared[input % ZONE_INPUTS], &self.own[input].map(|own| own / KING_ZONES as f32));
        }
        for (input, own) in self.own.iter_mut().enumerate() {
            accumulate(own, &shared[input % ZONE_INPUTS].map(|mean| -mean));
        }
    }

    pub fn export(&self, tile: usize, weights: &mut Weights) {
        weights.bias.as_chunks_mut().0[tile] = self.rounded_bias;
        for (row, rounded) in weights.inputs.iter_mut().zip(&self.rounded) {
            row.as_chunks_mut().0[tile] = *rounded;
        }
    }
}
