//! How the search uses endgame tablebases: to rank the moves at the root, or to score nodes below it.

use std::cell::Cell;

use super::node::{Node, NodeType};
use super::transposition::Bound;
use super::{Depth, Searcher, params as p};
use crate::chess::{Game, Move, Position};
use crate::eval::{Kernels, Score};
use crate::syzygy::{Dtz, MayProbe, Tablebases, Wdl};

/// The tablebases, and the settings that say when to ask them.
#[derive(Clone, Copy)]
pub struct Probing<'a> {
    pub tables: &'a Tablebases,
    pub max_men: usize,
    /// Positions with `max_men`, whose tables are the largest and slowest, need this much depth left.
    pub min_depth: Depth,
    pub fifty_move_rule: bool,
}

/// The rank of a win with room to spare inside the fifty-move rule.
const SAFE_WIN: i32 = 1 << 20;
/// Wins above this rank come in time; those below are drawn by the fifty-move rule.
const TIMELY_WIN: i32 = SAFE_WIN - 1000;
/// The fifty-move rule, in plies.
const DRAWN_AT: i32 = 100;
/// Up to this count at the next zeroing move, a win can afford a detour.
const ROOM_TO_SPARE: i32 = 70;
/// The most probes for settling whether one move's win comes in time.
const SETTLING_PROBES: u32 = 2000;

impl<C: Kernels> Searcher<'_, C> {
    /// A [Syzygy](https://www.chessprogramming.org/Syzygy_Bases) probe: with few pieces the result
    /// is known. The tables assume a fresh halfmove clock, so they are asked right after a capture
    /// or a pawn move.
    #[inline(always)]
    pub(super) fn tablebase_cutoff<T: NodeType>(&mut self, node: &Node) -> Option<Score> {
        let probing = self.job.probing.as_ref()?;
        if T::ROOT || node.excluded.is_some() || node.position.halfmove_clock() > 0 {
            return None;
        }
        let mut score = probing.score(node.position, node.depth, node.ply)?;
        self.tablebase_hits += 1;

        // A win is only a lower bound, since a mate scores higher still.
        let bound = Bound::of(score, Score::DRAW - 1, Score::DRAW + 1);
        let asks_about_mate = match bound {
            Bound::Lower => node.alpha >= score,
            Bound::Upper => node.beta <= score,
            Bound::Exact | Bound::None => false,
        };
        if asks_about_mate {
            return None;
        }
        if bound == Bound::Exact {
            score = self.draw_score(node.ply);
        }
        let depth = node.depth + p::tt_tablebase_depth();
        self.store(node, depth, score, bound, None);
        Some(score)
    }
}

impl Probing<'_> {
    /// No table knows of castling.
    #[inline(always)]
    pub fn covers(&self, position: &Position) -> bool {
        position.occupied().len() <= self.max_men && position.castling_rooks().is_empty()
    }

    /// The result as a score. A win nearer the root scores higher, so that the search heads for it.
    #[inline(always)]
    pub fn score(&self, position: &Position, depth: Depth, ply: usize) -> Option<Score> {
        let is_slow = position.occupied().len() == self.max_men;
        if !self.covers(position) || (is_slow && depth < self.min_depth) {
            return None;
        }
        Some(match self.tables.wdl(position)? {
            Wdl::CursedWin | Wdl::BlessedLoss if self.fifty_move_rule => Score::DRAW,
            Wdl::Win | Wdl::CursedWin => Score::tablebase_win_at(ply),
            Wdl::Loss | Wdl::BlessedLoss => -Score::tablebase_win_at(ply),
            Wdl::Draw => Score::DRAW,
        })
    }

    /// Ranks a root move by its distance to the next capture or pawn move (DTZ).
    ///
    /// Wins with time to spare rank alike, which leaves the search free to pick the natural one.
    /// Once time is short, or the game has begun to repeat, the shortest ranks highest. Playing
    /// that one each time is sure to make progress.
    /// Without `by_dtz`, only the results rank.
    pub fn rank(&self, game: &Game, mv: Move, by_dtz: bool, may_probe: MayProbe) -> Option<i32> {
        let dtz = self.distance(game, mv, by_dtz)?;
        let counter = if self.fifty_move_rule {
            i32::from(game.position().halfmove_clock())
        } else {
            0
        };
        let sign = dtz.plies.signum();
        let total = dtz.plies.abs() + counter;
        if total <= ROOM_TO_SPARE && (sign < 0 || !game.has_repeated()) {
            return Some(sign * SAFE_WIN);
        }
        let probes = Cell::new(0);
        let may_probe = || {
            probes.set(probes.get() + 1);
            probes.get() <= SETTLING_PROBES && may_probe()
        };
        let in_time = match self.fifty_move_rule {
            true => {
                self.tables
                    .zeroes_in_time(game.position(), mv, dtz, DRAWN_AT - counter, &may_probe)
            }
            false => Some(true),
        };
        let rank = match in_time {
            Some(true) => SAFE_WIN - total.min(SAFE_WIN - TIMELY_WIN - 1),
            Some(false) => TIMELY_WIN - total.max(DRAWN_AT + 1),
            // It may yet be a win, so it is tried before any sure draw, but no win is claimed.
            None => TIMELY_WIN - DRAWN_AT,
        };
        Some(sign * rank)
    }

    /// The tables know nothing of the game so far, so a move that ends it is judged by the rules.
    fn distance(&self, game: &Game, mv: Move, by_dtz: bool) -> Option<Dtz> {
        let mut after = game.recent();
        after.play(mv);
        let heeds_draw =
            self.fifty_move_rule || i32::from(after.position().halfmove_clock()) < DRAWN_AT;
        match after.outcome() {
            Some(outcome) if outcome.winner.is_some() => Some(Dtz::immediate(Wdl::Win)),
            Some(_) if heeds_draw => Some(Dtz::immediate(Wdl::Draw)),
            _ if by_dtz => self.tables.dtz_of_move(game.position(), mv),
            _ => Some(Dtz::immediate(
                self.tables.wdl(after.position())?.for_opponent(),
            )),
        }
    }

    /// The result that a rank stands for.
    pub fn score_of_rank(rank: i32) -> Score {
        match rank {
            _ if rank > TIMELY_WIN => Score::tablebase_win_at(0),
            _ if rank < -TIMELY_WIN => -Score::tablebase_win_at(0),
            _ => Score::DRAW,
        }
    }
}
