//! The rules of chess and its notations. Nothing here knows of a search, a network or a protocol.
//!
//! A [`Position`] is a legal board, and a [`Game`] adds the moves that led to it, which decide repetitions.
//! Both are always valid: they come only from a FEN that was checked, and from legal moves.

pub(crate) mod attacks;
mod bitboard;
mod fen;
mod game;
mod helpmate;
mod lan;
pub(crate) mod movegen;
mod moves;
mod position;
pub(crate) mod san;
mod see;
mod setup;
mod types;
pub(crate) mod zobrist;

pub use bitboard::{Bitboard, Squares};
pub use fen::{FenError, FenField};
pub use game::{Ending, Game, Outcome, result_text};
pub(crate) use moves::MAX_MOVES;
pub use moves::{Move, MoveList};
pub use position::{Changes, Position};
pub use san::{Language, MoveError};
pub use setup::{Impossible, Setup};
pub use types::{Color, Piece, Role, Square, SquareError, Variant};

#[cfg(test)]
mod rays;
#[cfg(test)]
mod tests;
