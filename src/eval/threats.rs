//! What threatens each man, or guards him.
//!
//! These facts take logic over many squares, which a network learns only at the price of much of its width.
//! But each one that a move changes costs a row, so they are few, and chosen to change seldom.

use super::control::{Control, leap};
use super::placement::Placement;
use super::sides::Sides;
use crate::chess::{Bitboard, Role, attacks};

/// What may be true of a man.
#[derive(Clone, Copy, Debug)]
pub enum Threat {
    /// An enemy pawn attacks this piece. Attacks on pawns are left to the pawn pairs.
    Pawn,
    /// An enemy knight attacks him, and he is no lesser man with a pawn to defend him. The search evaluates no
    /// position in check, so of a king it says that a knight has a safe check. The next three are alike.
    Knight,
    Bishop,
    Rook,
    Queen,
    /// He is attacked, and not defended.
    Hanging,
    /// A knight has a safe move that attacks him and another, of whom one is the king or a queen.
    Fork,
    /// A pawn defends this piece. Other defenders change too often to be worth their rows.
    PawnDefence,
    /// This is a passed pawn in the enemy's half, with a safe step forward.
    FreePasser,
}

impl Threat {
    pub const COUNT: usize = Self::FreePasser as usize + 1;
}

/// For each [`Threat`], the men of either side of whom it is true.
pub type Threats = [Bitboard; Threat::COUNT];

/// Both sides are worked out at once. The comments speak for either, and "their" is the other's.
#[inline(always)]
pub fn threats(board: &Placement) -> Threats {
    let ours = Control::of(board);
    let kings = board.men(Role::King);
    let pawns = board.men(Role::Pawn);
    let their = |role| ours.by(role).swapped();
    let men = board.sides() & !kings;
    let guarded = ours.by(Role::Pawn);
    let minors = board.men(Role::Knight) | board.men(Role::Bishop);

    // Where their men may go. Our king alone cannot hold a square that is attacked twice.
    let safe =
        !board.sides().swapped() & (!ours.by_any | !ours.without_king & ours.twice.swapped());
    let [white_king, black_king] = kings.split().map(Bitboard::first);
    let occupied = board.occupied();
    let diagonal = Sides::new([
        attacks::bishop(white_king, occupied),
        attacks::bishop(black_king, occupied),
    ]);
    let straight = Sides::new([
        attacks::rook(white_king, occupied),
        attacks::rook(black_king, occupied),
    ]);

    let mut threats = [Sides::EMPTY; Threat::COUNT];
    for (threat, role, lesser, checks) in [
        (Threat::Knight, Role::Knight, pawns, leap(kings)),
        (Threat::Bishop, Role::Bishop, pawns, diagonal),
        (Threat::Rook, Role::Rook, pawns | minors, straight),
        (
            Threat::Queen,
            Role::Queen,
            !board.men(Role::Queen),
            diagonal | straight,
        ),
    ] {
        let can_check = (their(role) & checks & safe).if_any();
        threats[threat as usize] = their(role) & men & !(lesser & guarded) | kings & can_check;
    }
    threats[Threat::Pawn as usize] = their(Role::Pawn) & men & !pawns;
    threats[Threat::Hanging as usize] = ours.by_any.swapped() & men & !ours.by_any;
    threats[Threat::Fork as usize] = forked(board, &ours, safe);
    threats[Threat::PawnDefence as usize] = guarded & men & !pawns;
    threats[Threat::FreePasser as usize] = free_passers(board, &ours);
    let mut merged = [Bitboard::EMPTY; _];
    for (merged, sides) in merged.iter_mut().zip(threats) {
        let [white, black] = sides.split();
        *merged = white | black;
    }
    merged
}

/// Only those count that a knight would win: rooks, queens, and bishops with no defender.
#[inline(always)]
fn forked(board: &Placement, ours: &Control, safe: Sides) -> Sides {
    let kings = board.men(Role::King);
    let queens = board.men(Role::Queen);
    let others = board.men(Role::Rook) | board.men(Role::Bishop) & !ours.by_any;
    let at_king = leap(kings);
    let at_queen = leap(queens);
    let forks = at_king & at_queen | (at_king | at_queen) & leap(others);
    leap(forks & safe & ours.by(Role::Knight).swapped()) & (kings | queens | others)
}

