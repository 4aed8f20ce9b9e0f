//! Tactical features: nine facts that may be true of a piece, such as "it is hanging".
//!
//! These facts take logic over many squares, which a network learns only at the price of much of its
//! width. But each one that a move changes costs a row of weights to add or subtract. So they are
//! few, and chosen to change seldom.
//!
//! Other engines have *threat inputs* for the same purpose: a feature for every pair of attacker and
//! victim, with both squares. Those need tens of thousands of rows, and these 3,456. The trainer's
//! flag for them is `--threats`. `Position::threats` is another thing: the squares that the opponent
//! attacks.

use super::control::{Control, knight_attacks};
use super::placement::Placement;
use super::sides::Sides;
use crate::chess::{Bitboard, Role, attacks};

/// What may be true of a piece. Pawns and kings count as pieces too.
#[derive(Clone, Copy, Debug)]
pub enum Tactic {
    /// An enemy pawn attacks it. Attacks between pawns are left to the pawn pairs.
    Pawn,
    /// An enemy knight attacks it. The next three are alike, for the other attackers.
    ///
    /// An attack does not count if the victim is worth less than the attacker and a pawn defends
    /// it. So a rook's attack on a knight counts, unless a pawn defends the knight.
    ///
    /// No position in check is evaluated, so for a king it means that such a piece has a safe check.
    Knight,
    Bishop,
    Rook,
    Queen,
    /// It is attacked, and not defended.
    Hanging,
    /// An enemy knight has a safe move that attacks it and a second piece. One of the two must be
    /// the king or a queen.
    Fork,
    /// A pawn defends it. Other defenders change too often to be worth their rows.
    PawnDefence,
    /// It is a passed pawn in the enemy's half, with a safe step forward.
    FreePasser,
}

impl Tactic {
    pub const COUNT: usize = Self::FreePasser as usize + 1;
}

/// For each [`Tactic`], the pieces of either side that it is true of.
pub type Tactics = [Bitboard; Tactic::COUNT];

/// Both sides are worked out at once, in a [`Sides`]. In each of its two lanes, "our" means that
/// lane's side and "their" the other.
#[inline(always)]
pub fn tactics(board: &Placement) -> Tactics {
    let ours = Control::of(board);
    let kings = board.by_side(Role::King);
    let pawns = board.by_side(Role::Pawn);
    let minors = board.by_side(Role::Knight) | board.by_side(Role::Bishop);
    let below_queens = !board.by_side(Role::Queen);
    let victims = board.sides() & !kings;
    let defended_by_pawn = ours.by(Role::Pawn);
    let attacked_by = |role| ours.by(role).swapped();
    let safe = safe_for_them(board, &ours);

    let [white_king, black_king] = kings.split().map(Bitboard::first);
    let occupied = board.occupied();
    let diagonal_checks = Sides::new([
        attacks::bishop(white_king, occupied),
        attacks::bishop(black_king, occupied),
    ]);
    let straight_checks = Sides::new([
        attacks::rook(white_king, occupied),
        attacks::rook(black_king, occupied),
    ]);
    let queen_checks = diagonal_checks | straight_checks;

    let mut tactics = [Sides::EMPTY; Tactic::COUNT];
    for (tactic, attacker, worth_less, checks) in [
        (Tactic::Knight, Role::Knight, pawns, knight_attacks(kings)),
        (Tactic::Bishop, Role::Bishop, pawns, diagonal_checks),
        (Tactic::Rook, Role::Rook, pawns | minors, straight_checks),
        (Tactic::Queen, Role::Queen, below_queens, queen_checks),
    ] {
        let worth_taking = victims & !(worth_less & defended_by_pawn);
        let safe_checks = attacked_by(attacker) & checks & safe;
        let exposed_kings = kings & safe_checks.if_any();
        tactics[tactic as usize] = (attacked_by(attacker) & worth_taking) | exposed_kings;
    }
    tactics[Tactic::Pawn as usize] = attacked_by(Role::Pawn) & victims & !pawns;
    tactics[Tactic::Hanging as usize] = ours.by_any.swapped() & victims & !ours.by_any;
    tactics[Tactic::Fork as usize] = forked(board, &ours, safe);
    tactics[Tactic::PawnDefence as usize] = defended_by_pawn & victims & !pawns;
    tactics[Tactic::FreePasser as usize] = free_passers(board, &ours);

    let mut merged = [Bitboard::EMPTY; _];
    for (merged, sides) in merged.iter_mut().zip(tactics) {
        let [white, black] = sides.split();
        *merged = white | black;
    }
    merged
}

/// The squares that their pieces can go to without being taken.
#[inline(always)]
fn safe_for_them(board: &Placement, ours: &Control) -> Sides {
    let undefended = !ours.by_any;
    // Our king cannot take on a square that they attack twice.
    let king_is_helpless = !ours.without_king & ours.twice.swapped();
    !board.sides().swapped() & (undefended | king_is_helpless)
}

