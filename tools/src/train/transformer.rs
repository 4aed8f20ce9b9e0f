//! The feature transformer in training. It holds nearly all the weights, and takes most of the time.
//!
//! It is cut into tiles, one [`Strip`] wide, that fit the cache and train independently. The forward pass
//! sums the rounded byte weights, exactly as the engine does (quantisation-aware training). The backward
//! pass sums gradients that were rounded to bytes too, which quarters the traffic.

use std::io;
use std::ops::Range;

use bytemuck::cast_slice_mut;
use rand::Rng;
use vezir::chess::Piece;
use vezir::network::{
    ACTIVATION_BITS, ACTIVATION_MAX, Network, PIECE_SQUARES, Pages, Shape, prefetch,
};

use super::batch::{Accumulators, BATCH, Batch};
use super::optimiser::{Adam, Pace, floats_mut};
use super::strip::{Factors, PAIRS, Strip, StripTable, sum_strips};
use crate::simd::{Vectors, add_floats, clip, round_to_byte};

/// The integer that stands for 1 in an accumulator.
pub const ONE: f32 = (1 << ACTIVATION_BITS) as f32;
/// How fast a feature's own weights learn, relative to those that all king buckets share.
const OWN_RATE: f32 = 0.5;
/// How many rows ahead the weights are fetched from memory.
const LOOK_AHEAD: usize = 8;

/// A tile's part of a row.
pub type RowPart = Factors<f32>;
const ZEROS: RowPart = [[0.0; PAIRS]; 2];

/// A piece feature's weight is the sum of a part that all king buckets share, which learns from every
/// sample, and a part of its own: the features are factorised. The other features have only their own.
pub struct Tile {
    /// How many of the features are pieces.
    pieces: usize,
    pub bias: Adam<RowPart>,
    pub shared: Adam<RowPart>,
    pub own: Pages<RowPart>,
    /// The own weights are too many for Adam. They have no momentum, and one mean square for each row
    /// serves them, since the columns' gradients are scaled already.
    pub own_squares: Vec<f32>,
    /// The running mean square of the gradient at each column of an accumulator.
    pub column_squares: Factors<f32>,
    /// A row is rounded again only when a batch needs it, or by [`Tile::round`].
    rounded: StripTable,
    rounded_bias: Factors<i16>,
}

/// The features that one step must visit: those to learn from, and those that the next batch will read.
pub struct Visits(Vec<u16>);

impl Visits {
    // A piece's row also changes with its shared part, so it needs rounding again even when it learns
    // nothing. The other rows are passed over, which spares much of the traffic to memory.
    pub fn new(shape: Shape, [batch, next]: [&Batch; 2]) -> Self {
        let needed = |&feature: &usize| {
            batch.uses(feature) || (feature < shape.piece_features() && next.uses(feature))
        };
        Self(
            (0..shape.features())
                .filter(needed)
                .map(|feature| feature as u16)
                .collect(),
        )
    }

    fn within(&self, features: Range<usize>) -> &[u16] {
        let place = |limit| {
            self.0
                .partition_point(|&feature| usize::from(feature) < limit)
        };
        &self.0[place(features.start)..place(features.end)]
    }
}

impl Tile {
    pub fn zeroed(shape: Shape) -> io::Result<Self> {
        Ok(Self {
            pieces: shape.piece_features(),
            bias: Adam::zeroed(1),
            shared: Adam::zeroed(PIECE_SQUARES),
            own: Pages::zeroed(shape.features())?,
            own_squares: vec![0.0; shape.features()],
            // A guess, which the first step replaces.
            column_squares: [[1e-2; PAIRS]; 2],
            rounded: StripTable::new()?,
            rounded_bias: [[0; PAIRS]; 2],
        })
    }

    /// The shared weights break the symmetry, so all others can start at zero.
    pub fn randomise(&mut self, rng: &mut impl Rng) {
        floats_mut(&mut self.shared.values).fill_with(|| rng.random_range(-0.08..0.08));
        floats_mut(&mut self.bias.values).fill(0.2);
    }

    /// All that a checkpoint must keep.
    pub fn state(&mut self) -> Vec<&mut [f32]> {
        let adams = self
            .bias
            .parts()
            .into_iter()
            .chain(self.shared.parts())
            .map(floats_mut);
        adams
            .chain([
                cast_slice_mut(&mut self.own),
                &mut self.own_squares,
                self.column_squares.as_flattened_mut(),
            ])
            .collect()
    }

    /// Brings all the rounded weights up to date.
    pub fn round(&mut self) {
        self.round_bias();
        for (feature, own) in self.own.iter().enumerate() {
            self.rounded[feature] = round_row(own, shared_part(&self.shared, self.pieces, feature));
        }
    }

