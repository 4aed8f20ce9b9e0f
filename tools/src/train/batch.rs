//! Arranges positions the way a training step walks through them.
//!
//! The dense layers take the samples by output bucket. The feature transformer takes their accumulators
//! by king bucket, so that the rows in use fit the nearest cache; backwards, it takes them by feature.

use vezir::network::{
    Difference, Feature, OUTPUT_BUCKETS, Perspective, Placement, Shape, output_bucket,
};

use super::strip::PADDING;
use crate::data::packed::{DamagedPosition, PackedPosition};
use crate::simd::Vectors;

/// The samples whose gradients make one step. A step rewrites most of the weights, so small batches would
/// spend their time on that.
pub const BATCH: usize = 8192;
/// Samples of one output bucket pass through the dense layers this many at a time, as a matrix.
pub const BLOCK: usize = 32;

const _: () = assert!(2 * (BATCH + OUTPUT_BUCKETS * BLOCK) <= PADDING as usize);
const _: () = assert!(Shape::LARGEST.features() <= PADDING as usize);

/// The accumulators of one king bucket.
#[derive(Default)]
pub struct Accumulators {
    /// Each sample has two numbers, the side to move's first, and each output bucket starts a new block.
    pub numbers: Vec<u16>,
    /// For each, how many fours of `features` are its own.
    lengths: Vec<u8>,
    features: Vec<Feature>,
}

impl Accumulators {
    #[inline(always)]
    fn push(&mut self, number: usize, features: &[Feature]) {
        self.numbers.push(number as u16);
        self.lengths.push(features.len().div_ceil(4) as u8);
        self.features.extend_from_slice(features);
        self.features
            .resize(self.features.len().next_multiple_of(4), PADDING);
    }

    /// Each one's number, and its active features.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (u16, &[[Feature; 4]])> {
        let mut rest = self.features.as_chunks().0;
        let features = self
            .lengths
            .iter()
            .map_while(move |&length| rest.split_off(..length.into()));
        self.numbers.iter().copied().zip(features)
    }
}

/// Its vectors keep their room from one filling to the next.
#[derive(Default)]
pub struct Batch {
    /// The teacher's score of each sample.
    pub targets: [Vec<i16>; OUTPUT_BUCKETS],
    pub king_buckets: Vec<Accumulators>,
    /// For each feature in turn, the numbers of the accumulators in which it is active.
    users: Vec<u16>,
    /// Where each feature's users start, in fours, and where the last one's end.
    starts: Vec<u32>,
}

impl Batch {
    /// The accumulators in which a feature is active.
    #[inline(always)]
    pub fn users(&self, feature: usize) -> &[[u16; 4]] {
        &self.users.as_chunks().0[self.starts[feature] as usize..self.starts[feature + 1] as usize]
    }

    #[inline(always)]
    pub fn uses(&self, feature: usize) -> bool {
        self.starts[feature] != self.starts[feature + 1]
    }

    /// Takes up to [`BATCH`] positions.
    pub fn fill(
        &mut self,
        cpu: impl Vectors,
        shape: Shape,
        positions: &[PackedPosition],
    ) -> Result<(), DamagedPosition> {
        self.targets.iter_mut().for_each(Vec::clear);
        self.king_buckets
            .resize_with(shape.king_buckets, Accumulators::default);
        for Accumulators {
            numbers,
            lengths,
            features,
        } in &mut self.king_buckets
        {
            numbers.clear();
            lengths.clear();
            features.clear();
        }
        cpu.run(
            #[inline(always)]
            || {
                let mut boards = Vec::with_capacity(positions.len());
                for position in positions {
                    boards.push(position.unpack()?);
                }
                let mut number = 0usize;
                let mut features = Difference::default();
                for index in order(shape, &boards) {
                    let targets = &mut self.targets[output_bucket(boards[index].occupied().len())];
                    // A block passes through one output bucket's layers, so it cannot be shared with the one
                    // before.
                    if targets.is_empty() {
                        number = number.next_multiple_of(2 * BLOCK);
                    }
                    targets.push(positions[index].score());
                    self.add_accumulators(
                        &boards[index],
                        features.active(shape, &boards[index]),
                        number,
                    );
                    number += 2;
                }
                Ok(())
            },
        )?;
        self.list_users(shape);
        Ok(())
    }

    /// The data has White to move, so White's perspective is the side to move's.
    #[inline(always)]
    fn add_accumulators(
        &mut self,
        board: &Placement,
        [ours, theirs]: [&[Feature]; 2],
        number: usize,
    ) {
        let [us, them] = Perspective::both(self.king_buckets.len(), board);
        self.king_buckets[us.king_bucket()].push(number, ours);
        self.king_buckets[them.king_bucket()].push(number + 1, theirs);
    }

    /// A counting sort. Padding is sorted like a feature, which spares a branch, and never looked at.
    fn list_users(&mut self, shape: Shape) {
        let mut next = vec![0u32; usize::from(PADDING) + 1];
        for &feature in self.king_buckets.iter().flat_map(|bucket| &bucket.features) {
            next[usize::from(feature)] += 1;
        }
        // Each count becomes the place where that feature's next user goes.
        let mut total = 0;
        for next in &mut next {
            total += std::mem::replace(next, total).next_multiple_of(4);
        }
        self.starts = next[..=shape.features()]
            .iter()
            .map(|start| start / 4)
            .collect();
        self.users.clear();
        self.users.resize(total as usize, PADDING);
        for (number, features) in self.king_buckets.iter().flat_map(Accumulators::iter) {
            for &feature in features.as_flattened() {
                let next = &mut next[usize::from(feature)];
                self.users[*next as usize] = number;
                *next += 1;
            }
        }
    }
}

/// By output bucket, then by the king buckets. A king bucket's accumulators then lie in runs, which the
/// cache fetches ahead.
#[inline(always)]
fn order(shape: Shape, boards: &[Placement]) -> impl Iterator<Item = usize> + use<> {
    let mut keys = Vec::with_capacity(boards.len());
    for (index, board) in boards.iter().enumerate() {
        let [us, them] = Perspective::both(shape.king_buckets, board);
        let buckets =
            output_bucket(board.occupied().len()) << 8 | us.king_bucket() << 4 | them.king_bucket();
        keys.push((buckets << 16 | index) as u32);
    }
    keys.sort_unstable();
    keys.into_iter().map(|key| key as usize & 0xffff)
}
