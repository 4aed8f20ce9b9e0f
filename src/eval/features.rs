//! The network's inputs. A feature is a fact about the board, such as "my knight is on f3", and owns one
//! row of weights. Each side numbers the facts from its own perspective, so both share those weights.
//!
//! | Features | One is active for | How many |
//! |---|---|---|
//! | Pieces | each man on its square, in the own king's bucket | 16 × 12 × 64 |
//! | Threats | each [`Threat`] on an own man, with that man and his square | 9 × 6 × 64 |
//! | Pawn pairs | each two pawns on the same or neighbouring files | 1,488 |
//!
//! A network can learn who attacks whom from the pieces alone, but that takes much of its width. Told
//! outright, a narrower one does better. The price is that a move changes about six features instead of two.
//!
//! See [NNUE](https://www.chessprogramming.org/NNUE).

use super::threats::Threat;
use crate::chess::{Color, Piece, Square};

/// The number of a feature, and so of its row.
pub type Feature = u16;
/// A piece on its square.
pub type Man = (Piece, Square);

/// What a piece is worth on a square depends on where the king is. So the squares of the own king are
/// grouped into king buckets, and each has its own weights for all the pieces.
pub const KING_BUCKETS: usize = 16;
/// The piece features of one king bucket.
pub const PIECE_SQUARES: usize = 12 * 64;
pub const PIECE_FEATURES: usize = KING_BUCKETS * PIECE_SQUARES;
/// The attacker's square is left out, since it would take nine times the rows. So are the threats on the other
/// side's men: its accumulator has those, and having them in both doubles the work for no gain.
pub const THREAT_FEATURES: usize = Threat::COUNT * 6 * 64;
/// A file holds 12 kinds of pawn, by rank and colour: 8 × 66 pairs within a file, 7 × 144 across. Of those,
/// 48 would put two pawns on one square.
pub const PAWN_PAIR_FEATURES: usize = 8 * 66 + 7 * 144 - 48;

/// By the king's square, once mirrored onto files a to d. Kings stay at home, so the buckets are finest there.
#[rustfmt::skip]
const KING_BUCKET: [u8; 32] = [
     0,  8,  1,  9,
     2, 10,  3, 11,
     4,  4,  5,  5,
    12, 12, 13, 13,
     6,  6,  7,  7,
    14, 14, 15, 15,
    14, 14, 15, 15,
    14, 14, 15, 15,
];

/// The number of each pair of pawns, in either order. A pawn is `64 * colour + square`.
static PAWN_PAIR: [[Feature; 128]; 128] = {
    let mut table = [[0; 128]; 128];
    let mut count = 0;
    let mut both = 0;
    while both < 96 * 96 {
        // They are numbered by square, from a2, and then by colour.
        let (a, b): (usize, usize) = (both / 96, both % 96);
        if a / 2 < b / 2 && (a / 2 % 8).abs_diff(b / 2 % 8) <= 1 {
            let a = 64 * (a % 2) + 8 + a / 2;
            let b = 64 * (b % 2) + 8 + b / 2;
            table[a][b] = count;
            table[b][a] = count;
            count += 1;
        }
        both += 1;
    }
    assert!(count as usize == PAWN_PAIR_FEATURES);
    table
};

/// How one side sees the board: itself as White at the bottom, and its king on the left half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    /// Exclusive-or with this turns `64 * piece + square` into what this side sees: the lowest bit of a piece is
    /// its colour.
    flip: u16,
    /// The first feature of the king's bucket.
    first: Feature,
}

impl Perspective {
    pub(super) const COUNT: usize = 2 * 2 * KING_BUCKETS;

    /// Chess is nearly the same in a mirror, so one set of weights serves a king on either wing. That halves
    /// the rows, and doubles the data that each learns from.
    #[inline(always)]
    pub const fn new(color: Color, king: Square) -> Self {
        let flip = (56 * color as u8) ^ if king.file() >= 4 { 7 } else { 0 };
        let king = Square::new(king.index() as u8 ^ flip);
        let king_bucket = KING_BUCKET[(king.rank() * 4 + king.file() % 4) as usize];
        Self {
            flip: 64 * color as u16 + flip as u16,
            first: king_bucket as u16 * PIECE_SQUARES as u16,
        }
    }

    #[inline(always)]
    pub fn king_bucket(self) -> usize {
        usize::from(self.first) / PIECE_SQUARES
    }

    #[inline(always)]
    pub fn piece_feature(self, man: Man) -> Feature {
        self.first + self.see(man)
    }

    /// The threat is the index of a [`Threat`], and the target one of this side's men.
    #[inline(always)]
    pub(super) fn threat_feature(self, threat: usize, (target, square): Man) -> Feature {
        let kind = threat * 6 + target.index() / 2;
        (PIECE_FEATURES + kind * 64 + square.index()) as Feature ^ (self.flip % 64)
    }

    /// The pair's place among the pawn pairs.
    #[inline(always)]
    pub(super) fn pawn_pair(self, a: Man, b: Man) -> Feature {
        PAWN_PAIR[usize::from(self.see(a) % 128)][usize::from(self.see(b) % 128)]
    }

    /// Below [`Self::COUNT`], and different for each perspective.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.king_bucket() * 4 + usize::from(self.flip / 64 * 2 + self.flip % 2)
    }

    #[inline(always)]
    fn see(self, (piece, square): Man) -> u16 {
        (64 * piece.index() + square.index()) as u16 ^ self.flip
    }
}
