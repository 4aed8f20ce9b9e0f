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

use serde::{Deserialize, Serialize};

use super::assessment::BEYOND_ANY_SCORE;
use super::material::{LEAST_MATERIAL, Trade};
use super::{Assessment, MaterialLoss};
use crate::chess::{Color, Move, Position};

/// A mate that is this many moves longer than another is worse in a way that a player can learn from.
const MATE_MARGIN: u32 = 3;
/// In centipawns. A piece that costs less than this in the score was a fair sacrifice.
const LEAST_DROP: i32 = 100;
/// In centipawns. With this lead, best play nearly always wins.
const DECISIVE_LEAD: i32 = 200;
/// In points of winning chances: just short of an inaccuracy.
const MOST_UNMARKED_LOSS: f64 = 4.9;

/// How bad a move is. The mildest comes first, so that `max` gives the harshest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// `?!`
    Inaccuracy,
    /// `?`
    Mistake,
    /// `??`
    Blunder,
}

impl Mark {
    /// From the mildest to the harshest.
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// By Lichess's thresholds, in points of winning chances.
    pub(super) fn for_loss(loss: f64) -> Option<Self> {
        match loss {
            15.0.. => Some(Self::Blunder),
            10.0.. => Some(Self::Mistake),
            5.0.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    /// The shorter a mate, the easier it was to see.
    fn for_mate(moves: u32) -> Option<Self> {
        match moves {
            1 => Some(Self::Blunder),
            2..=3 => Some(Self::Mistake),
            4..=5 => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    /// For hung material, in centipawns.
    fn for_material(cost: i32) -> Option<Self> {
        match cost {
            // A queen, even for a minor piece.
            600.. => Some(Self::Blunder),
            // A minor piece or a rook, for nothing.
            300.. => Some(Self::Mistake),
            _ => None,
        }
    }

    fn milder(self) -> Option<Self> {
        Self::ALL.into_iter().rfind(|&other| other < self)
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The plain harm that a move does. It is displayed as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Consequence {
    /// The opponent now mates in this many moves.
    AllowsMate(u32),
    /// There was a mate in this many moves.
    MissesMate(u32),
    /// It may get something back, but at least two pawns less than it gives.
    LosesMaterial(MaterialLoss),
}

impl fmt::Display for Consequence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // With its unit, or the number and the next sentence would read as "1. Nf6".
        let length = |moves: u32| match moves {
            1 => "1 move".to_string(),
            _ => format!("{moves} moves"),
        };
        match *self {
            Self::AllowsMate(moves) => write!(f, "It allows mate in {}.", length(moves)),
            Self::MissesMate(moves) => write!(f, "It misses mate in {}.", length(moves)),
            Self::LosesMaterial(loss) => write!(f, "It loses {loss}."),
        }
    }
}

/// Something that a move did wrong.
struct Fault {
    consequence: Consequence,
    /// What it earns by itself, whatever the chances say.
    mark: Option<Mark>,
}

/// How good one move was.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The position before the move.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// Its `best_line` is what should have been played.
    pub before: Assessment,
    /// Its `best_line` is how the move is punished.
    pub after: Assessment,
    /// What the move gave away, in points of the mover's chances.
    pub loss: f64,
    is_judged: bool,
    mark: Option<Mark>,
    harm: Option<Consequence>,
}

impl Verdict {
    /// Applies the rules to `mv`, which is legal at `position`. It searches nothing.
    pub(super) fn new(
        position: &Position,
        mv: Move,
        before: Assessment,
        after: Assessment,
    ) -> Self {
        let mut verdict = Self {
            position: *position,
            mv,
            before,
            after,
            loss: 0.0,
            is_judged: true,
            mark: None,
            harm: None,
        };
        // If the engine would have played the same, any drop is its own earlier blindness.
        let best = verdict.before.best_line.first();
        if best.is_some_and(|&best| best != mv) {
            verdict.apply_rules();
        }
        verdict
    }

    fn apply_rules(&mut self) {
        let side = self.side();
        self.loss = (self.before.chances_of(side) - self.after.chances_of(side)).max(0.0);
        let played = Trade::along(&self.position, &self.played_line());
        let best = Trade::along(&self.position, &self.before.best_line);
        // Of equals, `max_by_key` takes the last. So a mate outranks the piece that falls on the way.
        let faults = [
            self.lost_material(&played, &best),
            self.missed_mate(),
            self.allowed_mate(),
        ];
        let worst = faults.into_iter().flatten().max_by_key(|fault| fault.mark);
        let costs_material = best.balance() - played.balance() >= LEAST_MATERIAL;
        let does_plain_harm = worst.is_some() || costs_material;
        if self.is_decided_either_way() && !does_plain_harm {
            self.loss = self.loss.min(MOST_UNMARKED_LOSS);
        }
        self.mark = Mark::for_loss(self.loss);
        if let Some(fault) = worst {
            self.mark = self.mark.max(fault.mark);
            self.harm = Some(fault.consequence);
        }
    }

    pub(super) fn leave_unjudged(&mut self) {
        self.is_judged = false;
        self.mark = None;
        self.harm = None;
    }

    /// The side that made the move.
    pub fn side(&self) -> Color {
        self.position.side()
    }

    /// False if [`Judge::sides`](super::Judge::sides) left this side out. Then there is no mark.
    pub fn is_judged(&self) -> bool {
        self.is_judged
    }

    /// `None` for a move that is good enough.
    pub fn mark(&self) -> Option<Mark> {
        self.mark
    }

    /// Only a marked move has one, and not if its harm is merely positional.
    pub fn consequence(&self) -> Option<Consequence> {
        self.mark.and(self.harm)
    }

    /// The consequence, even if it is too slight for a mark.
    pub(super) fn harm(&self) -> Option<Consequence> {
        self.harm
    }

    /// The move, and the best play after it.
    pub(super) fn played_line(&self) -> Vec<Move> {
        [&[self.mv], &self.after.best_line[..]].concat()
    }

    fn is_decided_either_way(&self) -> bool {
        let still_wins = self.after.rank_for(self.side()) >= DECISIVE_LEAD;
        still_wins || self.was_lost()
    }

    /// Whether even the best move loses.
    fn was_lost(&self) -> bool {
        self.before.rank_for(self.side()) <= -DECISIVE_LEAD
    }

    fn allowed_mate(&self) -> Option<Fault> {
        let moves = self.after.mate_by(!self.side())?;
        let at_best = self.before.mate_by(!self.side());
        let is_hastened = at_best.is_none_or(|at_best| at_best >= moves + MATE_MARGIN);
        is_hastened.then(|| Fault {
            consequence: Consequence::AllowsMate(moves),
            mark: self.mate_mark(moves, at_best.is_some()),
        })
    }

    fn missed_mate(&self) -> Option<Fault> {
        let moves = self.before.mate_by(self.side())?;
        // With the move just played, so that both lengths count from the same position.
        let as_played = self.after.mate_by(self.side()).map(|left| left + 1);
        // Any mate will do where it takes a few moves, but a mate in one is there to be played.
        let margin = if moves == 1 { 1 } else { MATE_MARGIN };
        let is_delayed = as_played.is_none_or(|as_played| as_played >= moves + margin);
        is_delayed.then(|| Fault {
            consequence: Consequence::MissesMate(moves),
            mark: self.mate_mark(moves, as_played.is_some()),
        })
    }

    /// A mate matters less if the game ends in one anyway.
    fn mate_mark(&self, moves: u32, is_mate_anyway: bool) -> Option<Mark> {
        let mut mark = Mark::for_mate(moves);
        if is_mate_anyway {
            mark = mark.and_then(Mark::milder);
        }
        // If the move also threw the game away, even a long mate outranks a lost piece.
        mark.max(Mark::for_loss(self.loss))
    }

    /// Only a piece that is taken at once earns a mark by itself.
    fn lost_material(&self, played: &Trade, best: &Trade) -> Option<Fault> {
        // What the better move loses as well is not this move's doing.
        let cost = best.balance().min(0) - played.balance();
        if cost < LEAST_MATERIAL {
            return None;
        }
        let loss = MaterialLoss::along(&self.position, &self.played_line())?;
        let is_marked = self.hung_material().is_some() && !self.is_fair_sacrifice();
        Some(Fault {
            consequence: Consequence::LosesMaterial(loss),
            mark: Mark::for_material(cost).filter(|_| is_marked),
        })
    }

    /// What the move loses, if the reply takes a piece at once, whatever other moves would lose.
    pub(super) fn hung_material(&self) -> Option<MaterialLoss> {
        let loss = MaterialLoss::along(&self.position, &self.played_line())?;
        let reply = *self.after.best_line.first()?;
        let taken = self.position.play(self.mv).victim(reply)?;
        loss.lost().contains(&taken).then_some(loss)
    }

    /// Whether the score holds up, although material is given.
    fn is_fair_sacrifice(&self) -> bool {
        let side = self.side();
        if let Some(at_best) = self.before.mate_by(side)
            && let Some(left) = self.after.mate_by(side)
        {
            return left + 1 < at_best + MATE_MARGIN;
        }
        let before = self.before.centipawns_of(side, BEYOND_ANY_SCORE);
        let after = self.after.centipawns_of(side, BEYOND_ANY_SCORE);
        // Scores flatten out in a lost game, where one more piece may cost less than a pawn.
        if self.was_lost() {
            return after >= before;
        }
        before - after < LEAST_DROP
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
        for (line, mark, sentence) in [
            ("Qb4 Nxb4 h3", Blunder, "It loses the queen."),
            ("Nd5 Rxd5 h3", Mistake, "It loses a knight."),
        ] {
            let (found, consequence) = won(line, 1400);
            assert_eq!(found, Some(mark));
            assert_eq!(consequence.unwrap().to_string(), sentence);
        }
        let lost = judge(
            ("h3 h6", Centipawns(-900)),
            ("Nd5 Rxd5 h3", Centipawns(-940)),
        );
        assert_eq!(lost.0, Some(Mistake));
        assert_eq!(won("Qb4 Nxb4 h3", 1990), (None, None));
        assert_eq!(won("Rxd8+ Nxd8 h3", 1400), (None, None));
        assert_eq!(won("h4 Rxd1+", 1400), (None, None));
    }
}
