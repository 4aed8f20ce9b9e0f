//! [Zobrist keys](https://www.chessprogramming.org/Zobrist_Hashing) of parts of a position. Positions that
//! share such a part share what the histories have learned about it.

use crate::chess::{Changes, Color, Piece, Position, Role, Square, zobrist};

/// The keys of White's pieces, of Black's pieces, and of all pawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartialKeys([u64; 3]);

impl PartialKeys {
    pub fn of(position: &Position) -> Self {
        let mut keys = Self::default();
        position.men().for_each(|piece| keys.toggle(piece));
        keys
    }

    /// Exclusive-or undoes itself, so lifting a piece and placing one are the same step.
    #[inline(always)]
    pub fn update(&mut self, changes: &Changes) {
        self.toggle(changes.lifted);
        self.toggle(changes.placed);
        if let Some(piece) = changes.also_lifted {
            self.toggle(piece);
        }
        if let Some(piece) = changes.also_placed {
            self.toggle(piece);
        }
    }

    #[inline(always)]
    pub fn pawns(&self) -> u64 {
        self.0[2]
    }

    #[inline(always)]
    pub fn non_pawns(&self, color: Color) -> u64 {
        self.0[color.index()]
    }

    #[inline(always)]
    fn toggle(&mut self, (piece, square): (Piece, Square)) {
        let part = if piece.role() == Role::Pawn {
            2
        } else {
            piece.color().index()
        };
        self.0[part] ^= zobrist::piece(piece, square);
    }
}

/// A key of the halfmove clock, in coarse steps. Scores fade as fifty moves draw near, so a score
/// that was stored at a clock of 5 must not be used for the same board at 70.
#[inline(always)]
pub fn clock_key(halfmove_clock: u8) -> u64 {
    const STEP: u8 = 8;
    // Most positions are within the first two steps, and those share a key, so as to stay transpositions.
    u64::from((halfmove_clock / STEP).saturating_sub(1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
