//! [Mate search](https://www.chessprogramming.org/Mate_Search): the proof of a short mate.
//!
//! The ordinary search finds most mates sooner, but it prunes, and may never look at a quiet key or a
//! zugzwang. So between its iterations this one tries every move. It finds a mate if there is one, and
//! otherwise shows that there is none.
//!
//! `go mate N` asks for it. Any other search that is long enough tries it for a mate in two, which
//! takes a few thousand nodes with no evaluation.

use super::root::Line;
use super::transposition::Bound;
use super::{Depth, Report, Searcher, params as p};
use crate::chess::{Move, Position};
use crate::eval::{Kernels, MAX_PLY, Score};

/// How far the proof has come.
#[derive(Default)]
pub struct MateProof {
    /// The length being tried, in moves. There is no shorter mate.
    moves: usize,
    /// The first moves that have yet to fail at this length.
    keys: Vec<Move>,
    /// The node count at which this turn ends.
    node_limit: u64,
    /// The mate has been found, or there is none so short.
    is_settled: bool,
    pub mate: Option<Line>,
}

/// The turn, or the whole search, ended before the question was settled.
struct Interrupted;

impl<C: Kernels> Searcher<'_, C> {
    /// Whether the answer is a mate as short as `go mate` asked for.
    pub(super) fn has_wanted_mate(&self) -> bool {
        let wanted = self.job.limits.mate;
        wanted.is_some_and(|moves| self.has_mate_within(moves))
    }

    fn has_mate_within(&self, moves: usize) -> bool {
        let best = self.root.answer.first();
        best.is_some_and(|best| best.mates_within(moves))
    }

    /// The longest mate to look for now, in moves.
    fn length_to_prove(&self) -> Option<usize> {
        let is_affordable = self.nodes >= p::proof_unasked_nodes() as u64;
        let unasked = is_affordable.then_some(p::proof_unasked_moves() as usize);
        self.job.limits.mate.or(unasked)
    }

    /// Takes one turn at the proof. The `last` goes on until the question is settled.
    pub(super) fn prove_mate(&mut self, last: bool) {
        let Some(length) = self.length_to_prove() else {
            return;
        };
        if !self.is_main() || self.root.proof.is_settled || self.has_mate_within(length) {
            return;
        }
        let turn = p::proof_least_nodes() as u64 + self.nodes / p::proof_share() as u64;
        self.root.proof.node_limit = if last { u64::MAX } else { self.nodes + turn };
        let Ok(mate) = self.shortest_mate(length.min(MAX_PLY / 2)) else {
            return;
        };
        self.root.proof.is_settled = true;
        if let Some(moves) = mate {
            self.root.proof.mate = Some(Line {
                score: Score::mate_at(moves.len()),
                bound: Bound::Exact,
                depth: moves.len() as Depth,
                selective_depth: moves.len(),
                moves,
            });
            self.root.keep_proven_mate();
        } else if let Some(moves) = self.job.limits.mate {
            self.report(Report::NoMate { moves });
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
            // Keys are taken from the end, so the search's favourite comes first.
            let worst_first = self.root.moves.iter().rev();
            self.root.proof.keys = worst_first.map(|root_move| root_move.mv()).collect();
        }
    }

    /// Whether `mv` mates in `moves`, itself included, against every defence.
    fn forces_mate(
        &mut self,
        position: &Position,
        mv: Move,
        moves: usize,
    ) -> Result<bool, Interrupted> {
        self.after(position, mv, |searcher, child| {
            if child.count_moves() == 0 {
                return Ok(child.in_check());
            }
            if moves == 1 || searcher.is_draw(child, 0) {
                return Ok(false);
            }
            Ok(searcher.defence(child, moves - 1)?.is_none())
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
