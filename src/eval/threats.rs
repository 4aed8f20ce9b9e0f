//! What threatens each man, or guards him.
//!
//! These facts take logic over many squares, which a network learns only at the price of much of its width.
//! But each one that a move changes costs a row, so they are few, and chosen to change seldom.

use super::control::{Control, leap};
use super::placement::Placement;
use crate::chess::{Bitboard, Color, Piece, Role, attacks};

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

#[inline(always)]
pub fn threats(board: &Placement) -> Threats {
    let [white, black] = Control::of(board);
    let mut threats = [Bitboard::EMPTY; _];
    Side { board, color: Color::White, ours: white, theirs: black }.mark(&mut threats);
    Side { board, color: Color::Black, ours: black, theirs: white }.mark(&mut threats);
    threats
}

/// The side whose men are looked at.
struct Side<'a> {
    board: &'a Placement,
    color: Color,
    ours: Control,
    theirs: Control,
}

impl Side<'_> {
    #[inline(always)]
    fn men(&self, role: Role) -> Bitboard {
        self.board.pieces(Piece::new(self.color, role))
    }

    #[inline(always)]
    fn mark(&self, threats: &mut Threats) {
        let Self { board, color, ours, theirs } = self;
        let (pawns, king) = (self.men(Role::Pawn), self.men(Role::King));
        let (men, guarded) = (board.color(*color) & !king, ours.by(Role::Pawn));
        let minors = self.men(Role::Knight) | self.men(Role::Bishop);

        // The king alone cannot hold a square that is attacked twice.
        let safe = !board.color(!*color) & (!ours.by_any | !ours.without_king & theirs.twice);
        let diagonal = attacks::bishop(king.first(), board.occupied());
        let straight = attacks::rook(king.first(), board.occupied());
        for (threat, role, lesser, checks) in [
            (Threat::Knight, Role::Knight, pawns, attacks::knight(king.first())),
            (Threat::Bishop, Role::Bishop, pawns, diagonal),
            (Threat::Rook, Role::Rook, pawns | minors, straight),
            (Threat::Queen, Role::Queen, !self.men(Role::Queen), diagonal | straight),
        ] {
            let can_check = (theirs.by(role) & checks & safe).any();
            threats[threat as usize] |= theirs.by(role) & men & !(lesser & guarded);
            threats[threat as usize] |= if can_check { king } else { Bitboard::EMPTY };
        }
        threats[Threat::Pawn as usize] |= theirs.by(Role::Pawn) & men & !pawns;
        threats[Threat::Hanging as usize] |= theirs.by_any & men & !ours.by_any;
        threats[Threat::Fork as usize] |= self.forked(safe);
        threats[Threat::PawnDefence as usize] |= guarded & men & !pawns;
        threats[Threat::FreePasser as usize] |= self.free_passers();
    }

    /// Only those count that a knight would win: rooks, queens, and bishops with no defender.
    #[inline(always)]
    fn forked(&self, safe: Bitboard) -> Bitboard {
        let (king, queens) = (self.men(Role::King), self.men(Role::Queen));
        let others = self.men(Role::Rook) | self.men(Role::Bishop) & !self.ours.by_any;
        let (at_king, at_queen) = (attacks::knight(king.first()), leap(queens));
        let forks = at_king & at_queen | (at_king | at_queen) & leap(others);
        leap(forks & safe & self.theirs.by(Role::Knight)) & (king | queens | others)
    }

    #[inline(always)]
    fn free_passers(&self) -> Bitboard {
        // In the enemy's half, a pawn that bars the way is two ranks ahead at most.
        let enemies = self.board.pieces(Piece::new(!self.color, Role::Pawn));
        let stop = (enemies | enemies.west() | enemies.east()).advance(!self.color);
        let stopped = stop | stop.advance(!self.color);
        let far = Bitboard(if self.color == Color::White { !0 << 32 } else { !0 >> 32 });
        let safe = !self.board.occupied() & (!self.theirs.by_any | self.ours.by_any & !self.theirs.twice);
        self.men(Role::Pawn) & far & !stopped & safe.advance(!self.color)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Position, Variant};

    #[track_caller]
    fn check(fen: &str, threat: Threat, expected: &str) {
        let board = Placement::of(&Position::from_fen(fen, Variant::Standard).unwrap());
        let found: Vec<_> = threats(&board)[threat as usize].into_iter().map(|it| it.to_string()).collect();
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
        check("7k/6p1/3b3p/8/7q/8/5PPP/5RK1 w - -", Threat::Queen, "g1 f2 h2");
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