/// Only the pieces that a knight would gain by taking count: rooks, queens and undefended bishops.
#[inline(always)]
fn forked(board: &Placement, ours: &Control, safe: Sides) -> Sides {
    let kings = board.by_side(Role::King);
    let queens = board.by_side(Role::Queen);
    let loose_bishops = board.by_side(Role::Bishop) & !ours.by_any;
    let others = board.by_side(Role::Rook) | loose_bishops;

    // The squares from which a knight would attack each.
    let at_king = knight_attacks(kings);
    let at_queen = knight_attacks(queens);
    let at_other = knight_attacks(others);
    let forks = (at_king & at_queen) | ((at_king | at_queen) & at_other);
    let playable = forks & safe & ours.by(Role::Knight).swapped();
    knight_attacks(playable) & (kings | queens | others)
}

#[inline(always)]
fn free_passers(board: &Placement, ours: &Control) -> Sides {
    let pawns = board.by_side(Role::Pawn);
    let their_half = Sides::new([Bitboard(!0 << 32), Bitboard(!0 >> 32)]);
    // In their half, a pawn that bars the way is two ranks ahead at most.
    let barriers = pawns.swapped() | pawns.swapped().aside();
    let not_passed = barriers.back() | barriers.back().back();

    let unattacked = !ours.by_any.swapped();
    let defended_enough = ours.by_any & !ours.twice.swapped();
    let safe = Sides::both(!board.occupied()) & (unattacked | defended_enough);
    pawns & their_half & !not_passed & safe.back()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Position, Variant};

    #[track_caller]
    fn check(fen: &str, tactic: Tactic, expected: &str) {
        let board = Placement::of(&Position::from_fen(fen, Variant::Standard).unwrap());
        let found: Vec<_> = tactics(&board)[tactic as usize]
            .into_iter()
            .map(|it| it.to_string())
            .collect();
        assert_eq!(found.join(" "), expected, "{tactic:?} in {fen}");
    }

    #[test]
    fn an_attack_counts_unless_a_pawn_defends_a_lesser_piece() {
        let fen = "k7/p2r4/1p3p2/4P3/2rN1B2/4P3/6PP/4N1K1 w - -";
        check(fen, Tactic::Rook, "");
        check(&fen.replace("4P3/6PP", "8/6PP"), Tactic::Rook, "d4");
        check(&fen.replace("2rN", "2rR"), Tactic::Rook, "c4 d4 d7");
        check(fen, Tactic::Pawn, "");
        check(&fen.replace("4P3/2r", "4N3/2r"), Tactic::Pawn, "e5");
        check(fen, Tactic::PawnDefence, "d4 f4");
        check(fen, Tactic::Hanging, "f6");
    }

    #[test]
    fn a_king_is_threatened_by_a_safe_check_alone() {
        check("3r3k/6p1/7p/8/8/8/5PPP/6K1 w - -", Tactic::Rook, "g1");
        check("3r3k/6p1/7p/8/8/2N5/5PPP/6K1 w - -", Tactic::Rook, "");
        // Only the king defends h2, so it takes a second attacker.
        check("7k/6p1/7p/8/7q/8/5PPP/5RK1 w - -", Tactic::Queen, "f2 h2");
        check(
            "7k/6p1/3b3p/8/7q/8/5PPP/5RK1 w - -",
            Tactic::Queen,
            "g1 f2 h2",
        );
    }

    #[test]
    fn a_fork_needs_a_safe_square_and_two_pieces_worth_winning() {
        check("r3k3/8/8/3N4/8/8/8/7K b - -", Tactic::Fork, "a8 e8");
        check("r2bk3/8/8/3N4/8/8/8/7K b - -", Tactic::Fork, "");
        check("b3k3/8/8/1N6/8/8/8/K7 b - -", Tactic::Fork, "a8 e8");
        check("b3k3/8/r7/1N6/8/8/8/1K6 b - -", Tactic::Fork, "a6 e8");
        check("r3r2k/8/8/3N4/8/8/8/1K6 b - -", Tactic::Fork, "");
    }

    #[test]
    fn a_free_passer_is_far_on_and_has_nothing_in_its_way() {
        check("7k/8/8/1P6/6p1/8/4P3/K7 w - -", Tactic::FreePasser, "g4 b5");
        check("7k/p7/8/1P6/6p1/8/7P/K7 w - -", Tactic::FreePasser, "");
        check("8/2k5/8/1P6/6p1/6N1/8/K7 w - -", Tactic::FreePasser, "");
        check("8/2k5/8/1P6/8/8/8/KR6 w - -", Tactic::FreePasser, "");
        check("8/2k5/8/KP6/8/8/8/8 w - -", Tactic::FreePasser, "b5");
    }
}
