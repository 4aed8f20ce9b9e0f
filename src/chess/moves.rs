//! A move [in sixteen bits](https://www.chessprogramming.org/Encoding_Moves), so that it fits in a hash entry.

use std::fmt;
use std::num::NonZeroU16;

use super::{Role, Square, Variant};

/// A move. It comes from a position, by parsing or as one of its legal moves, and has meaning only there.
/// It is displayed in UCI notation, as [`Variant::Standard`] has it.
// Six bits for each square and four for the kind. Castling is stored as the king taking its own
// rook, which also covers Chess960. No move is zero, so `Option<Move>` is sixteen bits too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

/// A list of moves, which is used as a slice or a `Vec` is. It is on the stack, since the search
/// must not allocate.
pub type MoveList = arrayvec::ArrayVec<Move, MAX_MOVES>;

/// A game can reach 218 legal moves, and a set-up board more. A side has sixteen pieces at most, and this
/// allows for fifteen queens with 27 moves each, and a king.
pub const MAX_MOVES: usize = 416;

const PLAIN: u16 = 1;
const CASTLING: u16 = 2;
const EN_PASSANT: u16 = 3;
/// The first of four kinds: knight, bishop, rook, queen.
const PROMOTION: u16 = 4;

impl Move {
    #[inline(always)]
    const fn pack(from: Square, to: Square, kind: u16) -> Self {
        Self(NonZeroU16::new(from.index() as u16 | (to.index() as u16) << 6 | kind << 12).unwrap())
    }

    #[inline(always)]
    pub(crate) const fn plain(from: Square, to: Square) -> Self {
        Self::pack(from, to, PLAIN)
    }

    #[inline(always)]
    pub(crate) const fn castling(king: Square, rook: Square) -> Self {
        Self::pack(king, rook, CASTLING)
    }

    #[inline(always)]
    pub(crate) const fn en_passant(from: Square, to: Square) -> Self {
        Self::pack(from, to, EN_PASSANT)
    }

    #[inline(always)]
    pub(crate) const fn promoting(from: Square, to: Square, role: Role) -> Self {
        Self::pack(from, to, PROMOTION + role as u16 - Role::Knight as u16)
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> u16 {
        self.0.get()
    }

    /// Any bits are safe here: `Position::is_legal` sorts out those that mean nothing.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }

    /// The square that the piece leaves; for castling, the king's.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::new(self.bits() as u8)
    }

    /// The target square; if the move [is castling](Self::is_castling), the rook's.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::new((self.bits() >> 6) as u8)
    }

    #[inline(always)]
    pub(crate) const fn is_plain(self) -> bool {
        self.bits() >> 12 == PLAIN
    }

    /// Whether the move castles. Then [`Self::to`] is the rook's square, and not the king's target.
    #[inline(always)]
    pub const fn is_castling(self) -> bool {
        self.bits() >> 12 == CASTLING
    }

    /// Whether the move captures en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.bits() >> 12 == EN_PASSANT
    }

    /// What the pawn becomes.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Role> {
        match (self.bits() >> 12).wrapping_sub(PROMOTION) {
            0 => Some(Role::Knight),
            1 => Some(Role::Bishop),
            2 => Some(Role::Rook),
            3 => Some(Role::Queen),
            _ => None,
        }
    }

    /// Where the king and the rook stand after this castling move.
    #[inline(always)]
    pub(crate) const fn castled_squares(self) -> (Square, Square) {
        let rank = self.from().rank();
        if self.to().file() > self.from().file() {
            (Square::at(6, rank), Square::at(5, rank))
        } else {
            (Square::at(2, rank), Square::at(3, rank))
        }
    }

    /// The target square as `variant` writes it. Castling that standard chess lacks is always
    /// king-takes-rook, since the king's own target could be read as an ordinary step.
    pub(crate) fn written_target(self, variant: Variant) -> Square {
        let classical = self.from().file() == 4 && matches!(self.to().file(), 0 | 7);
        if self.is_castling() && classical && variant == Variant::Standard {
            self.castled_squares().0
        } else {
            self.to()
        }
    }

    /// The move in UCI notation, such as `e2e4` or `a7a8q`.
    pub fn to_uci(self, variant: Variant) -> String {
        let mut text = format!("{}{}", self.from(), self.written_target(variant));
        text.extend(
            self.promotion()
                .map(|role| role.letter().to_ascii_lowercase()),
        );
        text
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.to_uci(Variant::Standard))
    }
}
