//! [Endgame](https://www.chessprogramming.org/Endgame) knowledge that the NNUE lacks.

mod draws;
mod king_pawn;
mod mop_up;

pub use draws::scale_for_draws;
pub use mop_up::score;
