//! Forward [pruning](https://www.chessprogramming.org/Pruning) of whole nodes: guessing the result
//! where it is hardly in doubt. A wrong guess is put right by a later iteration, since every margin
//! grows with the depth.

use super::extensions::may_be_singular;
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
        let trusts_evaluation = !node.position.in_check() && !self.hunt_forbids_pruning(node);
        if may_guess && trusts_evaluation {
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
        node.depth -= internal_iterative_reduction::<T>(node);
        if may_guess { tt_probcut(node) } else { None }
    }

    /// [Razoring](https://www.chessprogramming.org/Razoring): far below alpha only a capture can
    /// help, so quiescence search settles the node. A quiet hash move is evidence against that.
    #[inline(always)]
    fn razoring(&mut self, node: &Node) -> Option<Score> {
        let margin = p::razoring_base() + p::razoring_per_depth() * node.depth * node.depth;
        if has_quiet_hash_move(node) || node.estimate + margin >= node.alpha {
            return None;
        }
        let query = Query::null_window(node.ply, 0, node.beta, false);
        let score = self.quiescence::<NonPv>(node.position, query);
        (score <= node.alpha).then_some(score)
    }

    /// [Reverse futility pruning](https://www.chessprogramming.org/Reverse_Futility_Pruning): far
    /// above beta, the opponent will not catch up in the plies that are left.
    #[inline(always)]
    fn reverse_futility_pruning(&self, node: &Node) -> Option<Score> {
        if node.tt.pv || node.depth > p::reverse_futility_depth() {
            return None;
        }
        let is_far_above_beta = node.estimate - self.reverse_futility_margin(node) >= node.beta;
        is_far_above_beta.then(|| node.estimate.halfway_to(node.beta))
    }

    /// It is wider while one of our pieces is attacked, and after a move with a good history.
    #[inline(always)]
    fn reverse_futility_margin(&self, node: &Node) -> i32 {
        let per_ply = p::reverse_futility_margin() + p::reverse_futility_curve() * node.depth / 4;
        let mut margin = per_ply * node.depth;
        margin += node.correction.abs() * p::reverse_futility_correction() / 64;
        margin -= when(node.improving, p::reverse_futility_improving());

        let last = self.stack.back(node.ply, 1);
        let for_history = last.history * p::reverse_futility_history() / 16384;
        margin += when(last.is_quiet(), for_history);

        let is_attacked = (node.position.threats() & non_pawn_pieces(node.position)).any();
        margin += p::reverse_futility_threat() * if is_attacked { 1 } else { -1 };
        margin.max(p::reverse_futility_least())
    }

    /// [Null move pruning](https://www.chessprogramming.org/Null_Move_Pruning): if even passing
    /// keeps the score above beta, a real move will.
    #[inline(always)]
    fn null_move_pruning(&mut self, node: &Node) -> Option<Score> {
        if !(is_worth_a_null_move(node) && self.may_pass(node)) {
            return None;
        }
        let by_depth = p::null_move_reduction() + node.depth * PLY / p::null_move_depth_divisor();
        let by_surplus = (node.estimate - node.beta) / p::null_move_surplus();
        let depth = node.depth - by_depth / PLY - by_surplus.min(p::null_move_max_surplus());

        let child = self.make_null_move(node);
        let score = self.null_window_search(node, &child, depth, false);
        self.unmake_null_move();
        if score < node.beta || !self.verifies_null_move(node, depth) {
            return None;
        }
        // A mate after a pass is no real mate.
        Some(if score.is_decisive() {
            node.beta
        } else {
            score
        })
    }

    /// With only pawns, zugzwang is common: there, passing would be better than any real move.
    #[inline(always)]
    fn may_pass(&self, node: &Node) -> bool {
        let is_verifying = node.ply < self.null_move_min_ply;
        let opponent_passed = self.stack.back(node.ply, 1).played.is_none();
        !is_verifying && !opponent_passed && non_pawn_pieces(node.position).any()
    }

    /// A verification search: where much is at stake, the same depth without null moves shows up a
    /// [zugzwang](https://www.chessprogramming.org/Zugzwang).
    #[inline(always)]
    fn verifies_null_move(&mut self, node: &Node, depth: Depth) -> bool {
        let is_inside_verification = self.null_move_min_ply > 0;
        if node.depth < p::null_move_verification() || is_inside_verification {
            return true;
        }
        let banned_plies = depth.max(0) * p::null_move_ban() / 64;
        self.null_move_min_ply = node.ply + 1 + banned_plies as usize;
        let query = Query::null_window(node.ply, depth, node.beta, false);
        let score = self.search::<NonPv>(node.position, query);
        self.null_move_min_ply = 0;
        score >= node.beta
    }

    /// [ProbCut](https://www.chessprogramming.org/ProbCut): a capture that beats beta by a wide
    /// margin in a shallow search would beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node) -> Option<Score> {
        let margin = p::probcut_margin() - when(node.improving, p::probcut_improving());
        let target = node.beta + margin;
        let is_promising = if node.tt.bound == Bound::None {
            node.static_eval >= node.beta
        } else {
            node.tt.score >= target
        };
        let applies = node.cut_node && node.depth >= p::probcut_depth() && !target.is_decisive();
        if !applies || !is_promising || has_quiet_hash_move(node) {
            return None;
        }

        let least_gain = (target - node.static_eval) * p::probcut_see() / 64;
        let mut picker = MovePicker::new(node.tt.best_move);
        picker.skip_quiets();
        while let Some(mv) = picker.next(node.position, self.history, &self.stack, node.ply) {
            if !node.position.see_at_least(mv, least_gain) {
                continue;
            }
            let child = self.make_move(node, mv);
            let (score, depth) = self.probcut_search(node, &child, target);
            self.unmake_move();
            if score >= target && !self.stopped {
                self.store(node, depth + 1, score, Bound::Lower, Some(mv));
                return Some(if score.is_decisive() {
                    score
                } else {
                    score - margin
                });
            }
        }
        None
    }

    /// The score after a capture, and the depth that gave it.
    #[inline(always)]
    fn probcut_search(&mut self, node: &Node, child: &Position, target: Score) -> (Score, Depth) {
        let mut search = |depth: Depth, target: Score| {
            let query = Query::null_window(node.ply + 1, depth, -target + 1, false);
            -self.search::<NonPv>(child, query)
        };
        // Quiescence search comes first, since it is nearly free and rules most captures out.
        let score = search(0, target);
        let depth = node.depth - p::probcut_reduction();
        if score < target || depth <= 0 {
            return (score, 0);
        }
        // If that passed the target by much, a higher target at less depth is as good a test.
        let saved_plies = ((score - target) / p::probcut_surplus()).min(depth - 1);
        if saved_plies > 0 && !score.is_decisive() {
            let raised = target.value() + saved_plies * p::probcut_surplus();
            let raised = Score::estimate(raised).max(target);
            let score = search(depth - saved_plies, raised);
            if score >= raised {
                return (score, depth - saved_plies);
            }
        }
        (search(depth, target), depth)
    }
}

