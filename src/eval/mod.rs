//! How good a position is: the network, and the `Score` that it gives.

mod accumulator;
pub(crate) mod bishop_knight;
pub mod format;
mod kernels;
mod network;
mod score;
pub mod wdl;
mod widening;

pub(crate) use accumulator::Evaluator;
pub(crate) use kernels::Kernels;
pub(crate) use network::{Network, NetworkError};
pub(crate) use score::{MAX_PLY, Score, Shown};
