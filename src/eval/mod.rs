//! How good a position is: an [NNUE](https://www.chessprogramming.org/NNUE), and the [`Score`] that it gives.
//!
//! NNUE stands for "efficiently updatable neural network". Nearly all its weights are in the first layer,
//! whose inputs hardly change from one position to the next. So that layer is never worked out again,
//! only corrected, and the small layers after it cost little. In the order of the data:
//!
//! | Step | Where |
//! |---|---|
//! | The board becomes a few dozen active features, from each side's perspective | [`features`], [`king_buckets`], [`placement`], [`sides`], [`control`], [`tactics`], [`difference`] |
//! | The feature transformer sums their weights into an accumulator for each side | [`accumulator`], [`refresh`], [`rows`] |
//! | Pairwise multiplication turns the two accumulators into bytes | [`blocks`] |
//! | The small dense layers of one output bucket turn those into a score | [`layer_stack`], [`kernels`] |
//!
//! [`network`] holds the weights, and [`mod@file`] reads and writes them.

mod accumulator;
mod blocks;
mod control;
mod difference;
pub(crate) mod endgame;
mod features;
mod file;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod kernels;
mod king_buckets;
mod layer_stack;
mod network;
mod placement;
mod refresh;
mod rows;
mod score;
mod shape;
mod sides;
mod tactics;
pub mod wdl;

pub(crate) use accumulator::Evaluator;
pub use file::NetworkError;
#[cfg(any(test, fuzzing))]
pub use fuzz::fuzz;
pub(crate) use kernels::Kernels;
pub(crate) use network::Network;
pub(crate) use score::MAX_PLY;
pub use score::{Score, UciScore};

/// The network's features, arithmetic and file: all that the engine and the trainer in `tools/` must agree on.
pub mod format {
    pub use super::accumulator::Evaluator;
    pub use super::blocks::{SumBlock, WeightBlock, product};
    pub use super::difference::Difference;
    pub use super::features::*;
    pub use super::file::NetworkError;
    pub use super::kernels::*;
    pub use super::king_buckets::MAX_KING_BUCKETS;
    pub use super::layer_stack::*;
    pub use super::network::Network;
    pub use super::placement::{PlacedPiece, Placement};
    pub use super::shape::*;
    pub use crate::cpu::*;
    pub use crate::memory::Pages;
}
