//! What a person notices about a board without calculating. Each fact is a small number.

use crate::chess::movegen::kinds::NOISY;
use crate::chess::{Bitboard, Color, Move, MoveList, Position, Role, Square, attacks};

/// The steps in which the result of an exchange is told, in hundredths of a pawn.
const EXCHANGE_STEPS: [i32; 8] = [-600, -350, -150, 0, 100, 200, 400, 800];
pub const EXCHANGE_RESULTS: usize = EXCHANGE_STEPS.len() + 1;
/// The result of an exchange that neither wins nor loses.
pub const EVEN_EXCHANGE: usize = 4;
pub const GAINS: usize = EXCHANGE_RESULTS - EVEN_EXCHANGE;

/// How the exchange that a move starts would end: 0 loses a queen, and 8 wins one.
pub fn exchange_result(position: &Position, mv: Move) -> usize {
    EXCHANGE_STEPS.partition_point(|&step| position.see_at_least(mv, step))
}

/// The capture that wins the most.
#[derive(Clone, Copy, Default)]
pub struct BestCapture {
    /// 0 for nothing, 1 for a pawn, and up to 4 for a queen.
    pub gain: usize,
    pub mv: Option<Move>,
}

impl BestCapture {
    /// For the side to move.
    pub fn of(position: &Position) -> Self {
        let mut captures = MoveList::new();
        position.generate::<NOISY>(&mut captures);
        let mut best = Self::default();
        for mv in captures {
            while best.gain + 1 < GAINS
                && position.see_at_least(mv, EXCHANGE_STEPS[EVEN_EXCHANGE + best.gain])
            {
                best.gain += 1;
                best.mv = Some(mv);
            }
        }
        best
    }

    /// What the side that has just moved threatens. A check outranks any other threat.
    pub fn threatened_in(position: &Position) -> Self {
        if position.in_check() {
            return Self::default();
        }
        Self::of(&position.play_null())
    }
}

pub const SAFETIES: usize = 6;

/// How safe the piece on a square is: 0 if it is not attacked, 2 if it is, and 4 if by a cheaper
/// piece. It is 1 more if the piece is defended.
pub fn safety(position: &Position, square: Square, owner: Color, role: Role) -> usize {
    let attackers = position.attackers_of(square, !owner);
    let is_cheaper = |attacker: Role| attacker != Role::King && attacker.value() < role.value();
    let cheaper = attackers & roles(position, is_cheaper);
    let danger = usize::from(attackers.any()) + usize::from(cheaper.any());
    2 * danger + usize::from(position.attackers_of(square, owner).any())
}

/// The squares of both sides' pieces whose role is `wanted`.
fn roles(position: &Position, wanted: impl Fn(Role) -> bool) -> Bitboard {
    let roles = Role::ALL.into_iter().filter(|&role| wanted(role));
    roles.fold(Bitboard::EMPTY, |squares, role| {
        squares | position.role(role)
    })
}

/// The most valuable role on these squares, where the king counts highest.
pub fn highest_role(position: &Position, squares: Bitboard) -> Option<Role> {
    let mut highest_first = Role::ALL.into_iter().rev();
    highest_first.find(|&role| (position.role(role) & squares).any())
}

/// The squares that the piece on a square attacks.
pub fn reach(position: &Position, square: Square) -> Bitboard {
    let piece = position.piece_at(square);
    piece.map_or(Bitboard::EMPTY, |piece| {
        attacks::of(piece, square, position.occupied())
    })
}

/// In king's moves, from 0 to 7.
pub fn distance(a: Square, b: Square) -> usize {
    let files = a.file().abs_diff(b.file());
    let ranks = a.rank().abs_diff(b.rank());
    files.max(ranks).into()
}

/// The pawns of `color` on the square's file.
pub fn pawns_on_file(position: &Position, color: Color, square: Square) -> Bitboard {
    position.pieces(color, Role::Pawn) & Bitboard::file(square.file())
}

/// Whether no enemy pawn could stop a pawn of `color` on this square.
pub fn is_passed(position: &Position, color: Color, square: Square) -> bool {
    let mut enemy_pawns = position.pieces(!color, Role::Pawn).into_iter();
    !enemy_pawns.any(|pawn| {
        let is_ahead = color.rank(pawn.rank()) > color.rank(square.rank());
        is_ahead && pawn.file().abs_diff(square.file()) <= 1
    })
}

/// The lead in material of the side to move, in hundredths of a pawn.
pub fn material_lead(position: &Position) -> i32 {
    let us = position.side();
    let surplus =
        |role| position.pieces(us, role).len() as i32 - position.pieces(!us, role).len() as i32;
    Role::ALL
        .into_iter()
        .map(|role| role.value() * surplus(role))
        .sum()
}
