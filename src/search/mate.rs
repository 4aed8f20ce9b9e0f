//! [Mate search](https://www.chessprogramming.org/Mate_Search), for `go mate N`.
//!
//! The ordinary search finds most mates sooner, but it prunes, and may never look at a quiet key or a
//! zugzwang. So between its iterations this one tries every move. It finds a mate if there is one, and
//! otherwise shows that there is none.

use super::root::Line;
use super::transposition::Bound;
use super::{Depth, Report, Searcher};
use crate::chess::{Move, Position};
use crate::eval::{Kernels, MAX_PLY, Score};

/// The proof gets one node for this many of the whole search, and this least number at each turn.
const SHARE: u64 = 4;
const LEAST_NODES: u64 = 2000;

/// How far the proof has come.
#[derive(Default)]
pub struct MateProof {
    /// The length being tried, in moves. There is no shorter mate.
    moves: usize,
    /// The first moves that have yet to fail at this length.
    keys: Vec<Move>,
    /// The node count at which this turn ends.
    node_limit: u64,
    /// There is no mate as short as the one asked for.
    pub disproved: bool,
}

/// The turn, or the whole search, ended before the question was settled.
struct Interrupted;

impl<C: Kernels> Searcher<'_, C> {
    /// Whether the answer is a mate as short as `go mate` asked for.
    pub(super) fn has_wanted_mate(&self) -> bool {
        let best = self.root.answer.first();
        best.zip(self.job.limits.mate)
            .is_some_and(|(best, moves)| best.mates_within(moves))
    }

    /// Takes one turn at the proof. The `last` goes on until the question is settled.
    pub(super) fn prove_mate(&mut self, last: bool) {
        let Some(wanted) = self.job.limits.mate else {
            return;
        };
        if !self.is_main() || self.root.proof.disproved || self.has_wanted_mate() {
            return;
        }
        self.root.proof.node_limit = if last {
            u64::MAX
        } else {
            self.nodes + LEAST_NODES + self.nodes / SHARE
        };
        match self.shortest_mate(wanted.min(MAX_PLY / 2)) {
            Ok(Some(moves)) => {
                let score = Score::mate_at(moves.len());
                let selective_depth = moves.len();
                let depth = self.root.depth.max(moves.len() as Depth);
                self.root.put_first(Line {
                    moves,
                    score,
                    bound: Bound::Exact,
                    depth,
                    selective_depth,
                });
            }
            Ok(None) => {
                self.root.proof.disproved = true;
                self.report(Report::NoMate { moves: wanted });
            }
            Err(Interrupted) => {}
        }
    }

    /// Goes on from where the last turn stopped, with mates of one length after another.
    fn shortest_mate(&mut self, most_moves: usize) -> Result<Option<Vec<Move>>, Interrupted> {
        let root = self.job.game.position();
        loop {
            while let Some(&key) = self.root.proof.keys.last() {
                if self.forces_mate(root, key, self.root.proof.moves)? {
                    self.root.proof.node_limit = u64::MAX;
                    return self
                        .line_to_mate(root, key, self.root.proof.moves)
                        .map(Some);
                }
                self.root.proof.keys.pop();
            }
            if self.root.proof.moves >= most_moves {
                return Ok(None);
            }
            self.root.proof.moves += 1;
            self.root.proof.keys = self
                .root
                .moves
                .iter()
                .rev()
                .map(|root_move| root_move.mv())
                .collect();
        }
    }

    /// Whether `mv` mates in `moves`, itself included, against every defence.
    fn forces_mate(
        &mut self,
        position: &Position,
        mv: Move,
        moves: usize,
    ) -> Result<bool, Interrupted> {
        self.after(position, mv, |searcher, child| match child.count_moves() {
            0 => Ok(child.in_check()),
            _ => Ok(moves > 1
                && !searcher.is_draw(child, 0)
                && searcher.defence(child, moves - 1)?.is_none()),
        })
    }

    /// A move that mates in `moves`. Those that leave the fewest replies are the likeliest and the cheapest.
    fn attack(&mut self, position: &Position, moves: usize) -> Result<Option<Move>, Interrupted> {
        let mut candidates = position.legal_moves();
        if moves > 1 {
            candidates.sort_by_cached_key(|&mv| position.play(mv).count_moves());
        }
        for mv in candidates {
            if self.forces_mate(position, mv, moves)? {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// A reply after which there is no mate in `moves`. Checks and captures are the likeliest.
    fn defence(&mut self, position: &Position, moves: usize) -> Result<Option<Move>, Interrupted> {
        let mut candidates = position.legal_moves();
        candidates
            .sort_by_cached_key(|&mv| (!position.play(mv).in_check(), !position.is_noisy(mv)));
        for mv in candidates {
            let escapes = |searcher: &mut Self, child: &Position| {
                Ok(searcher.is_draw(child, 0) || searcher.attack(child, moves)?.is_none())
            };
            if self.after(position, mv, escapes)? {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// The whole line, against the longest defence. `key` mates in `moves`, and in no fewer.
    fn line_to_mate(
        &mut self,
        position: &Position,
        key: Move,
        moves: usize,
    ) -> Result<Vec<Move>, Interrupted> {
        if moves == 1 {
            return Ok(vec![key]);
        }
        self.after(position, key, |searcher, child| {
            let longest = if moves > 2 {
                searcher.defence(child, moves - 2)?
            } else {
                None
            };
            let reply = longest.unwrap_or(child.legal_moves()[0]);
            searcher.after(child, reply, |searcher, next| {
                let attack = searcher
                    .attack(next, moves - 1)?
                    .expect("the key mates against every reply");
                Ok([
                    vec![key, reply],
                    searcher.line_to_mate(next, attack, moves - 1)?,
                ]
                .concat())
            })
        })
    }

    /// Runs `work` on the position after `mv`.
    fn after<T>(
        &mut self,
        position: &Position,
        mv: Move,
        work: impl FnOnce(&mut Self, &Position) -> Result<T, Interrupted>,
    ) -> Result<T, Interrupted> {
        if self.should_stop() || self.nodes >= self.root.proof.node_limit {
            return Err(Interrupted);
        }
        self.nodes += 1;
        let child = position.play(mv);
        self.repetitions.push(&child);
        let result = work(self, &child);
        self.repetitions.pop();
        result
    }
}