/// Whether a null move is likely to cut off.
#[inline(always)]
fn is_worth_a_null_move(node: &Node) -> bool {
    let margin = p::null_move_base()
        - p::null_move_per_depth() * node.depth
        - when(node.improving, p::null_move_improving());
    let is_promising = node.estimate >= node.beta && node.static_eval >= node.beta + margin;
    // A node that may hang on one move is better served by the singular test.
    let gets_singular_test =
        node.depth >= p::singular_depth() && node.tt.best_move.is_some() && may_be_singular(node);
    node.cut_node && node.depth >= p::null_move_depth() && is_promising && !gets_singular_test
}

/// ProbCut without a search: the shallow result is in the transposition table already.
#[inline(always)]
fn tt_probcut(node: &Node) -> Option<Score> {
    let tt = node.tt;
    let target = node.beta + p::tt_probcut_margin();
    let is_deep_enough = tt.depth >= node.depth - p::probcut_reduction();
    let reaches_target = tt.bound.includes(Bound::Lower) && tt.score >= target;
    (is_deep_enough && reaches_target && !tt.score.is_decisive()).then_some(target)
}

/// [Internal iterative reduction](https://www.chessprogramming.org/Internal_Iterative_Reductions): a
/// node that should have a hash move and has none is probably unimportant. If it matters after all,
/// the next visit finds a move waiting.
#[inline(always)]
fn internal_iterative_reduction<T: NodeType>(node: &Node) -> Depth {
    let expects_a_move = (T::PV && !node.follows_pv) || node.cut_node;
    let lacks_a_move = expects_a_move && node.tt.best_move.is_none();
    Depth::from(lacks_a_move && node.depth >= p::internal_reduction_depth())
}

#[inline(always)]
fn has_quiet_hash_move(node: &Node) -> bool {
    let hash_move = node.tt.best_move;
    hash_move.is_some_and(|mv| !node.position.is_noisy(mv))
}

/// The knights, bishops, rooks and queens of the side to move.
#[inline(always)]
pub fn non_pawn_pieces(position: &Position) -> Bitboard {
    position.color(position.side()) & !position.role(Role::Pawn) & !position.role(Role::King)
}
