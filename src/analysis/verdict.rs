//! The rules that mark a move, given what the engine thinks before and after it.
//!
//! The main rule is the winning chances that the move gave away. But a player who is a queen up or
//! down has no chances to give, and still wants to know of a missed mate, an allowed mate or a hung
//! piece. So those have rules of their own, and the harshest mark stands.
//!
//! The other way round, chances can mislead in a game that both moves lose, or both win. There a gap
//! between two scores mostly shows in which line the search saw the end sooner, and no depth that we
//! can afford cures that. So such a move is marked only for a mate or for material.

use std::fmt;

use serde::Serialize;

use super::Assessment;
use crate::chess::{Color, Move, Position, Role};

/// A mate that is this many moves longer than another is worse in a way that a player can learn from.
const MATE_MARGIN: u32 = 3;
/// A piece counts as lost only if it falls this soon. Further on, a line is one of many.
const MATERIAL_PLIES: usize = 6;
/// In centipawns: the exchange, or a piece for a pawn.
const LEAST_MATERIAL: i32 = 200;
/// In a decided game, a piece that is given up for less than this in the score was a fair sacrifice.
const LEAST_DROP: i32 = 100;
/// In centipawns. With this lead, best play nearly always wins.
const DECISIVE_LEAD: i32 = 200;
/// In points of winning chances: just short of an inaccuracy.
const MOST_UNMARKED_LOSS: f64 = 4.9;

/// Mildest first, so that `max` gives the harshest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// Lichess's thresholds: 5, 10 and 15 points of winning chances.
    fn for_loss(loss: f64) -> Option<Self> {
        Self::ALL
            .into_iter()
            .zip([5.0, 10.0, 15.0])
            .rfind(|&(_, least)| loss >= least)
            .map(|(mark, _)| mark)
    }

    /// The shorter a mate, the easier it was to see. It matters less if the game ends in mate anyway.
    fn for_mate(moves: u32, mate_anyway: bool) -> Option<Self> {
        let severity: usize = match moves {
            1 => 2,
            2..=3 => 1,
            4..=5 => 0,
            _ => return None,
        };
        Some(Self::ALL[severity.checked_sub(mate_anyway.into())?])
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What a marked move did. A mate's length is in the winner's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    AllowsMate(u32),
    MissesMate(u32),
    /// It may get something back, but at least two pawns less than it gives.
    LosesPiece(Role),
}

impl fmt::Display for Consequence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // With its unit, or the number and the next sentence would read as "1. Nf6".
        let length = |moves: u32| format!("{moves} move{}", if moves == 1 { "" } else { "s" });
        match *self {
            Self::AllowsMate(moves) => write!(f, "It allows mate in {}.", length(moves)),
            Self::MissesMate(moves) => write!(f, "It misses mate in {}.", length(moves)),
            Self::LosesPiece(Role::Queen) => write!(f, "It loses the queen."),
            Self::LosesPiece(role) => {
                write!(f, "It loses a {}.", format!("{role:?}").to_lowercase())
            }
        }
    }
}

/// How good one move was.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub side: Color,
    /// Its `best_line` is what should have been played.
    pub before: Assessment,
    /// Its `best_line` is how the move is punished.
    pub after: Assessment,
    /// In points of the mover's chances.
    pub loss: f64,
    /// False if this side was not to be judged. Then there is no mark.
    pub judged: bool,
    mark: Option<Mark>,
    consequence: Option<Consequence>,
}

impl Verdict {
    /// Applies the rules to `mv`, which is legal at `position`. It searches nothing.
    pub(super) fn new(
        position: &Position,
        mv: Move,
        before: Assessment,
        after: Assessment,
    ) -> Self {
        let side = position.side();
        let mut verdict = Self {
            side,
            before,
            after,
            loss: 0.0,
            judged: true,
            mark: None,
            consequence: None,
        };
        // If the engine would have played the same, any drop is its own earlier blindness.
        if verdict
            .before
            .best_line
            .first()
            .is_none_or(|&best| best == mv)
        {
            return verdict;
        }
        verdict.loss = (verdict.before.chances_of(side) - verdict.after.chances_of(side)).max(0.0);
        let played = Trade::along(position, &[&[mv], &verdict.after.best_line[..]].concat());
        let best = Trade::along(position, &verdict.before.best_line);
        let hung = verdict
            .after
            .best_line
            .first()
            .and_then(|&reply| position.play(mv).victim(reply));
        let faults = [
            verdict.allowed_mate(),
            verdict.missed_mate(),
            verdict.lost_piece(&played, &best, hung),
        ];
        // The first of the harshest tells the story: a mate, before the piece that falls on the way.
        let worst = faults
            .into_iter()
            .flatten()
            .rev()
            .max_by_key(|&(_, mark)| mark);
        if verdict.is_decided_either_way()
            && worst.is_none()
            && best.balance - played.balance < LEAST_MATERIAL
        {
            verdict.loss = verdict.loss.min(MOST_UNMARKED_LOSS);
        }
        verdict.mark = Mark::for_loss(verdict.loss).max(worst.and_then(|(_, mark)| mark));
        verdict.consequence = verdict.mark.and(worst).map(|(consequence, _)| consequence);
        verdict
    }

