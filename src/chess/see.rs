//! [Static exchange evaluation](https://www.chessprogramming.org/Static_Exchange_Evaluation) (SEE): what a move
//! wins once both sides have captured on its square for as long as it pays, cheapest piece first. It tells
//! a sound capture from a losing one with no search.

use super::{Bitboard, Move, Position, Role, attacks};

impl Role {
    /// The textbook value, in hundredths of a pawn. A king is never captured.
    #[inline(always)]
    pub const fn value(self) -> i32 {
        [100, 300, 300, 500, 900, 0][self.index()]
    }
}

impl Position {
    /// Whether a legal move gains at least `threshold` in the exchange that it starts.
    #[inline(always)]
    pub fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        if mv.is_castling() {
            return threshold <= 0;
        }
        let us = self.side();
        let to = mv.to();
        let promotion_gain = mv
            .promotion()
            .map_or(0, |role| role.value() - Role::Pawn.value());
        // What the side that captured last has in hand beyond what it needs.
        let mut surplus = self.victim(mv).map_or(0, Role::value) + promotion_gain - threshold;
        let mut exposed = mv.promotion().unwrap_or(self.mover(mv).role());
        if surplus < 0 {
            return false;
        }
        // Nothing can recapture unless it attacks the target already, or x-rays it through the origin.
        if surplus >= exposed.value() || (self.threats() & (mv.from().bit() | to.bit())).is_empty()
        {
            return true;
        }

        let mut occupied = self.occupied() ^ mv.from().bit();
        if mv.is_en_passant() {
            occupied ^= to.offset(-us.forward()).bit();
        }
        let stuck = self.pinned() & !attacks::ray(self.king(us), to);
        let mut attackers = self.attackers(to, occupied);
        let mut winner = us;
        loop {
            attackers &= occupied & !stuck;
            let Some((role, from)) = self.cheapest(attackers & self.color(!winner)) else {
                break;
            };
            if role == Role::King && (attackers & self.color(winner)).any() {
                break;
            }
            // An exchange that ends exactly on the threshold counts for the side that started it.
            // Subtracting 1 here keeps that so each time the sides swap.
            surplus = exposed.value() - surplus - 1;
            winner = !winner;
            exposed = role;
            if surplus >= exposed.value() {
                break;
            }
            occupied ^= from;
            attackers |= (attacks::bishop(to, occupied) & self.diagonal_sliders())
                | (attacks::rook(to, occupied) & self.straight_sliders());
        }
        winner == us
    }

    #[inline(always)]
    fn cheapest(&self, pieces: Bitboard) -> Option<(Role, Bitboard)> {
        if pieces.is_empty() {
            return None;
        }
        let role = Role::ALL
            .into_iter()
            .find(|&role| (pieces & self.role(role)).any())?;
        Some((role, (pieces & self.role(role)).first().bit()))
    }
}
