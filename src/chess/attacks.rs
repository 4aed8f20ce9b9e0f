//! Which squares a piece attacks, by table look-up.
//!
//! Bishops use [magic bitboards](https://www.chessprogramming.org/Magic_Bitboards): multiplying the blockers by a
//! lucky number gathers them into an index.
//! The same for rooks takes 800 KB of a cache that the search needs, so they look up their
//! rank and their file apart. The build script fills the tables from `rays.rs` and `magics.rs`.

use super::{Bitboard, Color, Piece, Role, Square};

struct Magic {
    mask: u64,
    factor: u64,
    offset: u32,
    shift: u32,
}

include!(concat!(env!("OUT_DIR"), "/sliders.rs"));

impl Magic {
    #[inline(always)]
    fn attacks(&self, occupied: Bitboard) -> Bitboard {
        let hash = (occupied.0 & self.mask)
            .wrapping_mul(self.factor)
            .wrapping_shr(self.shift);
        Bitboard(BISHOP_ATTACKS[(self.offset as usize + hash as usize) % BISHOP_ATTACKS.len()])
    }
}

#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    // Multiplying by `GATHER` shifts a2 to bit 58, a3 to bit 59, and so on.
    const A2_TO_A7: u64 = 0x0001_0101_0101_0100;
    const GATHER: u64 = 1 << 50 | 1 << 43 | 1 << 36 | 1 << 29 | 1 << 22 | 1 << 15;
    let file = square.index() % 8;
    let rank = square.index() / 8;
    let on_rank = occupied.0 >> (8 * rank + 1) & 63;
    let on_file = (occupied.0 >> file & A2_TO_A7).wrapping_mul(GATHER) >> 58;
    let across = u64::from(RANK_ATTACKS[file][on_rank as usize]) << (8 * rank);
    Bitboard(across | FILE_ATTACKS[rank][on_file as usize] << file)
}

#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    BISHOPS[square.index()].attacks(occupied)
}

#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    unblocked(Piece::WhiteKnight, square)
}

#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    unblocked(Piece::WhiteKing, square)
}

/// The squares attacked by a whole set of pawns.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    let ahead = (pawns & !Bitboard::rank(color.rank(7))).advance(color);
    ahead.west() | ahead.east()
}

#[inline(always)]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role() {
        Role::Pawn => pawns(piece.color(), square.bit()),
        Role::Knight => knight(square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => bishop(square, occupied) | rook(square, occupied),
        Role::King => king(square),
    }
}

/// Whether a piece on `from` attacks `target`. Unlike [`of`], it takes no branch on the kind of piece.
#[inline(always)]
pub fn hits(piece: Piece, from: Square, target: Square, occupied: Bitboard) -> bool {
    unblocked(piece, from).has(target) & (between(target, from) & occupied).is_empty()
}

#[inline(always)]
fn unblocked(piece: Piece, square: Square) -> Bitboard {
    Bitboard(GEOMETRY.unblocked[piece.index()][square.index()])
}

/// A rook's reach on an empty board.
#[inline(always)]
pub fn straight_rays(square: Square) -> Bitboard {
    unblocked(Piece::WhiteRook, square)
}

/// A bishop's reach on an empty board.
#[inline(always)]
pub fn diagonal_rays(square: Square) -> Bitboard {
    unblocked(Piece::WhiteBishop, square)
}

/// The squares strictly between two that share a line; otherwise none.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    Bitboard(GEOMETRY.between[a.index()][b.index()])
}

/// The ray that leaves `origin` through `through` and runs to the edge; none if they share no line.
#[inline(always)]
pub fn ray(origin: Square, through: Square) -> Bitboard {
    Bitboard(GEOMETRY.ray[origin.index()][through.index()])
}

struct Geometry {
    /// Each piece's reach on an empty board.
    unblocked: [[u64; 64]; 12],
    between: [[u64; 64]; 64],
    ray: [[u64; 64]; 64],
}

static GEOMETRY: Geometry = {
    let mut tables = Geometry {
        unblocked: [[0; 64]; 12],
        between: [[0; 64]; 64],
        ray: [[0; 64]; 64],
    };
    let mut pair = 0;
    while pair < 64 * 64 {
        tables.relate(pair / 64, pair % 64);
        pair += 1;
    }
    tables
};

impl Geometry {
    /// Enters in every table how square `to` lies as seen from square `from`.
    const fn relate(&mut self, from: usize, to: usize) {
        let files = to as i32 % 8 - from as i32 % 8;
        let ranks = to as i32 / 8 - from as i32 / 8;
        let straight = (files == 0) != (ranks == 0);
        let diagonal = files != 0 && files.abs() == ranks.abs();
        let distance_squared = files * files + ranks * ranks;
        let mut index = 0;
        while index < Piece::ALL.len() {
            let piece = Piece::ALL[index];
            let reaches = match piece.role() {
                Role::Pawn => files.abs() == 1 && 8 * ranks == piece.color().forward() as i32,
                Role::Knight => distance_squared == 5,
                Role::Bishop => diagonal,
                Role::Rook => straight,
                Role::Queen => diagonal || straight,
                Role::King => matches!(distance_squared, 1 | 2),
            };
            self.unblocked[index][from] |= (reaches as u64) << to;
            index += 1;
        }
        if !(straight || diagonal) {
            return;
        }
        let mut file = from as i32 % 8 + files.signum();
        let mut rank = from as i32 / 8 + ranks.signum();
        while file >= 0 && file < 8 && rank >= 0 && rank < 8 {
            if (rank * 8 + file) as usize == to {
                self.between[from][to] = self.ray[from][to];
            }
            self.ray[from][to] |= 1 << (rank * 8 + file);
            file += files.signum();
            rank += ranks.signum();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::rays;

    #[test]
    fn sliders_agree_with_a_walk_along_their_rays_for_every_set_of_blockers() {
        for (piece, steps) in [
            (Piece::WhiteRook, rays::ROOK),
            (Piece::BlackBishop, rays::BISHOP),
        ] {
            for square in Bitboard(u64::MAX) {
                let mask = rays::relevant_blockers(square.index(), steps);
                for occupied in
                    rays::subsets(mask).flat_map(|blockers| [blockers, blockers | !mask])
                {
                    let expected = Bitboard(rays::slide(square.index(), steps, occupied));
                    assert_eq!(
                        of(piece, square, Bitboard(occupied)),
                        expected,
                        "{square} {occupied:#x}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_piece_hits_exactly_the_squares_that_it_attacks() {
        let boards = [0, u64::MAX, 0x917d_7318_1c24_ff91, 0x0420_8100_4210_0824].map(Bitboard);
        for (piece, occupied) in Piece::ALL
            .into_iter()
            .flat_map(|piece| boards.map(|board| (piece, board)))
        {
            for from in Bitboard::FULL {
                let attacked = of(piece, from, occupied);
                for target in Bitboard::FULL {
                    assert_eq!(
                        hits(piece, from, target, occupied),
                        attacked.has(target),
                        "{piece:?} {from}"
                    );
                }
            }
        }
    }
}
