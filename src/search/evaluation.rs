//! A node's value without searching it: the NNUE's score, and what the search adds to that.

use super::node::Node;
use super::transposition::Bound;
use super::{Searcher, params as p};
use crate::chess::{Position, Role};
use crate::eval::{Kernels, Score, endgame};

impl<C: Kernels> Searcher<'_, C> {
    /// The static [evaluation](https://www.chessprogramming.org/Evaluation), on which nearly all
    /// pruning rests. A position in check has none, since it is not at rest.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn evaluate(&mut self, node: &mut Node) {
        let position = node.position;
        let ply = node.ply;
        if position.in_check() {
            self.stack[ply].static_eval = None;
            return;
        }
        let by_hand = endgame::score(position);
        let raw = self.stored_or_fresh_eval(node, by_hand);
        node.static_eval = raw;
        // An ending that is scored by hand has a smooth slope to the mate. Corrections would blur it.
        if by_hand.is_none() {
            node.correction = self.corrections.total(position, &self.stack, ply);
            node.static_eval = corrected(position, raw, node.correction);
        }
        // Only a real draw may have the draw's score, since the engine reports that score as 0.
        if self.contempt != 0 && node.static_eval == self.draw_score(ply) {
            node.static_eval = node.static_eval + 1;
        }
        self.stack[ply].static_eval = Some(node.static_eval);

        let table_knows_better = node.excluded.is_none()
            && !node.tt.score.is_decisive()
            && node.tt.decides(node.static_eval);
        node.estimate = if table_knows_better {
            node.tt.score
        } else {
            node.static_eval
        };

        // If we were in check at our last turn, the turn before it serves.
        let last_turn = self.stack.back(ply, 2).static_eval;
        let earlier = last_turn.or(self.stack.back(ply, 4).static_eval);
        node.improvement = earlier.map_or(0, |earlier| node.static_eval - earlier);
        node.improving = node.improvement > 0;
    }

    #[inline(always)]
    fn stored_or_fresh_eval(&mut self, node: &mut Node, by_hand: Option<i32>) -> Score {
        if let Some(stored) = node.tt.raw_eval {
            return stored;
        }
        let raw = self.raw_eval(node.position, by_hand);
        node.tt.raw_eval = Some(raw);
        // Stored at once, since the node may be pruned before it has a result to store.
        if node.depth > 0 && node.excluded.is_none() {
            self.store(node, -1, Score::DRAW, Bound::None, None);
        }
        raw
    }

    /// The part of the evaluation that depends on the board alone, and so can be stored. An
    /// advantage counts for more while pieces remain, so the side that has it keeps them on.
    #[inline(always)]
    pub(super) fn raw_eval(&mut self, position: &Position, by_hand: Option<i32>) -> Score {
        let mut material = 0;
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            material += role.value() * position.role(role).len() as i32;
        }
        let value = match by_hand {
            Some(value) => value,
            None => {
                let score = self.evaluator.evaluate(self.cpu, self.network, position);
                score.value()
            }
        };
        let scale = p::material_base() + material;
        let typical_scale = p::material_base() + p::material_typical();
        Score::estimate(value * scale / typical_scale)
    }

    /// How far the opponent's last move lowered the opponent's static evaluation. `None` if either
    /// position has none, or in a singular test, which visits the node for a second time.
    #[inline(always)]
    pub(super) fn loss_by_last_move(&self, node: &Node) -> Option<i32> {
        let before = self.stack.back(node.ply, 1).static_eval?;
        if node.excluded.is_some() || node.position.in_check() {
            return None;
        }
        let after = -node.static_eval;
        Some(before - after)
    }
}

/// Adds what the board alone does not show.
#[inline(always)]
fn corrected(position: &Position, raw: Score, correction: i32) -> Score {
    // An advantage is worth less the nearer the fifty-move rule comes.
    let idle_plies = i32::from(position.halfmove_clock().min(100));
    let damping = raw.value() * idle_plies / p::fifty_move_damping();
    let value = raw.value() - damping + correction;
    // Last, so that it shrinks the correction too. In a drawn ending only the defender can go
    // wrong, so the correction drifts in favour of the other side.
    Score::estimate(endgame::scale_for_draws(position, value))
}
