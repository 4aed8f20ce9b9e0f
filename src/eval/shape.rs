//! What may differ from one network to another. Each file states its own shape.

use super::features::{PAWN_PAIR_FEATURES, PIECE_SQUARES, TACTICAL_FEATURES};
use super::kernels::MAX_PRODUCTS;
use super::king_buckets::{MAX_KING_BUCKETS, king_bucket};

/// Every width is a multiple of this.
const WIDTH_STEP: usize = 128;
/// Accumulators are worked on this many columns at a time: eight vectors of AVX2, or of WebAssembly. Those
/// fit the registers, with room for the weights.
pub const TILE_COLUMNS: usize = if cfg!(target_family = "wasm") {
    64
} else {
    128
};

/// The sizes are values, not type parameters, so that the search is compiled once for all networks. The
/// loops run over whole tiles, which keeps the price small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The columns of one accumulator.
    pub width: usize,
    /// How many sets of piece features there are: a power of two.
    pub king_buckets: usize,
    /// Whether there are tactical features.
    pub tactics: bool,
    /// Whether there are features for neighbouring pawns.
    pub pawn_pairs: bool,
}

/// Why the engine cannot run a network of some shape.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// The accumulators have this many columns.
    #[error("the width is {0}, and must be a multiple of {WIDTH_STEP} up to {MAX_PRODUCTS}")]
    Width(usize),
    /// There are this many king buckets.
    #[error("it has {0} king buckets, and must have 1, 2, 4, 8 or 16")]
    KingBuckets(usize),
}

impl Shape {
    /// With everything that a network may have.
    pub const LARGEST: Self = Self {
        width: MAX_PRODUCTS,
        king_buckets: MAX_KING_BUCKETS,
        tactics: true,
        pawn_pairs: true,
    };

    /// Piece features alone, as in every network of format 1.
    pub const fn plain(width: usize) -> Self {
        Self {
            width,
            king_buckets: MAX_KING_BUCKETS,
            tactics: false,
            pawn_pairs: false,
        }
    }

    /// The shape itself, if the engine can run it.
    pub fn validate(self) -> Result<Self, ShapeError> {
        if !(1..=MAX_PRODUCTS).contains(&self.width) || !self.width.is_multiple_of(WIDTH_STEP) {
            Err(ShapeError::Width(self.width))
        } else if !self.king_buckets.is_power_of_two() || self.king_buckets > MAX_KING_BUCKETS {
            Err(ShapeError::KingBuckets(self.king_buckets))
        } else {
            Ok(self)
        }
    }

    /// The pieces come first, then any tactical features, then any pawn pairs.
    pub const fn features(self) -> usize {
        self.first_pawn_pair() + self.pawn_pairs as usize * PAWN_PAIR_FEATURES
    }

    #[inline(always)]
    pub const fn piece_features(self) -> usize {
        self.king_buckets * PIECE_SQUARES
    }

    #[inline(always)]
    pub const fn first_pawn_pair(self) -> usize {
        self.piece_features() + self.tactics as usize * TACTICAL_FEATURES
    }

    #[inline(always)]
    pub const fn tiles(self) -> usize {
        self.width / TILE_COLUMNS
    }

    /// The king buckets of this shape that make up one `bucket` of a `coarser` one.
    pub fn king_buckets_within(self, coarser: Self, bucket: usize) -> impl Iterator<Item = usize> {
        (0..self.king_buckets).filter(move |&own| {
            (0..32).any(|square| {
                king_bucket(self.king_buckets, square) == own
                    && king_bucket(coarser.king_buckets, square) == bucket
            })
        })
    }
}
