//! Colours, pieces and squares.

use std::fmt;
use std::ops::Not;
use std::str::FromStr;

use super::Bitboard;

/// A side.
#[allow(missing_docs, reason = "the names say it all")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    White,
    Black,
}

impl Color {
    /// White, then Black.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// Its place in [`Self::ALL`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// How a square's index changes when a pawn of this colour advances.
    #[inline(always)]
    pub(crate) const fn forward(self) -> i8 {
        8 - 16 * self as i8
    }

    /// The rank that this side counts as its `rank`th, from 0.
    #[inline(always)]
    pub(crate) const fn rank(self, rank: u8) -> u8 {
        rank ^ (7 * self as u8)
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["White", "Black"][self.index()])
    }
}

/// A kind of piece, without its colour.
#[allow(missing_docs, reason = "the names say it all")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    /// From the pawn up to the king.
    pub const ALL: [Self; 6] = [
        Self::Pawn,
        Self::Knight,
        Self::Bishop,
        Self::Rook,
        Self::Queen,
        Self::King,
    ];

    /// Its place in [`Self::ALL`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The upper-case English letter.
    pub(crate) const fn letter(self) -> char {
        b"PNBRQK"[self.index()] as char
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|role| role.letter() == letter.to_ascii_uppercase())
    }
}

/// A role with a colour.
// An enum rather than a pair, so that `Option<Piece>` is one byte and indexing needs no bounds check.
#[allow(missing_docs, reason = "the names say it all")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Piece {
    WhitePawn, BlackPawn, WhiteKnight, BlackKnight, WhiteBishop, BlackBishop,
    WhiteRook, BlackRook, WhiteQueen, BlackQueen, WhiteKing, BlackKing,
}

impl Piece {
    /// By role, and White first within each.
    #[rustfmt::skip]
    pub const ALL: [Self; 12] = [
        Self::WhitePawn, Self::BlackPawn, Self::WhiteKnight, Self::BlackKnight,
        Self::WhiteBishop, Self::BlackBishop, Self::WhiteRook, Self::BlackRook,
        Self::WhiteQueen, Self::BlackQueen, Self::WhiteKing, Self::BlackKing,
    ];

    /// The piece of this colour and role.
    #[inline(always)]
    pub const fn new(color: Color, role: Role) -> Self {
        Self::ALL[role.index() * 2 + color.index()]
    }

    /// Its place in [`Self::ALL`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Whose it is.
    #[inline(always)]
    pub const fn color(self) -> Color {
        if self.index() & 1 == 0 {
            Color::White
        } else {
            Color::Black
        }
    }

    /// What kind it is.
    #[inline(always)]
    pub const fn role(self) -> Role {
        // A `match` here becomes a jump table in its callers, and such jumps are hard to predict.
        Role::ALL[self.index() / 2]
    }

    /// The letter in a FEN: upper case for White.
    pub const fn letter(self) -> char {
        b"PpNnBbRrQqKk"[self.index()] as char
    }
}

/// One of the 64 squares: a1 is 0, h1 is 7, h8 is 63. It is displayed and parsed as `e4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square with this index, modulo 64.
    #[inline(always)]
    pub const fn new(index: u8) -> Self {
        Self(index & 63)
    }

    #[inline(always)]
    pub(crate) const fn at(file: u8, rank: u8) -> Self {
        Self::new(rank * 8 + file)
    }

    /// From 0 to 63.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask costs less than the bounds checks it removes.
        (self.0 & 63) as usize
    }

    /// From 0 for the a-file to 7.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// From 0 for the first rank to 7.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        (self.0 >> 3) & 7
    }

    #[inline(always)]
    pub(crate) const fn offset(self, delta: i8) -> Self {
        Self::new(self.0.wrapping_add_signed(delta))
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }

    pub(crate) const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank() + 1)
    }
}

/// The text is not a square from `a1` to `h8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a square is a letter from a to h and a digit from 1 to 8")]
#[non_exhaustive]
pub struct SquareError;

impl FromStr for Square {
    type Err = SquareError;

    fn from_str(text: &str) -> Result<Self, SquareError> {
        match *text.to_ascii_lowercase().as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Ok(Self::at(file - b'a', rank - b'1')),
            _ => Err(SquareError),
        }
    }
}

/// Which rules of castling a FEN or a move is written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// `KQkq` name the corner rooks, and castling is written `e1g1`.
    #[default]
    Standard,
    /// `KQkq` name the outermost rooks, and castling is written as the king taking its rook.
    Chess960,
}

impl Variant {
    /// The variant that a flag such as `UCI_Chess960` names.
    pub const fn chess960_if(chess960: bool) -> Self {
        if chess960 {
            Self::Chess960
        } else {
            Self::Standard
        }
    }
}
