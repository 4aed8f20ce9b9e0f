//! What may differ from one network to another. Each file states its own shape.

use super::features::{PAWN_PAIR_FEATURES, PIECE_FEATURES, THREAT_FEATURES};
use super::kernels::{BANK_OUTPUTS, MAX_PRODUCTS};
use super::layer_stack::MAX_BANKS;

/// Accumulators are worked on this many columns at a time, which is what AVX2's registers hold.
pub const TILE_COLUMNS: usize = 128;

/// The sizes are values, not type parameters, so that the search is compiled once for all networks. The
/// loops run over whole tiles, which keeps the price small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The columns of one accumulator.
    pub width: usize,
    /// The outputs of the first dense layer.
    pub first_outputs: usize,
    /// Whether there are features for attacks and defences.
    pub threats: bool,
    /// Whether there are features for neighbouring pawns.
    pub pawn_pairs: bool,
    /// Whether the count of the material goes straight into the score.
    pub material: bool,
}

/// Why the engine cannot run a network of some shape.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// The accumulators have this many columns.
    #[error("the width is {0}, and must be a multiple of {TILE_COLUMNS} up to {MAX_PRODUCTS}")]
    Width(usize),
    /// The first dense layer has this many outputs.
    #[error("the first dense layer has {0} outputs, and must have 16 or 32")]
    FirstOutputs(usize),
}

impl Shape {
    /// With everything that a network may have.
    pub const LARGEST: Self = Self {
        width: MAX_PRODUCTS,
        first_outputs: MAX_BANKS * BANK_OUTPUTS,
        threats: true,
        pawn_pairs: true,
        material: true,
    };

    /// Piece features alone, as in every network of format 1.
    pub const fn plain(width: usize) -> Self {
        Self { width, first_outputs: BANK_OUTPUTS, threats: false, pawn_pairs: false, material: false }
    }

    /// The shape itself, if the engine can run it.
    pub fn validate(self) -> Result<Self, ShapeError> {
        if !(1..=MAX_PRODUCTS).contains(&self.width) || !self.width.is_multiple_of(TILE_COLUMNS) {
            Err(ShapeError::Width(self.width))
        } else if ![BANK_OUTPUTS, MAX_BANKS * BANK_OUTPUTS].contains(&self.first_outputs) {
            Err(ShapeError::FirstOutputs(self.first_outputs))
        } else {
            Ok(self)
        }
    }

    /// The pieces come first, then any threats, then any pawn pairs.
    pub const fn features(self) -> usize {
        self.first_pawn_pair() + self.pawn_pairs as usize * PAWN_PAIR_FEATURES
    }

    #[inline(always)]
    pub const fn first_pawn_pair(self) -> usize {
        PIECE_FEATURES + self.threats as usize * THREAT_FEATURES
    }

    #[inline(always)]
    pub const fn tiles(self) -> usize {
        self.width / TILE_COLUMNS
    }

    #[inline(always)]
    pub const fn banks(self) -> usize {
        self.first_outputs / BANK_OUTPUTS
    }
}
