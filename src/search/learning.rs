//! What a finished node teaches the histories.

use super::node::{Node, NodeType, SearchedMoves};
use super::transposition::Bound;
use super::{Depth, Searcher, params as p, when};
use crate::chess::Move;
use crate::eval::Kernels;

/// A deeper search is rarer and surer, so it teaches more.
#[inline(always)]
fn bonus(depth: Depth) -> i32 {
    (p::bonus_per_depth() * depth - p::bonus_per_depth() / 2).min(p::bonus_max())
}

#[inline(always)]
fn malus(depth: Depth) -> i32 {
    -(p::malus_per_depth() * depth - p::malus_per_depth() / 2).min(p::malus_max())
}

impl<C: Kernels> Searcher<'_, C> {
    /// The [history heuristic](https://www.chessprogramming.org/History_Heuristic): a move that was best in
    /// one position tends to be good in those near it, and one that was tried in vain tends to be bad.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn update_histories<T: NodeType>(&mut self, node: &Node, searched: &SearchedMoves) {
        if let Some(best) = node.best_move {
            self.reward_best_move(node, best);
            self.punish_other_moves(node, best, searched);
            self.punish_refuted_move(node);
        } else if !T::ROOT && node.excluded.is_none() && (T::PV || node.cut_node) {
            self.reward_move_before_fail_low(node);
        }
        self.update_correction_history(node);
    }

    /// A quiet one also becomes the [killer move](https://www.chessprogramming.org/Killer_Heuristic), since
    /// what refutes one move often refutes its siblings.
    #[inline(always)]
    fn reward_best_move(&mut self, node: &Node, best: Move) {
        let position = node.position;
        let ply = node.ply;
        // A best move that the evaluation did not expect teaches more.
        let surprise = Depth::from(!position.in_check() && node.static_eval <= node.alpha);
        let bonus = bonus(node.depth + surprise) - when(node.cut_node, p::bonus_cut_node());
        self.history.update(position, &self.stack, ply, best, bonus);
        if !position.is_noisy(best) {
            self.stack[ply].killer = Some(best);
        }
    }

    /// Each later move gets a smaller malus, since it was searched less deeply.
    #[inline(always)]
    fn punish_other_moves(&mut self, node: &Node, best: Move, searched: &SearchedMoves) {
        let position = node.position;
        let mut malus = malus(node.depth);
        for &mv in searched {
            // That a capture was best says little against the quiet moves.
            let is_excused = position.is_noisy(best) && !position.is_noisy(mv);
            if mv != best && !is_excused {
                self.history
                    .update(position, &self.stack, node.ply, mv, malus);
                malus = malus * p::malus_kept() / 64;
            }
        }
    }

    /// A cutoff from the table stands for a search, so it teaches what that search would have.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn update_history_at_tt_cutoff(&mut self, node: &Node) {
        if let Some(mv) = node.tt.best_move.filter(|_| node.tt.score >= node.beta) {
            // A late move is probably bad, so refuting it is no merit.
            let early = self.stack.back(node.ply, 1).move_count <= p::tt_cutoff_move_count();
            if early && !node.position.is_noisy(mv) && node.position.is_legal(mv) {
                let bonus = bonus(node.depth) * p::tt_cutoff_bonus() / 64;
                self.history
                    .update(node.position, &self.stack, node.ply, mv, bonus);
            }
            self.punish_refuted_move(node);
        }
    }

    /// The opponent's quiet move was ranked at the top, and has been refuted.
    #[inline(always)]
    fn punish_refuted_move(&mut self, node: &Node) {
        let last = self.stack.back(node.ply, 1);
        if last.is_quiet() && last.move_count <= p::early_move_count() {
            let malus = malus(node.depth) * p::early_move_malus() / 64;
            self.history
                .update_continuations(&self.stack, node.ply - 1, last.piece_to, malus);
        }
    }

    /// Nothing here reaches alpha, so the opponent's move was good. It earns a bonus for each sign
    /// that this was a surprise.
    #[inline(always)]
    fn reward_move_before_fail_low(&mut self, node: &Node) {
        let last = self.stack.back(node.ply, 1);
        let Some(butterfly) = last.butterfly else {
            return;
        };
        let collapsed =
            !node.position.in_check() && node.best_score < node.static_eval - p::fail_low_margin();
        let late = last.move_count > p::fail_low_move_count();
        let reasons = i32::from(node.cut_node) + i32::from(late) + i32::from(collapsed);
        let bonus = bonus(node.depth) * reasons * p::fail_low_bonus() / 128;
        self.history.update_butterfly(butterfly, bonus);
        self.history
            .update_continuations(&self.stack, node.ply - 1, last.piece_to, bonus);
    }

    /// The quiet move being searched was reduced, and has beaten alpha all the same.
    #[inline(always)]
    pub(super) fn reward_reduced_move(&mut self, node: &Node, depth: Depth) {
        self.history.update_continuations(
            &self.stack,
            node.ply,
            self.stack[node.ply].piece_to,
            bonus(depth),
        );
    }

    /// A quiet move that lifts the evaluation is worth trying earlier, whatever the search finds.
    /// `their_loss` is how far the move that led to `ply` lowered its own side's evaluation.
    #[inline(always)]
    pub(super) fn update_history_by_evaluation(&mut self, ply: usize, their_loss: i32) {
        if let Some(butterfly) = self.stack.back(ply, 1).butterfly {
            // Even a neutral move seems to lose a little, since it hands over the turn.
            let gain = (p::evaluation_tempo() - their_loss)
                .clamp(-p::evaluation_max_gain(), p::evaluation_max_gain());
            self.history
                .update_butterfly(butterfly, gain * p::evaluation_bonus());
        }
    }

    /// A bound teaches only if it contradicts the evaluation: "at least 50" shows that 20 was too
    /// low, but not that 80 was too high. Tactics teach nothing, since they would not recur.
    #[inline(always)]
    fn update_correction_history(&mut self, node: &Node) {
        let position = node.position;
        let tactical =
            position.in_check() || node.best_move.is_some_and(|mv| position.is_noisy(mv));
        let contradicting = if node.best_score > node.static_eval {
            Bound::Lower
        } else {
            Bound::Upper
        };
        if !tactical && node.excluded.is_none() && node.bound().includes(contradicting) {
            let error = (node.best_score - node.static_eval) * node.depth;
            self.corrections
                .update(position, &self.stack, node.ply, error);
        }
    }
}
