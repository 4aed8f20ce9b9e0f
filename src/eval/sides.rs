//! A bitboard for each side, in the two lanes of a vector, so that one instruction does the work for both.

use std::ops::{BitAnd, BitOr, Not};

use wide::u64x2;

use crate::chess::Bitboard;

/// White's squares, then Black's.
#[derive(Clone, Copy)]
pub struct Sides(u64x2);

impl Sides {
    pub const EMPTY: Self = Self(u64x2::ZERO);

    #[inline(always)]
    pub fn new([white, black]: [Bitboard; 2]) -> Self {
        Self(u64x2::from([white.0, black.0]))
    }

    #[inline(always)]
    pub fn both(squares: Bitboard) -> Self {
        Self::new([squares; 2])
    }

    #[inline(always)]
    pub fn split(self) -> [Bitboard; 2] {
        self.0.to_array().map(Bitboard)
    }

    /// Each side gets the other's squares.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        let [white, black] = self.split();
        Self::new([black, white])
    }

    /// Adds to the number of every square: 8 is a rank up, and 1 a file to the right. A square on
    /// the h-file wraps round to the next rank.
    #[inline(always)]
    pub fn shift(self, squares: i32) -> Self {
        Self(if squares > 0 {
            self.0 << squares
        } else {
            self.0 >> -squares
        })
    }

    /// One rank on, as each side's pawns go.
    #[inline(always)]
    pub fn forward(self) -> Self {
        Self::new([self.shift(8).split()[0], self.shift(-8).split()[1]])
    }

    #[inline(always)]
    pub fn back(self) -> Self {
        Self::new([self.shift(-8).split()[0], self.shift(8).split()[1]])
    }

    /// One file to the left and one to the right.
    #[inline(always)]
    pub fn aside(self) -> Self {
        let left = self.shift(-1) & !Self::both(Bitboard::file(7));
        let right = self.shift(1) & !Self::both(Bitboard::file(0));
        left | right
    }

    /// The whole board for a side that has any square, and otherwise none.
    #[inline(always)]
    pub fn if_any(self) -> Self {
        !Self(self.0.simd_eq(u64x2::ZERO))
    }
}

impl BitAnd for Sides {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Sides {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Sides {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
