//! Finds the squares that each side controls.
//!
//! It works on all men of a kind at once, with no loop over them and so no branch to mispredict. That is
//! quick enough to do afresh for every position, and far simpler than following a move's effects.

use super::placement::Placement;
use crate::chess::{Bitboard, Color, Piece, Role, attacks};

/// Four sets of men that move alike, and so share the lanes of a vector.
type Four = [u64; 4];

const NOT_A: u64 = !Bitboard::file(0).0;
const NOT_H: u64 = !Bitboard::file(7).0;

/// The squares that one side's men attack or defend.
#[derive(Clone, Copy)]
pub struct Control {
    by_role: [Bitboard; 6],
    pub by_any: Bitboard,
    pub without_king: Bitboard,
    /// By men of two roles or more.
    pub twice: Bitboard,
}

impl Control {
    /// White's, then Black's.
    #[inline(always)]
    pub fn of(board: &Placement) -> [Self; 2] {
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
        let sliding = std::hint::black_box([diagonal, straight]);
        [Self::of_side(board, Color::White, sliding), Self::of_side(board, Color::Black, sliding)]
    }

    #[inline(always)]
    fn of_side(board: &Placement, color: Color, [diagonal, straight]: [Four; 2]) -> Self {
        let (men, side) = (|role| board.pieces(Piece::new(color, role)), color.index());
        let by_role = [
            attacks::pawns(color, men(Role::Pawn)),
            leap(men(Role::Knight)),
            Bitboard(diagonal[side]),
            Bitboard(straight[side]),
            Bitboard(diagonal[2 + side] | straight[2 + side]),
            attacks::king(men(Role::King).first()),
        ];
        let [mut by_any, mut without_king, mut twice] = [Bitboard::EMPTY; 3];
        for squares in by_role {
            (without_king, twice) = (by_any, twice | by_any & squares);
            by_any |= squares;
        }
        Self { by_role, by_any, without_king, twice }
    }

    #[inline(always)]
    pub fn by(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }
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
pub fn leap(knights: Bitboard) -> Bitboard {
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
    fn whole_sets_control_what_their_men_do_one_by_one() {
        let mut rng = StdRng::seed_from_u64(1);
        for men in (0..2000).map(|round| 2 + round % 31) {
            let mut board = Placement::EMPTY;
            for (number, square) in rand::seq::index::sample(&mut rng, 64, men).into_iter().enumerate() {
                let piece = if number < 2 { 10 + number } else { rng.random_range(0..10) };
                board.put((Piece::ALL[piece], Square::new(square as u8)));
            }
            for (color, control) in Color::ALL.into_iter().zip(Control::of(&board)) {
                for target in Bitboard(!0) {
                    let hits = Role::ALL.map(|role| Piece::new(color, role)).map(|piece| {
                        let mut men = board.pieces(piece).into_iter();
                        men.any(|from| attacks::of(piece, from, board.occupied()).has(target))
                    });
                    let roles = hits.iter().filter(|&&hit| hit).count();
                    assert_eq!(Role::ALL.map(|role| control.by(role).has(target)), hits);
                    assert_eq!(
                        [control.by_any, control.twice, control.without_king].map(|set| set.has(target)),
                        [roles > 0, roles > 1, hits[..5].contains(&true)]
                    );
                }
            }
        }
    }
}
