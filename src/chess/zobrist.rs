//! [Zobrist hashing](https://www.chessprogramming.org/Zobrist_Hashing): a position's key is the exclusive-or of
//! a random number for each of its facts, so a move updates it by the few facts that it changes.

use super::{Bitboard, Piece, Square};

/// Computed, so that the keys are the same in every build without being spelled out.
const fn random(index: usize) -> u64 {
    scramble(index as u64 + 1)
}

/// SplitMix64: any change to `number` changes about half the bits of the result.
pub const fn scramble(number: u64) -> u64 {
    let mut z = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

/// A row of squares for each piece, then one for castling rooks and one for en passant.
static KEYS: [[u64; 64]; 14] = {
    let mut keys = [[0; 64]; 14];
    let mut index = 0;
    while index < 14 * 64 {
        keys[index / 64][index % 64] = random(index);
        index += 1;
    }
    keys
};

pub const BLACK_TO_MOVE: u64 = random(14 * 64);

#[inline(always)]
pub fn piece(piece: Piece, square: Square) -> u64 {
    KEYS[piece.index()][square.index()]
}

#[inline(always)]
pub fn castling(rooks: Bitboard) -> u64 {
    rooks
        .into_iter()
        .fold(0, |key, rook| key ^ KEYS[12][rook.index()])
}

#[inline(always)]
pub fn en_passant(square: Square) -> u64 {
    KEYS[13][square.index()]
}
