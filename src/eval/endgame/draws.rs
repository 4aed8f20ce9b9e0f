//! [Draw evaluation](https://www.chessprogramming.org/Draw_Evaluation): endings that theory calls drawn,
//! although one side is ahead.
//!
//! Their scores are only shrunk, and no node is cut off. So the search still finds a mate in the rare
//! position that has one.
//!
//! Endings that are only *usually* drawn, such as rook against bishop, are left to the network. Their
//! wins take dozens of moves, and a shrunken score would hide the way there.

use super::king_pawn;
use crate::chess::{Bitboard, Color, Position, Role, Square, attacks};

/// A drawn ending's score is divided by this. What is left still prefers the more active move.
const SHRINKING: i32 = 64;

/// `value` is for the side to move. Only the side that it favours is looked at.
#[inline(always)]
pub fn scale_for_draws(position: &Position, value: i32) -> i32 {
    let leader = if value > 0 {
        position.side()
    } else {
        !position.side()
    };
    let rook_files = Bitboard::file(0) | Bitboard::file(7);
    let inner_pawns = position.pieces(leader, Role::Pawn) & !rook_files;
    // Nearly every position needs no more than this test.
    if inner_pawns.any() && position.occupied().len() > 3 {
        return value;
    }
    if cannot_win(position, leader) {
        value / SHRINKING
    } else {
        value
    }
}

fn cannot_win(position: &Position, leader: Color) -> bool {
    if position.pieces(leader, Role::Pawn).is_empty() {
        lacks_mating_force(position, leader)
    } else if position.occupied().len() == 3 {
        !king_pawn::is_win(position, leader)
    } else {
        holds_the_corner(position, leader)
    }
}

/// One minor piece cannot force mate, and neither can two knights.
fn lacks_mating_force(position: &Position, leader: Color) -> bool {
    let pieces = position.color(leader) & !position.role(Role::King);
    let knights = position.pieces(leader, Role::Knight);
    let minors = knights | position.pieces(leader, Role::Bishop);
    // Two knights can win against a pawn, whose moves prevent stalemate.
    let defender_has_pawn = position.role(Role::Pawn).any();
    match pieces.len() {
        0 | 1 => pieces == minors,
        2 => pieces == knights && !defender_has_pawn,
        _ => false,
    }
}

/// The [wrong bishop and rook pawn](https://www.chessprogramming.org/Wrong_Color_Bishop_and_Rook_Pawn):
/// if all the pawns are on one edge and no piece can attack their last square, nothing drives a king
/// from there.
fn holds_the_corner(position: &Position, leader: Color) -> bool {
    let pawns = position.pieces(leader, Role::Pawn);
    let corner = Square::at(pawns.first().file(), leader.rank(7));
    let edge = Bitboard::file(corner.file());
    let wrong_color = if Bitboard::LIGHT.has(corner) {
        !Bitboard::LIGHT
    } else {
        Bitboard::LIGHT
    };
    let wrong_bishops = position.role(Role::Bishop) & wrong_color;
    let harmless = (pawns & edge) | wrong_bishops | position.role(Role::King);
    let has_nothing_else = (position.color(leader) & !harmless).is_empty();

    let is_in_corner = (attacks::king(corner) | corner.bit()).has(position.king(!leader));
    // In zugzwang, a pawn on the next file may have to offer a capture that leads off the edge.
    let next_file = edge.east() | edge.west();
    let has_liability = (position.pieces(!leader, Role::Pawn) & next_file).any();
    has_nothing_else && is_in_corner && !has_liability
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
            ("n7/8/4k3/8/8/8/8/R3K3 w", false),
            ("5k2/8/8/5K2/8/6b1/8/7R w", false),
            ("r7/8/4k3/8/8/8/8/1RB1K3 w", false),
            ("n7/8/4k3/7p/8/8/8/NN2K3 w", false),
            ("k7/1p6/8/P7/3B4/8/8/6K1 w", false),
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
