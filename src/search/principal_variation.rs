//! The search of one move: which windows it gets, and in which order.

use super::candidate::Candidate;
use super::node::{Node, NodeType, NonPv, Pv, Query};
use super::{Depth, Searcher};
use crate::chess::Position;
use crate::eval::{Kernels, MAX_PLY, Score};

impl<C: Kernels> Searcher<'_, C> {
    /// [Principal variation search](https://www.chessprogramming.org/Principal_Variation_Search):
    /// after the first, a move only has to be shown no better than alpha, which a null window does
    /// cheaply. One that turns out better is searched again with the full window.
    #[inline(always)]
    pub(super) fn principal_variation_search<T: NodeType>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        mut extension: Depth,
    ) -> Score {
        let child = self.make_move(node, candidate.mv);
        self.stack[node.ply].history = candidate.history;
        let ceiling = if T::ROOT {
            self.offer_of_a_draw()
        } else {
            None
        };
        if extension <= 0 && self.few_replies_extension(node, &child) {
            extension += 1;
        }
        let mut depth = (node.depth - 1 + extension).min(MAX_PLY as Depth);

        let is_first = node.move_count == 1;
        let mut score = if !is_first && node.depth >= 2 {
            self.late_move_reduction::<T>(node, candidate, &child, &mut depth)
        } else if !is_first || !T::PV {
            let reduction = self.first_move_reduction::<T>(node, candidate, &child);
            self.null_window_search(node, &child, depth - reduction, !node.cut_node)
        } else {
            // The first move of a PV node goes straight to the full window.
            Score::INFINITE
        };

        if T::PV && score > node.alpha {
            let table_has_mate =
                Some(candidate.mv) == node.tt.best_move && node.tt.score.is_decisive();
            let has_found_mate = !is_first && score.is_decisive();
            // Quiescence search would cut the line short at the mate's first quiet move.
            if table_has_mate || has_found_mate {
                depth = depth.max(1);
            }
            score = self.full_window_search(node, candidate, &child, depth);
        }
        self.unmake_move();
        ceiling.map_or(score, |ceiling| score.min(ceiling))
    }

    /// If a repetition does not end the game by itself, a move that repeats for the third time only
    /// offers a draw. The opponent will claim it if it stands worse, and play on if the move hangs a
    /// piece. So the move is searched like any other, and this returns the most that it can score.
    fn offer_of_a_draw(&mut self) -> Option<Score> {
        if !self.job.repetitions_need_a_claim || !self.repetitions.has_occurred(1) {
            return None;
        }
        self.repetitions.forget_earlier();
        // It still ranks above a sure draw, since the opponent may not claim this one either.
        Some(self.draw_score(0) + 1)
    }

    /// Asks only whether the move that led to `child` beats alpha. The score is for `node`'s side.
    #[inline(always)]
    pub(super) fn null_window_search(
        &mut self,
        node: &Node,
        child: &Position,
        depth: Depth,
        cut_node: bool,
    ) -> Score {
        let query = Query::null_window(node.ply + 1, depth, -node.alpha, cut_node);
        -self.search::<NonPv>(child, query)
    }

    /// Asks for the move's exact score, and so for its line.
    #[inline(always)]
    fn full_window_search(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
        depth: Depth,
    ) -> Score {
        let last_pv_move = self.root.leader().line.moves.get(node.ply);
        let follows_pv = node.follows_pv && last_pv_move == Some(&candidate.mv);
        self.stack[node.ply + 1].follows_pv = follows_pv;
        let query = Query::window(node.ply + 1, depth, -node.beta, -node.alpha);
        -self.search::<Pv>(child, query)
    }
}
