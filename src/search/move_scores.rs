//! A score for each of the root's moves, where an ordinary search scores only the best.
//!
//! It is what [`human`](crate::human) play knows about the moves. Unlike MultiPV it keeps no lines,
//! and searches each move once.

use std::cmp::Reverse;

use super::node::{Node, Pv, Query};
use super::{Depth, Searcher};
use crate::chess::Move;
use crate::eval::{Kernels, Score, endgame};

/// How far the position after a move is searched.
#[derive(Clone, Copy)]
pub enum Look {
    /// The evaluation alone, even if a piece hangs.
    Glance,
    /// To this depth. At 0 it is quiescence search.
    Search(Depth),
}

/// One round of scoring.
#[derive(Clone, Copy)]
pub struct Pass {
    /// How far each move is searched.
    pub look: Look,
    /// Only this many moves take part: the best of the pass before.
    pub most_moves: usize,
}

impl<C: Kernels> Searcher<'_, C> {
    /// For each pass, the scores in the order of the job's moves. A move has none if it took no
    /// part, or if the search was stopped before its turn.
    pub(super) fn score_moves(mut self, passes: &[Pass]) -> Vec<Vec<Option<Score>>> {
        self.poll();
        let moves = self.job.moves;
        let mut order: Vec<usize> = (0..moves.len()).collect();
        let mut all_scores = Vec::new();
        for pass in passes {
            let mut scores = vec![None; moves.len()];
            for &index in order.iter().take(pass.most_moves) {
                let score = self.score_move(moves[index].mv(), pass.look);
                scores[index] = Some(score).filter(|_| !self.stopped);
            }
            order.sort_by_key(|&index| Reverse(scores[index]));
            all_scores.push(scores);
        }
        all_scores
    }

    fn score_move(&mut self, mv: Move, look: Look) -> Score {
        let window = |ply, depth| Query::window(ply, depth, -Score::INFINITE, Score::INFINITE);
        let root = Node::new(self.job.game.position(), window(0, 0));
        let child = self.make_move(&root, mv);
        let score = match look {
            Look::Glance => self.raw_eval(&child, endgame::score(&child)),
            Look::Search(depth) => {
                self.root.depth = depth + 1;
                self.root.window = Score::INFINITE - -Score::INFINITE;
                self.stack[1].follows_pv = false;
                self.search::<Pv>(&child, window(1, depth))
            }
        };
        self.unmake_move();
        -score
    }
}
