//! The input layer, which holds nearly all the weights and would take nearly all the time.
//!
//! It is cut into tiles of columns that fit the cache and train independently. The forward pass sums
//! the rounded byte weights, exactly as the engine does. The backward pass sums slopes that were
//! rounded to bytes too: that noise is far below the noise of sampling, and it quarters the traffic.

use bytemuck::{Pod, Zeroable};
use rand::Rng;
use vezir::network::{
    ACTIVATION_BITS, ACTIVATION_MAX, INPUTS, KING_ZONES, WIDTH, Weights, Widener, ZONE_INPUTS,
};
use vezir::prefetch;
use wide::f32x16;

use super::batch::Batch;
use super::math::{Adam, Matrix, Pace, accumulate, add_rows, clip, floats_mut, round_to_byte};
use super::zone::Zone;

pub const TILE: usize = 64;
pub const TILES: usize = WIDTH / TILE;
/// The integer that stands for 1 in an accumulator.
pub const ONE: f32 = (1 << ACTIVATION_BITS) as f32;
/// How fast a king zone's own weights learn, relative to those that all zones share.
const ZONE_RATE: f32 = 0.5;

/// One tile's part of one accumulator. It carries the clipped sums to the head, and the loss's slopes
/// back. After those of a batch comes one of zeros.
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
        self.round_bias();
        (0..INPUTS).for_each(|input| self.step_row(input, &[0.0; TILE], Pace { rate: 0.0, steps: 0 }));
    }

    pub fn is_empty(&self) -> bool {
        self.rounded_bias == [0; TILE] && self.rounded.iter().all(|row| *row == [0; TILE])
    }

    pub fn forward(&self, batch: &Batch, strips: &mut Vec<Strip>) {
        make_room(batch, strips);
        batch.zones.iter().enumerate().for_each(|(index, zone)| self.forward_zone(index, zone, strips));
    }

    fn forward_zone(&self, index: usize, zone: &Zone, strips: &mut [Strip]) {
        // The copy has a row of zeros for `NO_INPUT`, and a size that spares the bounds checks.
        let mut rows = [Strip::zeroed(); (ZONE_INPUTS + 1).next_power_of_two()];
        for (row, rounded) in rows.iter_mut().zip(&self.rounded[index * ZONE_INPUTS..][..ZONE_INPUTS]) {
            row.0 = *rounded;
        }
        zone.strips().iter().for_each(|&strip| prefetch(&strips[usize::from(strip)]));
        for (&strip, inputs) in zone.strips().iter().zip(zone.inputs()) {
            let sums = add_rows(self.rounded_bias, inputs, |input| &rows[input % rows.len()].0);
            for (clipped, sum) in strips[usize::from(strip)].0.iter_mut().zip(sums) {
                *clipped = sum.clamp(0, ACTIVATION_MAX) as i8;
            }
        }
    }

    /// One step of descent by the `slopes` of `batch`. Each zone goes straight on to the `next` batch
    /// while its weights are in the cache, and writes those accumulators to `strips`.
    pub fn step(
        &mut self,
        [batch, next]: [&Batch; 2],
        slopes: &[Strip],
        strips: &mut Vec<Strip>,
        pace: Pace,
    ) {
        make_room(next, strips);
        self.round_bias();
        let mut shared_gradient: Box<Matrix<ZONE_INPUTS, TILE>> = bytemuck::zeroed_box();
        for (index, zone) in batch.zones.iter().enumerate() {
            // Other cores wrote the slopes. Fetching them in order is far faster than at random.
            zone.strips().iter().for_each(|&strip| prefetch(&slopes[usize::from(strip)]));
            for (input, users) in zone.users().enumerate() {
                let ahead = (index * ZONE_INPUTS + input + 12) % INPUTS;
                self.own[ahead].iter().step_by(16).for_each(prefetch);
                prefetch(&self.rounded[ahead]);
                let mut gradient = [0.0; TILE];
                // 256 bytes cannot overflow a sum of sixteen bits.
                for users in users.chunks(256 / 4) {
                    let sums = add_rows([0; TILE], users, |strip| &slopes[strip].0);
                    gradient.iter_mut().zip(sums).for_each(|(total, sum)| *total += f32::from(sum));
                }
                accumulate(&mut shared_gradient[input], &gradient);
                self.step_row(index * ZONE_INPUTS + input, &gradient, pace);
            }
            self.forward_zone(index, &next.zones[index], strips);
        }

        // Every accumulator has exactly one input for its own king, so those add up to the bias's slope.
        let mut bias_gradient = [0.0; TILE];
        shared_gradient[10 * 64..11 * 64].iter().for_each(|row| accumulate(&mut bias_gradient, row));
        // These reach the rounded weights one step late, which saves a second pass over them all.
        self.bias.step(&bias_gradient, pace);
        self.shared.step(&shared_gradient, pace);
    }

    fn round_bias(&mut self) {
        self.rounded_bias = self.bias.value().map(|bias| (bias * ONE).round() as i16);
    }

    #[inline(always)]
    fn step_row(&mut self, input: usize, gradient: &[f32; TILE], pace: Pace) {
        let mut squares = [0.0; 16];
        for lanes in gradient.as_chunks::<16>().0 {
            accumulate(&mut squares, &lanes.map(|slope| slope * slope));
        }
        let square = &mut self.own_squares[input];
        *square += (f32x16::from(squares).reduce_add() / TILE as f32 + 1.0 - *square) * pace.novelty();
        let (rate, shrink) = (pace.rate * ZONE_RATE / square.sqrt(), pace.shrink());

        let shared = &self.shared.value()[input % ZONE_INPUTS];
        for (((own, rounded), shared), slope) in
            self.own[input].iter_mut().zip(&mut self.rounded[input]).zip(shared).zip(gradient)
        {
            *own = clip(*own * shrink - rate * slope, -1.0 - shared, 1.0 - shared);
            *rounded = round_to_byte((*own + shared) * ONE);
        }
    }

    /// Reads a tile as it lay in memory.
    pub fn read(&mut self, widener: &mut Widener) {
        widener.spread(&mut self.rounded, Widener::keep);
        widener.keep(&mut self.rounded_bias);
        widener.keep(&mut self.bias);
        widener.keep(&mut self.shared);
        widener.spread(&mut self.own, Widener::keep);
        widener.spread(&mut self.own_squares, Widener::keep);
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

fn make_room(batch: &Batch, strips: &mut Vec<Strip>) {
    strips.resize(batch.strips(), Strip::zeroed());
    strips.push(Strip::zeroed());
}