    pub(super) fn leave_unjudged(&mut self) {
        self.judged = false;
        self.mark = None;
        self.consequence = None;
    }

    /// `None` for a move that is good enough.
    pub fn mark(&self) -> Option<Mark> {
        self.mark
    }

    /// Only a marked move has one, and not if its harm is merely positional.
    pub fn consequence(&self) -> Option<Consequence> {
        self.consequence
    }

    /// Whether the better move loses as well, or the played one still wins.
    fn is_decided_either_way(&self) -> bool {
        self.before.centipawns_of(self.side, DECISIVE_LEAD) == -DECISIVE_LEAD
            || self.after.centipawns_of(self.side, DECISIVE_LEAD) == DECISIVE_LEAD
    }

    /// This and the next two give what happened, and the mark that it earns by itself, if any.
    fn allowed_mate(&self) -> Option<(Consequence, Option<Mark>)> {
        let moves = self.after.mate_by(!self.side)?;
        let at_best = self.before.mate_by(!self.side);
        let hastened = at_best.is_none_or(|at_best| at_best >= moves + MATE_MARGIN);
        hastened.then(|| {
            (
                Consequence::AllowsMate(moves),
                self.mate_mark(moves, at_best.is_some()),
            )
        })
    }

    fn missed_mate(&self) -> Option<(Consequence, Option<Mark>)> {
        // With the move just played, so that both lengths count from the same position.
        let moves = self.before.mate_by(self.side)?;
        let left = self.after.mate_by(self.side).map(|n| n + 1);
        // Any mate will do where it takes a few moves, but a mate in one is there to be played.
        let delayed =
            left.is_none_or(|left| left >= moves + if moves == 1 { 1 } else { MATE_MARGIN });
        delayed.then(|| {
            (
                Consequence::MissesMate(moves),
                self.mate_mark(moves, left.is_some()),
            )
        })
    }

    /// A mate of any length is the story of a move that has also thrown the game away.
    fn mate_mark(&self, moves: u32, mate_anyway: bool) -> Option<Mark> {
        Mark::for_mate(moves, mate_anyway).max(Mark::for_loss(self.loss))
    }

    /// `hung` is what the reply takes. Only a piece that is taken at once earns a mark by itself.
    fn lost_piece(
        &self,
        played: &Trade,
        best: &Trade,
        hung: Option<Role>,
    ) -> Option<(Consequence, Option<Mark>)> {
        // What the better move loses as well is not this move's doing.
        let cost = best.balance.min(0) - played.balance;
        let role = played
            .unmatched_piece()
            .filter(|_| cost >= LEAST_MATERIAL)?;
        let mark = match cost {
            _ if hung != Some(role) || !self.is_clearly_worse() => None,
            // A queen, even for a minor piece. Then a minor piece or a rook for nothing.
            600.. => Some(Mark::Blunder),
            300.. => Some(Mark::Mistake),
            _ => None,
        };
        Some((Consequence::LosesPiece(role), mark))
    }

    /// Whether the score has dropped, even where the chances are too near 0 or 100 to show it.
    fn is_clearly_worse(&self) -> bool {
        let side = self.side;
        let limit = i32::from(i16::MAX);
        match (self.before.mate_by(side), self.after.mate_by(side)) {
            (Some(at_best), Some(left)) => left + 1 >= at_best + MATE_MARGIN,
            _ => {
                self.before.centipawns_of(side, limit) - self.after.centipawns_of(side, limit)
                    >= LEAST_DROP
            }
        }
    }
}

/// The material that changes hands early in a line, for the side that starts it.
#[derive(Default)]
struct Trade {
    /// Its own pieces that were captured, and the other side's.
    given: Vec<Role>,
    taken: Vec<Role>,
    /// In centipawns, with promotions.
    balance: i32,
}

impl Trade {
    fn along(start: &Position, line: &[Move]) -> Self {
        let mut trade = Self::default();
        let mut position = *start;
        for (ply, &mv) in line.iter().enumerate() {
            let victim = position.victim(mv);
            // The count must not stop in the middle of an exchange, even where the line does.
            let is_answered =
                ply + 1 < line.len() || position.see_at_least(mv, victim.map_or(0, Role::value));
            if !is_answered || (ply >= MATERIAL_PLIES && victim.is_none() && !position.in_check()) {
                break;
            }
            let promotion = mv
                .promotion()
                .map_or(0, |role| role.value() - Role::Pawn.value());
            let (sign, pile) = if ply % 2 == 0 {
                (1, &mut trade.taken)
            } else {
                (-1, &mut trade.given)
            };
            pile.extend(victim);
            trade.balance += sign * (victim.map_or(0, Role::value) + promotion);
            position = position.play(mv);
        }
        trade
    }

