//! Trains and measures the network behind limited strength, `vezir::human`, on people's games.
//!
//! [`games`] reads them, and [`sights`] searches some. [`train`] follows the [`gradient`], and keeps a
//! [`checkpoint`]. [`measure`] compares the result with the people of the held-out games.

mod checkpoint;
mod games;
mod gradient;
pub mod measure;
mod sights;
pub mod train;