    fn round_bias(&mut self) {
        self.rounded_bias =
            self.bias.values[0].map(|half| half.map(|bias| (bias * ONE).round() as i16));
    }

    /// Writes the clipped sums of some accumulators to `strips`.
    #[inline(never)]
    pub fn forward(&self, cpu: impl Vectors, accumulators: &Accumulators, strips: &mut StripTable) {
        let rounded = &*self.rounded;
        let bias = self.rounded_bias;
        let strips = &mut **strips;
        cpu.run(
            #[inline(always)]
            || {
                for (number, features) in accumulators.iter() {
                    let sums = sum_strips(rounded, features);
                    let clipped = |half: usize, i: usize| {
                        sums[half][i]
                            .wrapping_add(bias[half][i])
                            .clamp(0, ACTIVATION_MAX)
                    };
                    strips[usize::from(number)] = Strip::from_fn(
                        #[inline(always)]
                        |i| [clipped(0, i), clipped(1, i)],
                    );
                }
            },
        );
    }

    /// One step of descent by the `gradients` at the accumulators of `batch`. Each king bucket goes straight
    /// on to the `next` batch while its weights are in the cache, and writes those accumulators to `strips`.
    pub fn step(
        &mut self,
        cpu: impl Vectors,
        [batch, next]: [&Batch; 2],
        visits: &Visits,
        [gradients, strips]: [&mut StripTable; 2],
        pace: Pace,
    ) {
        self.round_bias();
        // Every king bucket adds to this.
        let mut shared_gradient = vec![ZEROS; PIECE_SQUARES];
        // A row that no sample uses has a gradient of zero. The 1 keeps its next step within reason.
        self.own_squares
            .iter_mut()
            .for_each(|square| *square += (1.0 - *square) * pace.novelty());
        // Fetching the gradients in order is far faster than at random.
        gradients[..2 * BATCH].iter().for_each(prefetch);
        let relations = visits.within(self.pieces..usize::MAX);
        self.step_rows(cpu, batch, relations, gradients, &mut shared_gradient, pace);
        for (bucket, accumulators) in batch.king_buckets.iter().enumerate() {
            accumulators
                .numbers
                .iter()
                .for_each(|&number| prefetch(&gradients[usize::from(number)]));
            let features = visits.within(bucket * PIECE_SQUARES..(bucket + 1) * PIECE_SQUARES);
            self.step_rows(cpu, batch, features, gradients, &mut shared_gradient, pace);
            self.forward(cpu, &next.king_buckets[bucket], strips);
        }

        // Every accumulator has exactly one feature for its own king, so those add up to the bias's gradient.
        let mut bias_gradient = ZEROS;
        for row in &shared_gradient[Piece::WhiteKing.index() * 64..][..64] {
            add_floats(bias_gradient.as_flattened_mut(), row.as_flattened());
        }
        // These reach the rounded weights one step late, which saves a second pass over them all.
        self.bias.step(&[bias_gradient], pace);
        cpu.run(
            #[inline(always)]
            || self.shared.step(&shared_gradient, pace),
        );
    }

    /// Sums each row's gradient, moves its own weights, and rounds it, all while the row is in the cache.
    #[inline(never)]
    fn step_rows(
        &mut self,
        cpu: impl Vectors,
        batch: &Batch,
        features: &[u16],
        gradients: &[Strip; 1 << 16],
        shared_gradient: &mut [RowPart],
        pace: Pace,
    ) {
        let own = &mut *self.own;
        let rounded = &mut *self.rounded;
        let novelty = pace.novelty();
        let shrink = pace.shrink();
        cpu.run(
            #[inline(always)]
            || {
                for (place, &feature) in features.iter().enumerate() {
                    if let Some(&ahead) = features.get(place + LOOK_AHEAD) {
                        own[usize::from(ahead)]
                            .as_flattened()
                            .as_chunks::<16>()
                            .0
                            .iter()
                            .for_each(prefetch);
                        prefetch(&rounded[usize::from(ahead)]);
                    }
                    let feature = usize::from(feature);
                    let gradient = row_gradient(gradients, batch.users(feature));
                    if feature < self.pieces {
                        let total = shared_gradient[feature % PIECE_SQUARES].as_flattened_mut();
                        add_floats(total, gradient.as_flattened());
                    }
                    self.own_squares[feature] += mean_square(&gradient) * novelty;
                    // RMSProp, which is Adam without the momentum.
                    let rate = pace.rate * OWN_RATE / self.own_squares[feature].sqrt();
                    let shared = shared_part(&self.shared, self.pieces, feature);
                    descend_row(&mut own[feature], shared, &gradient, rate, shrink);
                    rounded[feature] = round_row(&own[feature], shared);
                }
            },
        );
    }

