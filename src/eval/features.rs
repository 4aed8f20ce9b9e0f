//! The network's inputs. A feature is a fact about the board, such as "my knight is on f3", and owns one
//! row of weights. Each side numbers the facts from its own perspective, so both share those weights.
//!
//! | Features | One is active for | How many |
//! |---|---|---|
//! | Pieces | each piece on its square, in the own king's bucket | 12 × 64 in each bucket |
//! | Tactical | each [`Tactic`] that is true of an own piece, with that piece and its square | 9 × 6 × 64 |
//! | Pawn pairs | each two pawns on the same or neighbouring files | 1,488 |
//!
//! A network can learn what attacks what from the pieces alone, but that takes much of its width. If
//! it is told, a narrower one does better. The price is that a move changes about six features instead of two.
//!
//! See [NNUE](https://www.chessprogramming.org/NNUE).

use super::king_buckets::king_bucket;
use super::placement::{PlacedPiece, Placement};
use super::tactics::Tactic;
use crate::chess::{Color, Piece, Square};

/// The number of a feature, and so of its row.
pub type Feature = u16;

/// The piece features of one king bucket.
pub const PIECE_SQUARES: usize = 12 * 64;
/// The attacker's square is left out, since it would take nine times the rows. And each side sees
/// only the facts about its own pieces. The other side's accumulator has the rest.
pub const TACTICAL_FEATURES: usize = Tactic::COUNT * 6 * 64;
/// A file holds 12 kinds of pawn, by rank and colour: 8 × 66 pairs within a file, 7 × 144 across. Of those,
/// 48 would put two pawns on one square.
pub const PAWN_PAIR_FEATURES: usize = 8 * 66 + 7 * 144 - 48;

/// The number of each pair of pawns, in either order. A pawn is `64 * colour + square`.
static PAWN_PAIR: [[Feature; 128]; 128] = {
    let mut table = [[0; 128]; 128];
    let mut count = 0;
    let mut both = 0;
    while both < 96 * 96 {
        // Here the 96 possible pawns are numbered `2 * square + colour`, with a2 as square 0.
        let first: usize = both / 96;
        let second: usize = both % 96;
        let files_apart = (first / 2 % 8).abs_diff(second / 2 % 8);
        if first / 2 < second / 2 && files_apart <= 1 {
            let first = 64 * (first % 2) + 8 + first / 2;
            let second = 64 * (second % 2) + 8 + second / 2;
            table[first][second] = count;
            table[second][first] = count;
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
    /// Exclusive-or with this turns `64 * piece + square` into what this side sees. 7 mirrors the
    /// files, 56 mirrors the ranks, and 64 swaps the colours.
    flip: u16,
    /// The first feature of the king's bucket.
    first: Feature,
}

impl Perspective {
    /// For either colour, and either wing.
    pub(super) const PER_KING_BUCKET: usize = 2 * 2;

    /// Chess is nearly the same in a mirror, so one set of weights serves a king on either wing. That halves
    /// the rows, and doubles the data that each learns from.
    #[inline(always)]
    pub const fn new(king_buckets: usize, color: Color, king: Square) -> Self {
        let mirror_ranks = 56 * color as u8;
        let mirror_files = if king.file() >= 4 { 7 } else { 0 };
        let flip = mirror_ranks ^ mirror_files;
        let king = Square::new(king.index() as u8 ^ flip);
        let king_bucket = king_bucket(king_buckets, (king.rank() * 4 + king.file() % 4) as usize);
        Self {
            flip: 64 * color as u16 + flip as u16,
            first: king_bucket as u16 * PIECE_SQUARES as u16,
        }
    }

    /// White's, then Black's. Each side must have its king.
    #[inline(always)]
    pub fn both(king_buckets: usize, board: &Placement) -> [Self; 2] {
        [
            Self::new(
                king_buckets,
                Color::White,
                board.pieces(Piece::WhiteKing).first(),
            ),
            Self::new(
                king_buckets,
                Color::Black,
                board.pieces(Piece::BlackKing).first(),
            ),
        ]
    }

    #[inline(always)]
    pub fn king_bucket(self) -> usize {
        usize::from(self.first) / PIECE_SQUARES
    }

    #[inline(always)]
    pub fn piece_feature(self, piece: PlacedPiece) -> Feature {
        self.first + self.piece_square(piece)
    }

    /// Its place among the tactical features. `tactic` is the index of a [`Tactic`]. The piece must be
    /// one of this side's.
    #[inline(always)]
    pub(super) fn tactical_feature(self, tactic: usize, (target, square): PlacedPiece) -> Feature {
        let kind = tactic * 6 + target.index() / 2;
        (kind * 64 + square.index()) as Feature ^ (self.flip % 64)
    }

    /// The pair's place among the pawn pairs.
    #[inline(always)]
    pub(super) fn pawn_pair(self, a: PlacedPiece, b: PlacedPiece) -> Feature {
        PAWN_PAIR[usize::from(self.piece_square(a) % 128)][usize::from(self.piece_square(b) % 128)]
    }

    /// A small number that is different for each perspective.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        let color = usize::from(self.flip / 64);
        let is_mirrored = usize::from(self.flip % 2);
        self.king_bucket() * Self::PER_KING_BUCKET + color * 2 + is_mirrored
    }

    /// The piece's number within a king bucket.
    #[inline(always)]
    fn piece_square(self, (piece, square): PlacedPiece) -> u16 {
        (64 * piece.index() + square.index()) as u16 ^ self.flip
    }
}
