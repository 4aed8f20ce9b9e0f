//! Mating a bare king. The teacher's own engine does this with hand-written code, so the teacher
//! knows that such positions are won but not how to make progress. Their labels get a slope.

use rand::Rng;
use rand::seq::IndexedRandom;
use vezir::chess::{Color, Piece, Position, Role, Setup, Square};

/// What to add to the label: more as the bare king nears the edge and the other king nears it. With
/// bishop and knight, only the two corners of the bishop's colour count.
pub fn drive(position: &Position) -> i32 {
    let Some(loser) = Color::ALL
        .into_iter()
        .find(|&color| position.color(color).len() == 1)
    else {
        return 0;
    };
    let count = |role: Role| position.role(role).len();
    let can_force_mate = count(Role::Rook) + count(Role::Queen) + count(Role::Bishop) > 0
        && !position.is_insufficient_material();
    if count(Role::Pawn) > 0 || !can_force_mate {
        return 0;
    }
    let king = position.king(loser);
    let other_king = position.king(!loser);
    let steps_apart =
        king.file().abs_diff(other_king.file()) + king.rank().abs_diff(other_king.rank());
    let closeness = 14 - i32::from(steps_apart);
    let bonus = 60 * cornering(position, king) + 20 * closeness;
    if position.side() == loser {
        -bonus
    } else {
        bonus
    }
}

/// How near the bare `king` is to where it can be mated.
fn cornering(position: &Position, king: Square) -> i32 {
    let file = i32::from(king.file());
    let rank = i32::from(king.rank());
    let has_knight_and_one_more =
        position.occupied().len() == 4 && position.role(Role::Knight).len() == 1;
    match position.role(Role::Bishop).into_iter().next() {
        Some(bishop) if has_knight_and_one_more => {
            // The distance from the long diagonal that joins the two wrong corners.
            let is_dark = (bishop.file() + bishop.rank()).is_multiple_of(2);
            let off_diagonal = if is_dark {
                7 - file - rank
            } else {
                file - rank
            };
            2 * off_diagonal.abs()
        }
        // The distance from the centre.
        _ => ((2 * file - 7).abs() + (2 * rank - 7).abs()) / 2,
    }
}

/// One of the four basic mates, placed at random. Walks reach too few of them.
pub fn random(rng: &mut impl Rng) -> Option<Position> {
    use Piece::{BlackKing, WhiteBishop, WhiteKing, WhiteKnight, WhiteQueen, WhiteRook};
    const HARDEST: &[Piece] = &[WhiteBishop, WhiteKnight];
    let force = *[
        &[WhiteQueen],
        &[WhiteRook],
        &[WhiteBishop; 2][..],
        HARDEST,
        HARDEST,
        HARDEST,
    ]
    .choose(rng)?;
    let mut setup = Setup {
        side: *Color::ALL.choose(rng)?,
        ..Setup::EMPTY
    };
    for &piece in force.iter().chain(&[WhiteKing, BlackKing]) {
        setup.board[rng.random_range(0..64)] = Some(piece);
    }
    setup.validate().ok()
}

#[cfg(test)]
mod tests {
    use vezir::chess::Variant;

    use super::*;

    #[test]
    fn the_bishops_corner_is_worth_most_and_a_draw_nothing() {
        let drive = |fen| drive(&Position::from_fen(fen, Variant::Standard).unwrap());
        assert!(drive("7k/8/5K2/8/8/8/8/1NB5 w") > drive("k7/8/2K5/8/8/8/8/1NB5 w") + 500);
        assert!(drive("7k/8/5K2/8/8/8/8/R7 b") < drive("8/8/5K2/3k4/8/8/8/R7 b"));
        assert_eq!(drive("7k/8/5K2/8/8/8/8/NN6 w"), 0);
    }
}
