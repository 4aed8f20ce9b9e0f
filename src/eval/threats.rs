//! Finds which men each kind of piece attacks or defends.
//!
//! It works on all men of a kind at once, with no loop over them and so no branch to mispredict. That is
//! quick enough to do afresh for every position, and far simpler than following a move's effects.

use super::features::ATTACKERS;
use super::placement::Placement;
use crate::chess::{Bitboard, Color, Piece, Role, attacks};

/// By the attacker's piece, the squares of its targets.
pub type Threats = [Bitboard; ATTACKERS];

/// Four sets of men that move alike, and so share the lanes of a vector.
type Four = [u64; 4];

const NOT_A: u64 = !Bitboard::file(0).0;
const NOT_H: u64 = !Bitboard::file(7).0;

/// A threat on a king is a check, and the search evaluates no position in check. Those of a pawn on a pawn
/// are left to the pawn pairs.
#[inline(always)]
pub fn threats(board: &Placement) -> Threats {
    use Piece::*;
    let (men, empty) = (|piece| board.pieces(piece).0, !board.occupied().0);
    let (mut diagonal, mut straight) = ([0; 4], [0; 4]);
    let sliders = [men(WhiteBishop), men(BlackBishop), men(WhiteQueen), men(BlackQueen)];
    slide::<9, NOT_A>(sliders, empty, &mut diagonal);
    slide::<7, NOT_H>(sliders, empty, &mut diagonal);
    slide::<-7, NOT_A>(sliders, empty, &mut diagonal);
    slide::<-9, NOT_H>(sliders, empty, &mut diagonal);
    let sliders = [men(WhiteRook), men(BlackRook), men(WhiteQueen), men(BlackQueen)];
    slide::<8, { !0 }>(sliders, empty, &mut straight);
    slide::<1, NOT_A>(sliders, empty, &mut straight);
    slide::<-1, NOT_H>(sliders, empty, &mut straight);
    slide::<-8, { !0 }>(sliders, empty, &mut straight);
    // Seeing through this, the compiler would work in vectors of two.
    let (diagonal, straight) = std::hint::black_box((diagonal, straight));

    let targets = board.occupied() & !board.role(Role::King);
    let by_pawns = |color| {
        attacks::pawns(color, board.pieces(Piece::new(color, Role::Pawn))) & targets & !board.role(Role::Pawn)
    };
    [
        by_pawns(Color::White),
        by_pawns(Color::Black),
        leap(board.pieces(WhiteKnight)) & targets,
        leap(board.pieces(BlackKnight)) & targets,
        Bitboard(diagonal[0]) & targets,
        Bitboard(diagonal[1]) & targets,
        Bitboard(straight[0]) & targets,
        Bitboard(straight[1]) & targets,
        Bitboard(diagonal[2] | straight[2]) & targets,
        Bitboard(diagonal[3] | straight[3]) & targets,
    ]
}

/// Adds what `sliders` hit in the direction of `STEP`, by a
/// [Kogge-Stone fill](https://www.chessprogramming.org/Kogge-Stone_Algorithm): they spread over empty
/// squares by one step, then two, then four. A step that ends outside `ON_BOARD` has wrapped round an edge.
#[inline(always)]
fn slide<const STEP: i32, const ON_BOARD: u64>(mut sliders: Four, empty: u64, hit: &mut Four) {
    let shift = |set: u64, steps: i32| if STEP > 0 { set << (steps * STEP) } else { set >> (steps * -STEP) };
    let mut open = empty & ON_BOARD;
    for steps in [1, 2, 4] {
        for reached in &mut sliders {
            *reached |= shift(*reached, steps) & open;
        }
        open &= shift(open, steps);
    }
    for (hit, reached) in hit.iter_mut().zip(sliders) {
        *hit |= shift(reached, 1) & ON_BOARD;
    }
}

/// The squares that any of these knights attacks: one file aside and two ranks on, or two and one.
#[inline(always)]
fn leap(knights: Bitboard) -> Bitboard {
    let (west, east) = (knights.west(), knights.east());
    let (one, two) = ((west | east).0, (west.west() | east.east()).0);
    Bitboard(one << 16 | one >> 16 | two << 8 | two >> 8)
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::chess::Square;

    #[test]
    fn whole_sets_threaten_what_their_men_do_one_by_one() {
        let mut rng = StdRng::seed_from_u64(1);
        for men in (0..2000).map(|round| 2 + round % 31) {
            let mut board = Placement::EMPTY;
            for square in rand::seq::index::sample(&mut rng, 64, men) {
                board.put((Piece::ALL[rng.random_range(0..12)], Square::new(square as u8)));
            }
            for (attacker, found) in Piece::ALL.into_iter().zip(threats(&board)) {
                let mut expected = Bitboard::EMPTY;
                for from in board.pieces(attacker) {
                    for target in attacks::of(attacker, from, board.occupied()) & board.occupied() {
                        let roles = (attacker.role(), board.man(target).0.role());
                        if !matches!(roles, (_, Role::King) | (Role::Pawn, Role::Pawn)) {
                            expected |= target.bit();
                        }
                    }
                }
                assert_eq!(found, expected, "{attacker:?}");
            }
        }
    }
}