    /// Takes tile number `tile` of a network, which may lack some of the features of `shape`. The mean over
    /// the king buckets becomes the shared part.
    pub fn import(&mut self, shape: Shape, tile: usize, network: &Network) {
        self.bias.values[0] = gather(network.bias(), tile);
        for feature in 0..network.shape().features() {
            // Added tactical features come before the pawn pairs, and push them back.
            let is_pawn_pair = feature >= network.shape().first_pawn_pair();
            let shift = if is_pawn_pair {
                shape.first_pawn_pair() - network.shape().first_pawn_pair()
            } else {
                0
            };
            self.own[feature + shift] = gather(&network.row(feature), tile);
        }
        for (feature, own) in self.own[..self.pieces].iter().enumerate() {
            let share = own.map(|half| half.map(|weight| weight / shape.king_buckets as f32));
            add_floats(
                self.shared.values[feature % PIECE_SQUARES].as_flattened_mut(),
                share.as_flattened(),
            );
        }
        for (feature, own) in self.own[..self.pieces].iter_mut().enumerate() {
            let shared = self.shared.values[feature % PIECE_SQUARES].as_flattened();
            own.as_flattened_mut()
                .iter_mut()
                .zip(shared)
                .for_each(|(own, shared)| *own -= shared);
        }
    }

    /// The weights must be rounded.
    pub fn export(&self, tile: usize, network: &mut Network) {
        scatter(self.rounded_bias, network.bias_mut(), tile);
        for feature in 0..network.shape().features() {
            let weights = [0, 1]
                .map(|half| std::array::from_fn(|i| self.rounded[feature].pair(i)[half] as i8));
            let mut row = network.row(feature);
            scatter(weights, &mut row, tile);
            network.set_row(feature, &row);
        }
    }
}

/// The sum of the gradients at a feature's `users`, each column still in the scale of its bytes.
#[inline(always)]
pub fn row_gradient(gradients: &[Strip; 1 << 16], users: &[[u16; 4]]) -> RowPart {
    let mut gradient = ZEROS;
    // 256 bytes cannot overflow a sum of sixteen bits.
    for users in users.chunks(256 / 4) {
        let sums = sum_strips(gradients, users);
        for (total, &sum) in gradient
            .as_flattened_mut()
            .iter_mut()
            .zip(sums.as_flattened())
        {
            *total += f32::from(sum);
        }
    }
    gradient
}

#[inline(always)]
fn shared_part(shared: &Adam<RowPart>, pieces: usize, feature: usize) -> &RowPart {
    if feature < pieces {
        &shared.values[feature % PIECE_SQUARES]
    } else {
        &ZEROS
    }
}

#[inline(always)]
fn mean_square(gradient: &RowPart) -> f32 {
    let mut squares = [0.0; 8];
    for lanes in gradient.as_flattened().as_chunks::<8>().0 {
        for i in 0..8 {
            squares[i] += lanes[i] * lanes[i];
        }
    }
    // Seeing through this, the compiler would work in vectors of two.
    std::hint::black_box(squares).iter().sum::<f32>() / (2 * PAIRS) as f32
}

/// The whole weight stays within what a byte can hold.
#[inline(always)]
fn descend_row(own: &mut RowPart, shared: &RowPart, gradient: &RowPart, rate: f32, shrink: f32) {
    for ((own, shared), slope) in own
        .as_flattened_mut()
        .iter_mut()
        .zip(shared.as_flattened())
        .zip(gradient.as_flattened())
    {
        *own = clip(*own * shrink - rate * slope, -1.0 - shared, 1.0 - shared);
    }
}

#[inline(always)]
fn round_row(own: &RowPart, shared: &RowPart) -> Strip {
    let round = |half: usize, i: usize| round_to_byte((own[half][i] + shared[half][i]) * ONE);
    Strip::from_fn(
        #[inline(always)]
        |i| [round(0, i), round(1, i)],
    )
}

/// One tile's columns of an engine's row, where all first factors come before all second ones.
fn gather<T: Copy + Into<f32>>(row: &[T], tile: usize) -> RowPart {
    [0, row.len() / 2]
        .map(|half| std::array::from_fn(|i| row[half + tile * PAIRS + i].into() / ONE))
}

/// The reverse of [`gather`].
fn scatter<T: Copy>(factors: Factors<T>, row: &mut [T], tile: usize) {
    for (half, values) in [0, row.len() / 2].into_iter().zip(factors) {
        row[half + tile * PAIRS..][..PAIRS].copy_from_slice(&values);
    }
}
