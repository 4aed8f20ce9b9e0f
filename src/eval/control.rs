//! Finds the squares that each side controls.
//!
//! It works on all pieces of a kind at once, with no loop over them and so no branch to mispredict. That is
//! quick enough to do afresh for every position, and far simpler than following a move's effects.

use super::placement::Placement;
use super::sides::Sides;
use crate::chess::{Bitboard, Role};

const NOT_A: u64 = !Bitboard::file(0).0;
const NOT_H: u64 = !Bitboard::file(7).0;

/// The squares that each side's pieces attack or defend.
#[derive(Clone, Copy)]
pub struct Control {
    by_role: [Sides; 6],
    pub by_any: Sides,
    pub without_king: Sides,
    /// By two kinds of piece or more. Two rooks count as one kind.
    pub twice: Sides,
}

impl Control {
    #[inline(always)]
    pub fn of(board: &Placement) -> Self {
        let kings = board.by_side(Role::King);
        let empty = Sides::both(!board.occupied());
        let kings_and_beside = kings | kings.aside();
        let by_role = [
            board.by_side(Role::Pawn).forward().aside(),
            knight_attacks(board.by_side(Role::Knight)),
            diagonal(board.by_side(Role::Bishop), empty),
            straight(board.by_side(Role::Rook), empty),
            diagonal(board.by_side(Role::Queen), empty)
                | straight(board.by_side(Role::Queen), empty),
            kings.aside() | kings_and_beside.shift(8) | kings_and_beside.shift(-8),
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
        sliders = sliders | (sliders.shift(steps * STEP) & open);
        open = open & open.shift(steps * STEP);
    }
    sliders.shift(STEP) & on_board
}

/// The squares that any of these knights attacks: one file aside and two ranks on, or two and one.
#[inline(always)]
pub fn knight_attacks(knights: Sides) -> Sides {
    let not_ab = Bitboard(NOT_A & NOT_A << 1);
    let not_gh = Bitboard(NOT_H & NOT_H >> 1);
    let one_aside = knights.aside();
    let two_east = knights.shift(2) & Sides::both(not_ab);
    let two_west = knights.shift(-2) & Sides::both(not_gh);
    let two_aside = two_east | two_west;
    one_aside.shift(16) | one_aside.shift(-16) | two_aside.shift(8) | two_aside.shift(-8)
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::chess::{Color, Piece, Square, attacks};

    #[test]
    fn whole_sets_control_what_their_pieces_do_one_by_one() {
        let mut rng = StdRng::seed_from_u64(1);
        for pieces in (0..2000).map(|round| 2 + round % 31) {
            let mut board = Placement::EMPTY;
            for (number, square) in rand::seq::index::sample(&mut rng, 64, pieces)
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
                        let mut pieces = board.pieces(piece).into_iter();
                        pieces.any(|from| attacks::of(piece, from, board.occupied()).has(target))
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
