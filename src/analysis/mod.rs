//! Judging games and test suites with the engine, for `vezir analyse` and for the board's review.

pub mod annotate;
mod review;
pub mod suite;

pub use review::{Assessment, Review};
