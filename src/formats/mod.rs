//! Files of games and positions.
//!
//! `input` turns a file's bytes into lines; WebAssembly lacks it. The readers of PGN and EPD take lines from any source,
//! and know nothing of compression or encodings.

mod epd;
#[cfg(not(target_family = "wasm"))]
pub mod input;
mod input_error;
// Shared with `tools/`, and no API.
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod openings;
pub mod pgn;
#[cfg(not(target_family = "wasm"))]
mod unpack;

pub use epd::{Epd, EpdError, EpdErrorKind, EpdReader};
pub use input_error::InputError;
