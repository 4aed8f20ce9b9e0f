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
    let place = |square: Square| (i32::from(square.file()), i32::from(square.rank()));
    let (file, rank) = place(position.king(loser));
    let (other_file, other_rank) = place(position.king(!loser));
    let closeness = 14 - (file - other_file).abs() - (rank - other_rank).abs();
    let cornered = match position.role(Role::Bishop).into_iter().next().map(place) {
        Some((x, y)) if position.occupied().len() == 4 && count(Role::Knight) == 1 => {
            2 * if (x + y) % 2 == 0 {
                7 - file - rank
            } else {
                file - rank
            }
            .abs()
        }
        _ => ((2 * file - 7).abs() + (2 * rank - 7).abs()) / 2,
    };
    (60 * cornered + 20 * closeness) * if position.side() == loser { -1 } else { 1 }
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