#[inline(always)]
fn free_passers(board: &Placement, ours: &Control) -> Sides {
    let pawns = board.men(Role::Pawn);
    let far = Sides::new([Bitboard(!0 << 32), Bitboard(!0 >> 32)]);
    // In their half, a pawn that bars the way is two ranks ahead at most.
    let stop = (pawns.swapped() | pawns.swapped().aside()).back();
    let held = !ours.by_any.swapped() | ours.by_any & !ours.twice.swapped();
    let safe = Sides::both(!board.occupied()) & held;
    pawns & far & !(stop | stop.back()) & safe.back()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Position, Variant};

    #[track_caller]
    fn check(fen: &str, threat: Threat, expected: &str) {
        let board = Placement::of(&Position::from_fen(fen, Variant::Standard).unwrap());
        let found: Vec<_> = threats(&board)[threat as usize]
            .into_iter()
            .map(|it| it.to_string())
            .collect();
        assert_eq!(found.join(" "), expected, "{threat:?} in {fen}");
    }

    #[test]
    fn an_attack_counts_unless_a_pawn_defends_a_lesser_man() {
        let fen = "k7/p2r4/1p3p2/4P3/2rN1B2/4P3/6PP/4N1K1 w - -";
        check(fen, Threat::Rook, "");
        check(&fen.replace("4P3/6PP", "8/6PP"), Threat::Rook, "d4");
        check(&fen.replace("2rN", "2rR"), Threat::Rook, "c4 d4 d7");
        check(fen, Threat::Pawn, "");
        check(&fen.replace("4P3/2r", "4N3/2r"), Threat::Pawn, "e5");
        check(fen, Threat::PawnDefence, "d4 f4");
        check(fen, Threat::Hanging, "f6");
    }

    #[test]
    fn a_king_is_threatened_by_a_safe_check_alone() {
        check("3r3k/6p1/7p/8/8/8/5PPP/6K1 w - -", Threat::Rook, "g1");
        check("3r3k/6p1/7p/8/8/2N5/5PPP/6K1 w - -", Threat::Rook, "");
        // Only the king defends h2, so it takes a second attacker.
        check("7k/6p1/7p/8/7q/8/5PPP/5RK1 w - -", Threat::Queen, "f2 h2");
        check(
            "7k/6p1/3b3p/8/7q/8/5PPP/5RK1 w - -",
            Threat::Queen,
            "g1 f2 h2",
        );
    }

    #[test]
    fn a_fork_needs_a_safe_square_and_two_men_worth_winning() {
        check("r3k3/8/8/3N4/8/8/8/7K b - -", Threat::Fork, "a8 e8");
        check("r2bk3/8/8/3N4/8/8/8/7K b - -", Threat::Fork, "");
        check("b3k3/8/8/1N6/8/8/8/K7 b - -", Threat::Fork, "a8 e8");
        check("b3k3/8/r7/1N6/8/8/8/1K6 b - -", Threat::Fork, "a6 e8");
        check("r3r2k/8/8/3N4/8/8/8/1K6 b - -", Threat::Fork, "");
    }

    #[test]
    fn a_free_passer_is_far_on_and_has_nothing_in_its_way() {
        check("7k/8/8/1P6/6p1/8/4P3/K7 w - -", Threat::FreePasser, "g4 b5");
        check("7k/p7/8/1P6/6p1/8/7P/K7 w - -", Threat::FreePasser, "");
        check("8/2k5/8/1P6/6p1/6N1/8/K7 w - -", Threat::FreePasser, "");
        check("8/2k5/8/1P6/8/8/8/KR6 w - -", Threat::FreePasser, "");
        check("8/2k5/8/KP6/8/8/8/8 w - -", Threat::FreePasser, "b5");
    }
}
