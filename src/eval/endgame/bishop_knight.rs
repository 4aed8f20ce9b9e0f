//! Bishop and knight against a bare king, the one ending that is scored by hand. Its mate lies beyond
//! the horizon for most of the way, and the network's errors would hide the slope that leads to it.

use crate::chess::{Color, Position, Role, Square};

const WON: i32 = 500;
/// For each step of the bare king towards a corner of the bishop's colour, and towards the edge.
const CORNER: i32 = 120;
const EDGE: i32 = 60;
/// For each step that the other king, and the knight, come nearer to it.
const KING: i32 = 20;
const KNIGHT: i32 = 8;

/// For the side to move; `None` in any other ending.
#[inline(always)]
pub fn score(position: &Position) -> Option<i32> {
    if position.occupied().len() != 4 {
        return None;
    }
    let has_both = |color| {
        position.pieces(color, Role::Bishop).any() && position.pieces(color, Role::Knight).any()
    };
    let winner = Color::ALL.into_iter().find(|&color| has_both(color))?;
    Some(progress(position, winner) * if position.side() == winner { 1 } else { -1 })
}

fn progress(position: &Position, winner: Color) -> i32 {
    let place = |square: Square| (i32::from(square.file()), i32::from(square.rank()));
    let (file, rank) = place(position.king(!winner));
    let nearness = |(x, y): (i32, i32)| 14 - (x - file).abs() - (y - rank).abs();
    let (x, y) = place(position.role(Role::Bishop).first());
    // The distance from the long diagonal that joins the two wrong corners.
    let cornered = if (x + y) % 2 == 0 {
        7 - file - rank
    } else {
        file - rank
    }
    .abs();
    WON + CORNER * cornered
        + EDGE * ((2 * file - 7).abs().max((2 * rank - 7).abs()) / 2)
        + KING * nearness(place(position.king(winner)))
        + KNIGHT * nearness(place(position.role(Role::Knight).first()))
}

#[cfg(test)]
mod tests {
    use crate::chess::{Position, Variant};

    #[test]
    fn the_bishops_corner_is_best_for_either_colour_and_other_endings_are_left_alone() {
        let score = |fen| super::score(&Position::from_fen(fen, Variant::Standard).unwrap());
        let right = score("7k/8/6K1/8/8/8/8/1NB5 w");
        let wrong = score("7k/8/6K1/8/8/8/8/1N1B4 w");
        assert!(right > wrong && wrong > Some(0));
        assert_eq!(score("7k/8/6K1/8/8/8/8/1NB5 b"), right.map(|score| -score));
        assert_eq!(score("1nb5/8/8/8/8/6k1/8/7K b"), right);
        assert_eq!(score("7k/8/6K1/8/8/8/8/1nB5 w"), None);
        assert_eq!(score("7k/8/6K1/8/8/8/P7/1NB5 w"), None);
    }
}
