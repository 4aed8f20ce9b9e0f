//! Where the pieces stand, which is all that the network is told.

use super::sides::Sides;
use crate::chess::{Bitboard, Color, Piece, Position, Role, Square};

/// A piece on its square.
pub type PlacedPiece = (Piece, Square);

/// Unlike a [`Position`], it has no side to move and need not be legal.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Placement {
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    /// An empty square holds a dummy piece. An `Option` would cost a test at every use.
    board: [Piece; 64],
}

impl Placement {
    pub const EMPTY: Self = Self {
        by_role: [Bitboard::EMPTY; 6],
        by_color: [Bitboard::EMPTY; 2],
        board: [Piece::BlackKing; 64],
    };

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mut placement = Self::EMPTY;
        for (squares, role) in placement.by_role.iter_mut().zip(Role::ALL) {
            *squares = position.role(role);
        }
        placement.by_color = [position.color(Color::White), position.color(Color::Black)];
        for (index, piece) in placement.board.iter_mut().enumerate() {
            *piece = position
                .piece_at(Square::new(index as u8))
                .unwrap_or(Piece::BlackKing);
        }
        placement
    }

    /// The square must be empty.
    #[inline(always)]
    pub fn put(&mut self, (piece, square): PlacedPiece) {
        self.by_role[piece.role().index()] |= square.bit();
        self.by_color[piece.color().index()] |= square.bit();
        self.board[square.index()] = piece;
    }

    #[inline(always)]
    pub fn role(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    #[inline(always)]
    pub(super) fn sides(&self) -> Sides {
        Sides::new(self.by_color)
    }

    /// Each side's pieces of one role.
    #[inline(always)]
    pub(super) fn by_side(&self, role: Role) -> Sides {
        self.sides() & Sides::both(self.role(role))
    }

    #[inline(always)]
    pub fn pieces(&self, piece: Piece) -> Bitboard {
        self.role(piece.role()) & self.by_color[piece.color().index()]
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// The piece on an occupied square.
    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> PlacedPiece {
        (self.board[square.index()], square)
    }

    /// The squares whose contents differ between the two boards.
    #[inline(always)]
    pub(super) fn differences(&self, other: &Self) -> Bitboard {
        let mut squares = self.by_color[0] ^ other.by_color[0];
        for (&ours, theirs) in self.by_role.iter().zip(other.by_role) {
            squares |= ours ^ theirs;
        }
        squares
    }
}
