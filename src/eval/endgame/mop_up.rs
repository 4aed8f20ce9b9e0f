//! [Mop-up evaluation](https://www.chessprogramming.org/Mop-up_Evaluation): the two won endings that
//! are scored by hand. Their win lies beyond the horizon for most of the way, and the network's
//! errors would hide the slope that leads to it.

use crate::chess::{Bitboard, Color, Position, Role, Square};

/// For the side to move; `None` in any other ending.
#[inline(always)]
pub fn score(position: &Position) -> Option<i32> {
    if position.occupied().len() != 4 {
        return None;
    }
    let us = position.side();
    let for_them = || progress(position, !us).map(|progress| -progress);
    progress(position, us).or_else(for_them)
}

/// How far `winner` has come, in a position with four pieces.
fn progress(position: &Position, winner: Color) -> Option<i32> {
    let has = |color, role| position.pieces(color, role).any();
    if has(winner, Role::Bishop) && has(winner, Role::Knight) {
        Some(bishop_and_knight(position, winner))
    } else if has(winner, Role::Queen) && has(!winner, Role::Rook) {
        Some(queen_against_rook(position, winner))
    } else {
        None
    }
}

/// The mate is possible only in a corner of the bishop's colour.
fn bishop_and_knight(position: &Position, winner: Color) -> i32 {
    const WON: i32 = 500;
    /// For each step of the bare king towards such a corner, and towards the edge.
    const CORNER: i32 = 120;
    const EDGE: i32 = 60;
    /// For each step that the other king, and the knight, come nearer to it.
    const KING: i32 = 20;
    const KNIGHT: i32 = 8;

    let king = position.king(!winner);
    let file = i32::from(king.file());
    let rank = i32::from(king.rank());
    let has_light_bishop = (position.role(Role::Bishop) & Bitboard::LIGHT).any();
    // The distance from the long diagonal that joins the two wrong corners.
    let off_diagonal = if has_light_bishop {
        file - rank
    } else {
        7 - file - rank
    };
    let [across, along] = steps_from_centre(king);
    WON + CORNER * off_diagonal.abs()
        + EDGE * across.max(along)
        + KING * nearness(king, position.king(winner))
        + KNIGHT * nearness(king, position.role(Role::Knight).first())
}

/// The defender is driven to the edge, until zugzwang makes the rook leave its king. Then checks win it.
fn queen_against_rook(position: &Position, winner: Color) -> i32 {
    const WON: i32 = 300;
    /// For each step of the defending king away from the centre.
    const OUTWARDS: i32 = 40;
    /// For each step that the other king comes nearer to it.
    const KING: i32 = 20;

    let king = position.king(!winner);
    let [across, along] = steps_from_centre(king);
    WON + OUTWARDS * (across + along) + KING * nearness(king, position.king(winner))
}

/// The files and the ranks between a square and the four central ones, each from 0 to 3.
fn steps_from_centre(square: Square) -> [i32; 2] {
    [square.file(), square.rank()].map(|line| (2 * i32::from(line) - 7).abs() / 2)
}

/// 14 less the [Manhattan distance](https://www.chessprogramming.org/Manhattan-Distance), so 0 for
/// opposite corners.
fn nearness(a: Square, b: Square) -> i32 {
    let distance = a.file().abs_diff(b.file()) + a.rank().abs_diff(b.rank());
    14 - i32::from(distance)
}

#[cfg(test)]
mod tests {
    use crate::chess::{Position, Variant};

    #[test]
    fn against_a_rook_the_queen_wants_the_king_on_the_edge_and_its_own_king_near() {
        let score = |fen| super::score(&Position::from_fen(fen, Variant::Standard).unwrap());
        let central = score("8/8/8/3kr3/8/8/8/KQ6 w");
        let on_the_edge = score("3kr3/8/8/8/8/8/8/KQ6 w");
        let approached = score("3kr3/8/3K4/8/8/8/8/1Q6 w");
        assert!(Some(0) < central && central < on_the_edge && on_the_edge < approached);
        assert_eq!(score("kq6/8/8/8/3KR3/8/8/8 w"), central.map(|score| -score));
        assert_eq!(score("8/8/8/3k4/4R3/8/8/KQ6 w"), None);
    }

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
