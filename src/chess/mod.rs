//! The rules of chess and its notations. Nothing here knows of a search, a network or a protocol.

pub(crate) mod attacks;
mod bitboard;
mod epd;
mod exchange;
mod fen;
mod game;
pub(crate) mod movegen;
mod moves;
pub(crate) mod notation;
pub mod openings;
pub(crate) mod perft;
pub mod pgn;
mod position;
pub(crate) mod refusal;
mod setup;
mod types;
pub(crate) mod zobrist;

pub use bitboard::Bitboard;
pub use epd::Epd;
pub use fen::FenError;
pub use game::{Ending, Game, Outcome, result_text};
pub(crate) use moves::MAX_MOVES;
pub use moves::{Move, MoveList};
pub use notation::MoveError;
pub use position::{Changes, Position};
pub use setup::{Impossible, Setup};
pub use types::{Color, Piece, Role, Square, Variant};

#[cfg(test)]
mod rays;
#[cfg(test)]
mod tests;
