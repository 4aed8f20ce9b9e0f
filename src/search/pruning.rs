//! Forward [pruning](https://www.chessprogramming.org/Pruning) of whole nodes: guessing the result
//! where it is hardly in doubt. A wrong guess is put right by a later iteration, since every margin
//! grows with the depth.

use super::node::{Node, NodeType, NonPv, Query};
use super::picker::MovePicker;
use super::transposition::Bound;
use super::{Depth, PLY, Searcher, params as p, when};
use crate::chess::{Bitboard, Position, Role};
use crate::eval::{Kernels, Score};

impl<C: Kernels> Searcher<'_, C> {
    /// The cheapest tests come first. None may guess where an exact score or a mate is asked about.
    #[inline(always)]
    pub(super) fn prune_node<T: NodeType>(&mut self, node: &mut Node) -> Option<Score> {
        let may_guess = !T::PV && node.excluded.is_none() && !node.beta.is_decisive();
        let hunts_mate = self.root.hunts_mate && node.depth > p::hunt_depth();
        if may_guess && !node.position.in_check() && !hunts_mate {
            if let Some(score) = self.razoring(node) {
                return Some(score);
            }
            if let Some(score) = self.reverse_futility_pruning(node) {
                return Some(score);
            }
            if let Some(score) = self.null_move_pruning(node) {
                return Some(score);
            }
            node.improving |= node.static_eval >= node.beta;
            if let Some(score) = self.probcut(node) {
                return Some(score);
            }
        }
        node.depth -= Self::internal_iterative_reduction::<T>(node);
        if may_guess {
            Self::tt_probcut(node)
        } else {
            None
        }
    }

    /// [Razoring](https://www.chessprogramming.org/Razoring): far below alpha only a capture can help,
    /// so quiescence search settles the node. A quiet hash move is evidence against that.
    #[inline(always)]
    fn razoring(&mut self, node: &Node) -> Option<Score> {
        if has_quiet_hash_move(node)
            || node.estimate
                + p::razoring_base()
                + p::razoring_per_depth() * node.depth * node.depth
                >= node.alpha
        {
            return None;
        }
        let score = self.quiescence::<NonPv>(
            node.position,
            Query::null_window(node.ply, 0, node.beta, false),
        );
        (score <= node.alpha).then_some(score)
    }

    /// [Reverse futility pruning](https://www.chessprogramming.org/Reverse_Futility_Pruning): far above
    /// beta, the opponent will not catch up in the plies that are left. That is less sure while one of our
    /// pieces is under attack, or after a move with a good history.
    #[inline(always)]
    fn reverse_futility_pruning(&self, node: &Node) -> Option<Score> {
        let attacked = (node.position.threats() & non_pawn_pieces(node.position)).any();
        let last = self.stack.back(node.ply, 1);
        let margin = (p::reverse_futility_margin() + p::reverse_futility_curve() * node.depth / 4)
            * node.depth
            + node.correction.abs() * p::reverse_futility_correction() / 64
            + when(
                last.butterfly.is_some(),
                last.history * p::reverse_futility_history() / 16384,
            )
            + p::reverse_futility_threat() * if attacked { 1 } else { -1 }
            - when(node.improving, p::reverse_futility_improving());
        let applies = !node.tt.pv && node.depth <= p::reverse_futility_depth();
        (applies && node.estimate - margin.max(p::reverse_futility_least()) >= node.beta)
            .then(|| node.estimate.towards(node.beta, 1, 2))
    }

    /// [Null move pruning](https://www.chessprogramming.org/Null_Move_Pruning): if even passing keeps the
    /// score above beta, a real move will. Not so in zugzwang, hence the need for a piece.
    #[inline(always)]
    fn null_move_pruning(&mut self, node: &Node) -> Option<Score> {
        let Node {
            position,
            ply,
            depth,
            beta,
            ..
        } = *node;
        let margin = p::null_move_base() - p::null_move_per_depth() * depth;
        let margin = margin - when(node.improving, p::null_move_improving());
        let promising = node.estimate >= beta && node.static_eval >= beta + margin;
        let allowed = ply >= self.null_move_min_ply
            && self.stack.back(ply, 1).played.is_some()
            && non_pawn_pieces(position).any();
        // A node that may hang on one move is better served by the singular test.
        let singular = depth >= p::singular_depth()
            && node.tt.best_move.is_some()
            && Self::may_be_singular(node);
        if !(node.cut_node && depth >= p::null_move_depth() && promising && allowed) || singular {
            return None;
        }
        let surplus =
            ((node.estimate - beta) / p::null_move_surplus()).min(p::null_move_max_surplus());
        let reduction =
            (p::null_move_reduction() + depth * PLY / p::null_move_depth_divisor()) / PLY;
        let reduced = depth - reduction - surplus;
        let child = self.make_null_move(node);
        let score = -self.search::<NonPv>(
            &child,
            Query::null_window(ply + 1, reduced, -node.alpha, false),
        );
        self.unmake_null_move();
        // A mate after a pass is no real mate.
        (score >= beta && self.verifies_null_move(node, reduced))
            .then_some(if score.is_decisive() { beta } else { score })
    }

    /// A verification search: where much is at stake, the same depth without null moves shows up a
    /// [zugzwang](https://www.chessprogramming.org/Zugzwang).
    #[inline(always)]
    fn verifies_null_move(&mut self, node: &Node, depth: Depth) -> bool {
        if node.depth < p::null_move_verification() || self.null_move_min_ply > 0 {
            return true;
        }
        self.null_move_min_ply = node.ply + 1 + (depth.max(0) * p::null_move_ban() / 64) as usize;
        let score = self.search::<NonPv>(
            node.position,
            Query::null_window(node.ply, depth, node.beta, false),
        );
        self.null_move_min_ply = 0;
        score >= node.beta
    }

    /// [ProbCut](https://www.chessprogramming.org/ProbCut): a capture that beats beta by a wide margin in a
    /// shallow search would beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node) -> Option<Score> {
        let target = node.beta + p::probcut_margin() - when(node.improving, p::probcut_improving());
        let promising = if node.tt.bound == Bound::None {
            node.static_eval >= node.beta
        } else {
            node.tt.score >= target
        };
        let applies = node.cut_node && node.depth >= p::probcut_depth() && !target.is_decisive();
        if !(applies && promising) || has_quiet_hash_move(node) {
            return None;
        }
        let mut picker = MovePicker::new(node.tt.best_move);
        picker.skip_quiets();
        while let Some(mv) = picker.next(node.position, self.history, &self.stack, node.ply) {
            if !node
                .position
                .see_at_least(mv, (target - node.static_eval) * p::probcut_see() / 64)
            {
                continue;
            }
            let child = self.make_move(node, mv);
            let (score, reduced) = self.probcut_search(node, &child, target);
            self.unmake_move();
            if score >= target && !self.stopped {
                self.store(node, reduced + 1, score, Bound::Lower, Some(mv));
                return Some(if score.is_decisive() {
                    score
                } else {
                    score - (target - node.beta)
                });
            }
        }
        None
    }

    /// The score after a capture, and the depth that gave it. Quiescence search comes first, since it is
    /// nearly free and rules most captures out; and the more it finds to spare, the less depth is needed.
    #[inline(always)]
    fn probcut_search(&mut self, node: &Node, child: &Position, target: Score) -> (Score, Depth) {
        let mut search = |depth: Depth, target: Score| {
            -self.search::<NonPv>(
                child,
                Query::null_window(node.ply + 1, depth, -target + 1, false),
            )
        };
        let score = search(0, target);
        let depth = node.depth - p::probcut_reduction();
        if score < target || depth <= 0 {
            return (score, 0);
        }
        let saved = if score.is_decisive() {
            0
        } else {
            ((score - target) / p::probcut_surplus()).min(depth - 1)
        };
        if saved > 0 {
            let higher = Score::estimate(target.value() + saved * p::probcut_surplus()).max(target);
            let score = search(depth - saved, higher);
            if score >= higher {
                return (score, depth - saved);
            }
        }
        (search(depth, target), depth)
    }

    /// ProbCut's argument again, from a shallow search that is in the transposition table already.
    #[inline(always)]
    fn tt_probcut(node: &Node) -> Option<Score> {
        let tt = node.tt;
        let target = node.beta + p::tt_probcut_margin();
        let convincing =
            tt.bound.includes(Bound::Lower) && tt.depth >= node.depth - p::probcut_reduction();
        (convincing && tt.score >= target && !tt.score.is_decisive()).then_some(target)
    }

    /// [Internal iterative reduction](https://www.chessprogramming.org/Internal_Iterative_Reductions): a
    /// node that should have a hash move and has none is probably unimportant. If it matters after all, the
    /// next visit finds a move waiting.
    #[inline(always)]
    fn internal_iterative_reduction<T: NodeType>(node: &Node) -> Depth {
        let expects_a_move = (T::PV && !node.follows_pv) || node.cut_node;
        Depth::from(
            expects_a_move
                && node.tt.best_move.is_none()
                && node.depth >= p::internal_reduction_depth(),
        )
    }
}

#[inline(always)]
fn has_quiet_hash_move(node: &Node) -> bool {
    node.tt
        .best_move
        .is_some_and(|mv| !node.position.is_noisy(mv))
}

/// The side to move's men other than its king and pawns.
#[inline(always)]
pub fn non_pawn_pieces(position: &Position) -> Bitboard {
    position.color(position.side()) & !position.role(Role::Pawn) & !position.role(Role::King)
}