    /// The best piece that was given, and not for one of the same value.
    fn unmatched_piece(&self) -> Option<Role> {
        let count = |pile: &[Role], role: Role| {
            pile.iter()
                .filter(|other| other.value() == role.value())
                .count()
        };
        let unmatched = |&role: &Role| {
            role != Role::Pawn && count(&self.given, role) > count(&self.taken, role)
        };
        self.given
            .iter()
            .copied()
            .filter(unmatched)
            .max_by_key(|role| role.value())
    }
}

#[cfg(test)]
mod tests {
    use super::Consequence::*;
    use super::Mark::*;
    use super::*;
    use crate::chess::Game;
    use crate::eval::UciScore::{self, Centipawns, Mate};

    /// White's move is the first of `played`. Each score is for the position before its line's reply.
    fn judge(
        best: (&str, UciScore),
        played: (&str, UciScore),
    ) -> (Option<Mark>, Option<Consequence>) {
        let game = Game::at("3r2k1/5ppp/2n5/8/8/2N5/5PPP/1Q1R2K1 w - -");
        let line = |moves: &str| game.clone().then(moves).moves().to_vec();
        let before = Assessment::new(best.1, line(best.0));
        let moves = line(played.0);
        let after = Assessment::new(played.1, moves[1..].to_vec());
        let verdict = Verdict::new(game.position(), moves[0], before, after);
        (verdict.mark(), verdict.consequence())
    }

    #[test]
    fn lost_chances_set_the_mark_unless_the_engine_agrees_with_the_move() {
        for (after, mark) in [
            (-40, None),
            (-70, Some(Inaccuracy)),
            (-130, Some(Mistake)),
            (-200, Some(Blunder)),
        ] {
            assert_eq!(
                judge(("g3", Centipawns(0)), ("h3", Centipawns(after))),
                (mark, None)
            );
        }
        assert_eq!(judge(("h3", Centipawns(0)), ("h3", Mate(-1))), (None, None));
    }

    #[test]
    fn a_move_that_loses_or_wins_as_surely_is_marked_only_for_material() {
        assert_eq!(
            judge(("g3", Centipawns(-220)), ("h3", Centipawns(-500))),
            (None, None)
        );
        assert_eq!(
            judge(("g3", Centipawns(500)), ("h3", Centipawns(220))),
            (None, None)
        );
        assert_eq!(
            judge(("g3", Centipawns(-100)), ("h3", Centipawns(-500))).0,
            Some(Blunder)
        );
        assert_eq!(
            judge(
                ("Rxd8+ Nxd8 Qb8 h6 Qxd8+ Kh7", Centipawns(500)),
                ("h3", Centipawns(220))
            )
            .0,
            Some(Blunder)
        );
    }

    #[test]
    fn a_short_mate_is_marked_however_lopsided_the_game() {
        for (best, played, wanted) in [
            (Mate(1), Centipawns(1500), Some((Blunder, MissesMate(1)))),
            (Mate(1), Mate(1), Some((Mistake, MissesMate(1)))),
            (Mate(2), Mate(2), None),
            (Mate(2), Mate(6), Some((Inaccuracy, MissesMate(2)))),
            (Mate(9), Centipawns(1500), None),
            (Mate(9), Centipawns(0), Some((Blunder, MissesMate(9)))),
            (Mate(1), Mate(-2), Some((Blunder, AllowsMate(2)))),
            (Centipawns(-1500), Mate(-1), Some((Blunder, AllowsMate(1)))),
            (Centipawns(-1500), Mate(-12), None),
            (Mate(-2), Mate(-1), None),
            (Mate(-8), Mate(-1), Some((Mistake, AllowsMate(1)))),
        ] {
            let (mark, consequence) = judge(("g3", best), ("h3", played));
            assert_eq!(mark.zip(consequence), wanted, "{best} {played}");
            assert_eq!(mark.is_some(), wanted.is_some());
        }
    }

    #[test]
    fn a_hung_piece_is_marked_but_a_trade_or_a_sacrifice_is_not() {
        let won = |played, after| judge(("h3 h6", Centipawns(2000)), (played, Centipawns(after)));
        assert_eq!(
            won("Qb4 Nxb4 h3", 1400),
            (Some(Blunder), Some(LosesPiece(Role::Queen)))
        );
        assert_eq!(
            won("Nd5 Rxd5 h3", 1400),
            (Some(Mistake), Some(LosesPiece(Role::Knight)))
        );
        assert_eq!(won("Qb4 Nxb4 h3", 1990), (None, None));
        assert_eq!(won("Rxd8+ Nxd8 h3", 1400), (None, None));
        assert_eq!(won("h4 Rxd1+", 1400), (None, None));
    }
}
