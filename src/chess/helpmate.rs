//! Whether a side could still mate, were the other to help. That decides a game lost on time
//! (FIDE's Laws, 6.9).

use std::collections::HashSet;

use super::{Bitboard, Color, Position, Role};

/// Enough for kings, and a bishop, behind a wall of pawns; and a few milliseconds' work.
const MOST_POSITIONS: usize = 50_000;

impl Position {
    /// `false` if no series of legal moves lets `color` mate. Where too many positions can be reached
    /// to try them all, the material alone decides.
    pub(super) fn could_be_won_by(&self, color: Color) -> bool {
        let mut seen = HashSet::from([self.key()]);
        let mut open = vec![*self];
        while let Some(position) = open.pop() {
            if !position.has_mating_material(color) {
                continue;
            }
            let has_mated = position.side() != color && position.is_checkmate();
            if has_mated || seen.len() > MOST_POSITIONS {
                return true;
            }
            let children = position
                .legal_moves()
                .into_iter()
                .map(|mv| position.play(mv));
            open.extend(children.filter(|child| seen.insert(child.key())));
        }
        false
    }

    /// A lone knight, or bishops of one colour, mate only a king that its own pieces hem in. Those pieces
    /// must be unable to take the checker or block it, which rules out queens, and rooks against a bishop.
    fn has_mating_material(&self, color: Color) -> bool {
        let ours = self.color(color) & !self.role(Role::King);
        let theirs = self.color(!color);
        let pawns = self.role(Role::Pawn);
        let knights = self.role(Role::Knight);
        let bishops = self.role(Role::Bishop);
        if ours.is_empty() {
            false
        } else if (ours & !bishops).is_empty() {
            let both_colors =
                (bishops & Bitboard::LIGHT).any() && (bishops & !Bitboard::LIGHT).any();
            both_colors || (pawns | knights).any()
        } else if (ours & !knights).is_empty() && !ours.several() {
            (theirs & !self.role(Role::King) & !self.role(Role::Queen)).any()
        } else {
            true
        }
    }
}
