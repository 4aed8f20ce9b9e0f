//! Finds the squares that each side controls.
//!
//! It works on all men of a kind at once, with no loop over them and so no branch to mispredict. That is
//! quick enough to do afresh for every position, and far simpler than following a move's effects.

use super::placement::Placement;
use super::sides::Sides;
use crate::chess::{Bitboard, Role};

const NOT_A: u64 = !Bitboard::file(0).0;
const NOT_H: u64 = !Bitboard::file(7).0;

/// The squares that each side's men attack or defend.
#[derive(Clone, Copy)]
pub struct Control {
    by_role: [Sides; 6],
    pub by_any: Sides,
    pub without_king: Sides,
    /// By men of two roles or more.
    pub twice: Sides,
}

impl Control {
    #[inline(always)]
    pub fn of(board: &Placement) -> Self {
        let kings = board.men(Role::King);
        let empty = Sides::both(!board.occupied());
        let beside_kings = kings | kings.aside();
        let by_role = [
            board.men(Role::Pawn).forward().aside(),
            leap(board.men(Role::Knight)),
            diagonal(board.men(Role::Bishop), empty),
            straight(board.men(Role::Rook), empty),
            diagonal(board.men(Role::Queen), empty) | straight(board.men(Role::Queen), empty),
            kings.aside() | beside_kings.shift(8) | beside_kings.shift(-8),
        ];
        let mut by_any = Sides::EMPTY;
        let mut without_king = Sides::EMPTY;
        let mut twice = Sides::EMPTY;
        for squares in by_role {
            twice = twice | (by_any & squares);
            // The king comes last, so this ends as the union of the other five.
            without_king = by_any;
            by_any = by_any | squares;
        }
        Self {
            by_role,
            by_any,
            without_king,
            twice,
        }
    }

    #[inline(always)]
    pub fn by(&self, role: Role) -> Sides {
        self.by_role[role.index()]
    }
}

#[inline(always)]
fn diagonal(sliders: Sides, empty: Sides) -> Sides {
    slide::<9, NOT_A>(sliders, empty)
        | slide::<7, NOT_H>(sliders, empty)
        | slide::<-7, NOT_A>(sliders, empty)
        | slide::<-9, NOT_H>(sliders, empty)
}

#[inline(always)]
fn straight(sliders: Sides, empty: Sides) -> Sides {
    slide::<8, { !0 }>(sliders, empty)
        | slide::<1, NOT_A>(sliders, empty)
        | slide::<-1, NOT_H>(sliders, empty)
        | slide::<-8, { !0 }>(sliders, empty)
}

/// What `sliders` hit in the direction of `STEP`, by a
/// [Kogge-Stone fill](https://www.chessprogramming.org/Kogge-Stone_Algorithm): they spread over empty
/// squares by one step, then two, then four. A step that ends outside `ON_BOARD` has wrapped round an edge.
#[inline(always)]
fn slide<const STEP: i32, const ON_BOARD: u64>(mut sliders: Sides, empty: Sides) -> Sides {
    let on_board = Sides::both(Bitboard(ON_BOARD));
    let mut open = empty & on_board;
    for steps in [1, 2, 4] {
        sliders = sliders | sliders.shift(steps * STEP) & open;
        open = open & open.shift(steps * STEP);
    }
    sliders.shift(STEP) & on_board
}

/// The squares that any of these knights attacks: one file aside and two ranks on, or two and one.
#[inline(always)]
pub fn leap(knights: Sides) -> Sides {
    let not_ab = Bitboard(NOT_A & NOT_A << 1);
    let not_gh = Bitboard(NOT_H & NOT_H >> 1);
    let one = knights.aside();
    let two = knights.shift(2) & Sides::both(not_ab) | knights.shift(-2) & Sides::both(not_gh);
    one.shift(16) | one.shift(-16) | two.shift(8) | two.shift(-8)
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::chess::{Color, Piece, Square, attacks};

    #[test]
    fn whole_sets_control_what_their_men_do_one_by_one() {
        let mut rng = StdRng::seed_from_u64(1);
        for men in (0..2000).map(|round| 2 + round % 31) {
            let mut board = Placement::EMPTY;
            for (number, square) in rand::seq::index::sample(&mut rng, 64, men)
                .into_iter()
                .enumerate()
            {
                let piece = if number < 2 {
                    10 + number
                } else {
                    rng.random_range(0..10)
                };
                board.put((Piece::ALL[piece], Square::new(square as u8)));
            }
            let control = Control::of(&board);
            for color in Color::ALL {
                for target in Bitboard(!0) {
                    let has_target = |sets: Sides| sets.split()[color.index()].has(target);
                    let hits = Role::ALL.map(|role| Piece::new(color, role)).map(|piece| {
                        let mut men = board.pieces(piece).into_iter();
                        men.any(|from| attacks::of(piece, from, board.occupied()).has(target))
                    });
                    let roles = hits.iter().filter(|&&hit| hit).count();
                    assert_eq!(Role::ALL.map(|role| has_target(control.by(role))), hits);
                    assert_eq!(
                        [control.by_any, control.twice, control.without_king].map(has_target),
                        [roles > 0, roles > 1, hits[..5].contains(&true)]
                    );
                }
            }
        }
    }
}
