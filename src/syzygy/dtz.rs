//! Distance to zeroing (DTZ): the plies until a capture, a pawn move or mate resets the fifty-move
//! count. Knowing a win is not enough to make progress, and a shrinking DTZ is progress.

use super::table::Stored;
use super::{Tablebases, Wdl};
use crate::chess::{Move, Position, Role};

/// Asked before each probe of a long job, which gives up on `false`.
pub type MayProbe<'a> = &'a dyn Fn() -> bool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dtz {
    /// Positive for a win, 0 for a draw, and 100 further out if the fifty-move rule steps in.
    pub plies: i32,
    /// Most tables store whole moves, which compresses better. The truth may then be one ply further.
    pub rounded: bool,
}

impl Dtz {
    /// Of a position with this result, whose best move is a capture or a pawn move.
    pub fn immediate(wdl: Wdl) -> Self {
        let plies = match wdl {
            Wdl::Loss => -1,
            Wdl::BlessedLoss => -101,
            Wdl::Draw => 0,
            Wdl::CursedWin => 101,
            Wdl::Win => 1,
        };
        Self {
            plies,
            rounded: false,
        }
    }
}

impl Tablebases {
    /// Where a zeroing move is best, a table holds whatever compresses well, so those are searched.
    pub fn dtz(&self, position: &Position) -> Option<Dtz> {
        let wdl = self.wdl(position)?;
        let moves = position.legal_moves();
        let immediate = Dtz::immediate(wdl);
        let sign = immediate.plies.signum();
        let zeroes =
            |mv: &Move| position.victim(*mv).is_some() || position.mover(*mv).role() == Role::Pawn;
        if wdl == Wdl::Draw || moves.iter().all(zeroes) {
            return Some(immediate);
        }
        for &mv in moves.iter().filter(|mv| wdl > Wdl::Draw && zeroes(mv)) {
            if self.dtz_of_move(position, mv)? == immediate {
                return Some(immediate);
            }
        }
        match self.read(position, Some(wdl))? {
            Stored::Distance { plies, rounded } => Some(Dtz {
                plies: immediate.plies + sign * plies as i32,
                rounded,
            }),
            // The table has only the other side to move, so one ply is searched.
            _ => {
                let mut keeping_the_result = Vec::new();
                for mv in moves {
                    let dtz = self.dtz_of_move(position, mv)?;
                    if dtz.plies.signum() == sign {
                        keeping_the_result.push(dtz);
                    }
                }
                // The least is both the fastest win and the slowest loss. In a tie, the winner has the
                // distance that is sure, and the loser the one that may be longer.
                let order = |dtz: &Dtz| (dtz.plies, sign * i32::from(dtz.rounded));
                keeping_the_result.into_iter().min_by_key(order)
            }
        }
    }

    /// The DTZ of `position` if `mv` is played.
    pub fn dtz_of_move(&self, position: &Position, mv: Move) -> Option<Dtz> {
        let after = position.play(mv);
        if after.halfmove_clock() == 0 || after.is_checkmate() {
            return Some(Dtz::immediate(self.wdl(&after)?.for_opponent()));
        }
        let Dtz { plies, rounded } = self.dtz(&after)?;
        Some(Dtz {
            plies: -plies - plies.signum(),
            rounded,
        })
    }

    /// Whether the winner, after `mv` with its `dtz`, zeroes the count within `plies_left`.
    ///
    /// That is in doubt only if a rounded distance just fits. The doubt then passes to the replies
    /// whose distances just fit too, until a line ends in a zeroing move, whose distance is exact.
    /// `None` if that takes more probes than are allowed.
    pub fn zeroes_in_time(
        &self,
        position: &Position,
        mv: Move,
        dtz: Dtz,
        plies_left: i32,
        may_probe: MayProbe,
    ) -> Option<bool> {
        if dtz.plies.abs() != plies_left || !dtz.rounded {
            return Some(dtz.plies.abs() <= plies_left);
        }
        // The winner needs one reply that is in time, and the loser one that is not.
        let after = position.play(mv);
        let winner_replies = dtz.plies < 0;
        for reply in after.legal_moves() {
            if !may_probe() {
                return None;
            }
            let dtz = self.dtz_of_move(&after, reply)?;
            let spoils_the_win = winner_replies && dtz.plies <= 0;
            if spoils_the_win {
                continue;
            }
            let is_in_time = self.zeroes_in_time(&after, reply, dtz, plies_left - 1, may_probe)?;
            if is_in_time == winner_replies {
                return Some(is_in_time);
            }
        }
        Some(!winner_replies)
    }

    /// The move that wins fastest, or loses most slowly. `None` in a draw.
    pub fn best_move(&self, position: &Position, may_probe: MayProbe) -> Option<Move> {
        let sign = (self.wdl(position)? as i32).signum();
        if sign == 0 {
            return None;
        }
        let mut keeping_the_result = Vec::new();
        for mv in position.legal_moves() {
            if !may_probe() {
                return None;
            }
            let plies = self.dtz_of_move(position, mv)?.plies;
            if plies.signum() == sign {
                keeping_the_result.push((mv, plies));
            }
        }
        // All zeroing moves tie, and people expect a mate first, then a queen or the biggest capture.
        let appeal = |&(mv, plies): &(Move, i32)| {
            let mates = position.play(mv).is_checkmate();
            (-plies, mates, mv.promotion(), position.victim(mv))
        };
        let (best, _) = keeping_the_result.into_iter().max_by_key(appeal)?;
        Some(best)
    }
}
