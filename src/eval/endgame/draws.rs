//! [Draw evaluation](https://www.chessprogramming.org/Draw_Evaluation): endings that theory calls drawn,
//! although one side is ahead.
//!
//! Their scores are only shrunk, and no node is cut off. So the search still presses, and still finds the
//! mate or the win of material in the positions that are exceptions.

use super::king_pawn;
use crate::chess::{Bitboard, Color, Position, Role, Square, attacks};

/// What theory says of the leader's chances.
enum Prospect {
    /// A win needs a gross blunder.
    Dead,
    /// A draw as a rule, but the defender can go wrong, as with a minor piece against a rook.
    Drawish,
    Open,
}

/// In a drawish ending, a lead up to this score is the mere difference in material. What lies beyond is the
/// network's sign of real danger, which the defender must go on seeing.
const NOMINAL_LEAD: i32 = 100;

/// `value` is for the side to move. Only the side that it favours is looked at.
#[inline(always)]
pub fn scale_for_draws(position: &Position, value: i32) -> i32 {
    let leader = if value > 0 {
        position.side()
    } else {
        !position.side()
    };
    let inner_pawns =
        position.pieces(leader, Role::Pawn) & !(Bitboard::file(0) | Bitboard::file(7));
    // Nearly every position needs no more than this test.
    if inner_pawns.any() && position.occupied().len() > 3 {
        return value;
    }
    match prospect(position, leader) {
        Prospect::Dead => value / 64,
        Prospect::Drawish => value - value.clamp(-NOMINAL_LEAD, NOMINAL_LEAD) * 3 / 4,
        Prospect::Open => value,
    }
}

fn prospect(position: &Position, leader: Color) -> Prospect {
    if position.pieces(leader, Role::Pawn).is_empty() {
        pawnless_prospect(position, leader)
    } else if position.occupied().len() == 3 {
        if king_pawn::is_win(position, leader) {
            Prospect::Open
        } else {
            Prospect::Dead
        }
    } else if holds_the_corner(position, leader) {
        Prospect::Dead
    } else {
        Prospect::Open
    }
}

/// With no pawn to promote, it takes more than a minor piece's lead to win.
fn pawnless_prospect(position: &Position, leader: Color) -> Prospect {
    let pieces = |color| {
        [Role::Knight, Role::Bishop, Role::Rook, Role::Queen]
            .map(|role| position.pieces(color, role).len())
    };
    let ours = pieces(leader);
    let theirs = pieces(!leader);
    let worth = |[knights, bishops, rooks, queens]: [usize; 4]| {
        3 * (knights + bishops) + 5 * rooks + 9 * queens
    };
    match (ours, theirs) {
        _ if worth(ours) <= 3 => Prospect::Dead,
        // Two knights can only win against a pawn, whose moves prevent stalemate.
        ([2, 0, 0, 0], [0, 0, 0, 0]) if position.pieces(!leader, Role::Pawn).any() => {
            Prospect::Open
        }
        ([2, 0, 0, 0], _) => Prospect::Dead,
        // Two bishops beat a knight, and a queen two minor pieces unless both are knights.
        ([0, 2, 0, 0], [1, 0, 0, 0]) | ([0, 0, 0, 1], [0, 2, 0, 0] | [1, 1, 0, 0]) => {
            Prospect::Open
        }
        // With more pieces than this, an attack on the king decides too often.
        _ if ours.iter().sum::<usize>() <= 2 && worth(ours) <= worth(theirs) + 3 => {
            Prospect::Drawish
        }
        _ => Prospect::Open,
    }
}

/// The [wrong bishop and rook pawn](https://www.chessprogramming.org/Wrong_Color_Bishop_and_Rook_Pawn): if all
/// the pawns are on one edge and no piece can attack their last square, nothing drives a king from there.
fn holds_the_corner(position: &Position, leader: Color) -> bool {
    let pawns = position.pieces(leader, Role::Pawn);
    let corner = Square::at(pawns.first().file(), leader.rank(7));
    let wrong_color = if Bitboard::LIGHT.has(corner) {
        !Bitboard::LIGHT
    } else {
        Bitboard::LIGHT
    };
    let harmless = (pawns & Bitboard::file(corner.file()))
        | (position.role(Role::Bishop) & wrong_color)
        | position.role(Role::King);
    (position.color(leader) & !harmless).is_empty()
        && (attacks::king(corner) | corner.bit()).has(position.king(!leader))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;

    #[test]
    fn drawn_endings_shrink_and_won_ones_do_not() {
        for (fen, drawn) in [
            ("8/8/4k3/8/8/8/8/NN2K3 w", true),
            ("8/8/4k3/7p/8/8/8/NN2K3 w", false),
            ("8/8/4k3/8/8/8/8/NB2K3 w", false),
            ("n7/8/4k3/8/8/8/8/R3K3 w", true),
            ("r7/8/4k3/8/8/8/8/1RB1K3 w", true),
            ("r7/8/4k3/8/8/8/8/1Q2K3 w", false),
            ("n7/8/4k3/8/8/8/8/1BB1K3 w", false),
            ("8/8/4k3/7p/8/8/8/1B2K3 w", true),
            ("k7/8/P7/8/3B4/4B3/5B2/6K1 w", true),
            ("k7/8/P7/8/8/3B4/8/6K1 w", false),
            ("7k/8/P7/8/8/4B3/8/6K1 w", false),
            ("k7/8/P7/8/8/4B3/7P/6K1 w", false),
            ("6k1/7p/8/7p/4b3/8/8/6K1 b", false),
            ("6k1/7p/8/7p/3b4/8/8/7K b", true),
        ] {
            assert_eq!(
                scale_for_draws(Game::at(fen).position(), 100) <= 25,
                drawn,
                "{fen}"
            );
        }
    }

    #[test]
    fn the_other_sides_chances_are_left_alone() {
        assert_eq!(
            scale_for_draws(Game::at("8/8/8/8/8/4k3/7p/1B2K3 w").position(), -400),
            -400
        );
    }
}
