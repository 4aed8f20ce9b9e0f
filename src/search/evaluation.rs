//! A node's value without searching it: from the NNUE, or from a tablebase.

use super::node::{Node, NodeType};
use super::transposition::Bound;
use super::{Searcher, params as p};
use crate::chess::{Position, Role};
use crate::eval::{Kernels, Score, endgame};

impl<C: Kernels> Searcher<'_, C> {
    /// The static [evaluation](https://www.chessprogramming.org/Evaluation), on which nearly all pruning
    /// rests. A position in check has none, since it is not at rest.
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
        let raw = match node.tt.raw_eval {
            Some(stored) => stored,
            None => self.raw_eval(position, by_hand),
        };
        // Stored at once, since the node may be pruned before it has a result to store.
        if node.tt.raw_eval.replace(raw).is_none() && node.depth > 0 && node.excluded.is_none() {
            self.store(node, -1, Score::DRAW, Bound::None, None);
        }
        node.static_eval = raw;
        // A score by hand is a slope to follow, which these would only blur.
        if by_hand.is_none() {
            node.correction = self.corrections.total(position, &self.stack, ply);
            // An advantage is worth less the longer nothing has come of it.
            let damping = raw.value() * i32::from(position.halfmove_clock().min(100))
                / p::fifty_move_damping();
            // Last, since a correction drifts in favour of the side that can press at no risk.
            let value = endgame::scale_for_draws(position, raw.value() - damping + node.correction);
            node.static_eval = Score::estimate(value);
        }
        self.stack[ply].static_eval = Some(node.static_eval);

        let sharper = node.excluded.is_none()
            && !node.tt.score.is_decisive()
            && node.tt.decides(node.static_eval);
        node.estimate = if sharper {
            node.tt.score
        } else {
            node.static_eval
        };
        let earlier = self
            .stack
            .back(ply, 2)
            .static_eval
            .or(self.stack.back(ply, 4).static_eval);
        node.improvement = earlier.map_or(0, |earlier| node.static_eval - earlier);
        node.improving = node.improvement > 0;
    }

    /// The part of the evaluation that depends on the board alone, and so can be stored. An advantage
    /// counts for more while pieces remain, so the side that has it keeps them on.
    #[inline(always)]
    pub(super) fn raw_eval(&mut self, position: &Position, by_hand: Option<i32>) -> Score {
        let mut material = 0;
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            material += role.value() * position.role(role).len() as i32;
        }
        let value = match by_hand {
            Some(value) => value,
            None => self
                .evaluator
                .evaluate(self.cpu, self.network, position)
                .value(),
        };
        let scaled =
            value * (p::material_base() + material) / (p::material_base() + p::material_typical());
        Score::estimate(
            scaled
                + self
                    .job
                    .handicap
                    .map_or(0, |handicap| handicap.misjudgement(position)),
        )
    }

    /// A [Syzygy](https://www.chessprogramming.org/Syzygy_Bases) probe: with few men the result is known.
    /// The tables assume a fresh halfmove clock, so they are asked right after a capture or a pawn move.
    #[inline(always)]
    pub(super) fn tablebase_cutoff<T: NodeType>(&mut self, node: &Node) -> Option<Score> {
        let probing = self.job.probing.as_ref()?;
        if T::ROOT || node.excluded.is_some() || node.position.halfmove_clock() > 0 {
            return None;
        }
        let score = probing.score(node.position, node.depth, node.ply)?;
        self.tablebase_hits += 1;
        let bound = Bound::of(score, Score::DRAW - 1, Score::DRAW + 1);
        // A win may be a mate, which is better still: only a window that asks about that searches on.
        if (bound == Bound::Lower && node.alpha >= score)
            || (bound == Bound::Upper && node.beta <= score)
        {
            return None;
        }
        let score = if bound == Bound::Exact {
            self.draw_score(node.ply)
        } else {
            score
        };
        self.store(
            node,
            node.depth + p::tt_tablebase_depth(),
            score,
            bound,
            None,
        );
        Some(score)
    }
}
