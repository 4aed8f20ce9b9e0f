//! The search past the nominal depth.

use super::move_pruning::{capture_gain, gives_check};
use super::node::{Node, NodeType, Query};
use super::picker::MovePicker;
use super::pruning::non_pawn_pieces;
use super::transposition::Bound;
use super::{Searcher, params as p};
use crate::chess::{Move, Position};
use crate::eval::{Kernels, Score};

impl<C: Kernels> Searcher<'_, C> {
    /// [Quiescence search](https://www.chessprogramming.org/Quiescence_Search): an evaluation in the middle
    /// of an exchange is worthless, so captures and answers to check are searched until the position is calm.
    #[inline(always)]
    pub(super) fn quiescence<T: NodeType>(&mut self, position: &Position, query: Query) -> Score {
        self.continue_quiescence::<T>(position, query, 0)
    }

    /// `plies` counts the moves that quiescence search has made on this line.
    #[inline(always)]
    fn continue_quiescence<T: NodeType>(
        &mut self,
        position: &Position,
        query: Query,
        plies: i32,
    ) -> Score {
        let query = Query::window(query.ply, 0, query.alpha, query.beta);
        self.cpu.run(
            #[inline(always)]
            move || self.quiescence_node::<T>(Node::new(position, query), plies),
        )
    }

    #[inline(always)]
    fn quiescence_node<T: NodeType>(&mut self, mut node: Node, plies: i32) -> Score {
        if let Some(score) = self.enter::<T>(&mut node) {
            return score;
        }
        if let Some(score) = self.tt_cutoff::<T>(&mut node) {
            return score;
        }
        self.evaluate(&mut node);
        if let Some(score) = self.stand_pat(&mut node) {
            return score;
        }

        let mut picker = MovePicker::new(node.tt.best_move);
        // A king with no pieces has few ways out of check, and in an ending the choice decides the game.
        let tries_all = node.position.in_check() && non_pawn_pieces(node.position).is_empty();
        loop {
            // Otherwise, quiet answers to check are tried only until one of them avoids mate.
            let may_prune = !(node.best_score.is_loss() || tries_all);
            if may_prune {
                picker.skip_quiets();
            }
            let Some(mv) = picker.next(node.position, self.history, &self.stack, node.ply) else {
                break;
            };
            node.move_count += 1;
            if may_prune && self.prunes_capture(&mut node, mv, plies) {
                continue;
            }
            let child = self.make_move(&node, mv);
            let query = Query::window(node.ply + 1, 0, -node.beta, -node.alpha);
            let score = -self.continue_quiescence::<T>(&child, query, plies + 1);
            self.unmake_move();
            if self.stopped {
                return Score::DRAW;
            }
            if self.accept::<T>(&mut node, mv, score) {
                node.best_score = node.best_score.halfway_to(node.beta);
                break;
            }
        }

        if node.best_score == -Score::INFINITE {
            return self.score_without_moves(&node);
        }
        // Never exact, since the quiet moves were left out.
        let bound = if node.best_score >= node.beta {
            Bound::Lower
        } else {
            Bound::Upper
        };
        self.store(&node, 0, node.best_score, bound, node.best_move);
        node.best_score
    }

    /// [Standing pat](https://www.chessprogramming.org/Quiescence_Search#Standing_Pat): out of check nobody
    /// has to capture, so the evaluation is a floor.
    #[inline(always)]
    fn stand_pat(&self, node: &mut Node) -> Option<Score> {
        if node.position.in_check() {
            return None;
        }
        node.best_score = node.estimate;
        node.alpha = node.alpha.max(node.best_score);
        if node.best_score < node.beta {
            return None;
        }
        // An evaluation alone is weak evidence of how far above beta the truth lies.
        let score = node.best_score.halfway_to(node.beta);
        if node.tt.bound == Bound::None {
            self.store(node, -1, score, Bound::Lower, None);
        }
        Some(score)
    }

    /// Recaptures, promotions and checks are searched unless they lose material. Of the others, only the
    /// first few are.
    #[inline(always)]
    fn prunes_capture(&self, node: &mut Node, mv: Move, plies: i32) -> bool {
        let position = node.position;
        let last_move = self.stack.back(node.ply, 1).played;
        let recaptures = last_move.is_some_and(|last| last.to() == mv.to());
        // Where many pieces can take each other, the orders of the captures are countless. So a long
        // line only finishes its last exchange.
        if plies >= p::quiescence_plies() && !recaptures && !position.in_check() {
            return true;
        }
        let is_forcing = recaptures || mv.promotion().is_some() || gives_check(position, mv);
        let is_late = node.move_count > p::quiescence_moves();
        if !is_forcing && (is_late || delta_pruning(node, mv)) {
            return true;
        }
        let history = self.history.capture_score(position, mv);
        let allowed_loss = p::quiescence_see() + history / p::quiescence_see_history();
        !position.see_at_least(mv, -allowed_loss)
    }
}

/// [Delta pruning](https://www.chessprogramming.org/Delta_Pruning): a capture is not worth a look if even
/// its victim and a margin leave the score short of alpha.
#[inline(always)]
fn delta_pruning(node: &mut Node, mv: Move) -> bool {
    let position = node.position;
    let mut hope = node.static_eval + p::quiescence_futility();
    if position.in_check() || hope > node.alpha {
        return false;
    }
    // The victim counts only if the exchange wins something.
    if position.see_at_least(mv, 1) {
        hope = hope + capture_gain(position, mv);
    }
    let futile = hope <= node.alpha;
    if futile {
        node.best_score = node.best_score.max(hope);
    }
    futile
}
