//! [Reductions](https://www.chessprogramming.org/Reductions): less depth for the moves that are
//! unlikely to matter.

use once_cell::sync::Lazy;

use super::candidate::Candidate;
use super::node::{Node, NodeType};
use super::transposition::Bound;
use super::{CorrectionHistory, Depth, PLY, Searcher, params as p, when};
use crate::chess::Position;
use crate::eval::{Kernels, Score};

/// Natural logarithms, in 64ths.
pub static LOGARITHMS: Lazy<[u16; 256]> =
    Lazy::new(|| std::array::from_fn(|n| ((n as f64).ln() * 64.0) as u16));

impl<C: Kernels> Searcher<'_, C> {
    /// [Late move reductions](https://www.chessprogramming.org/Late_Move_Reductions): with good
    /// ordering a late move is seldom best. So it gets a shallow search first, and the full `depth`
    /// only if it beats alpha there. That result may change `depth` by a ply.
    #[inline(always)]
    pub(super) fn late_move_reduction<T: NodeType>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
        depth: &mut Depth,
    ) -> Score {
        let reduced = self.reduced_depth::<T>(node, candidate, child, *depth);
        self.stack[node.ply].reduction = *depth - reduced;
        let mut score = self.null_window_search(node, child, reduced, true);
        self.stack[node.ply].reduction = 0;
        if score <= node.alpha || reduced >= *depth {
            return score;
        }

        // The further the move has beaten the best so far, the deeper it is searched again.
        let lead = score - node.best_score;
        *depth += Depth::from(lead > p::deeper_margin() + p::deeper_per_depth() * *depth);
        *depth -= Depth::from(lead < p::shallower_margin());
        if *depth > reduced {
            score = self.null_window_search(node, child, *depth, !node.cut_node);
        }
        if !candidate.noisy && score > node.alpha {
            self.reward_reduced_move(node, *depth);
        }
        score
    }

    /// A very promising move has a negative reduction, and so gains depth.
    #[inline(always)]
    fn reduced_depth<T: NodeType>(
        &self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
        depth: Depth,
    ) -> Depth {
        let plies = self.reduction::<T>(node, candidate, child) / PLY;
        let mut reduced = (depth - plies).min(depth + 1).max(1);
        // After the limits, so that a PV node's moves always keep two plies.
        reduced += Depth::from(T::PV);
        if self.may_extend(node) {
            reduced
        } else {
            reduced.min(depth)
        }
    }

    /// With no hash move, the first move is only a guess. It loses a ply if a late move in its
    /// place would lose many.
    #[inline(always)]
    pub(super) fn first_move_reduction<T: NodeType>(
        &self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
    ) -> Depth {
        if node.tt.best_move.is_some() || node.depth < p::first_move_depth() {
            return 0;
        }
        Depth::from(self.reduction::<T>(node, candidate, child) >= p::first_move_reduction())
    }

    /// The reduction by depth and move count alone, in 1024ths of a ply.
    #[inline(always)]
    pub(super) fn base_reduction(&self, node: &Node) -> i32 {
        let log = |n: i32| i32::from(self.logarithms[n as usize % 256]);
        let growth = log(node.depth) * log(node.move_count) * p::reduction_slope() / (64 * 64);
        p::reduction_base() + growth
    }

    /// In 1024ths of a ply. It is smaller wherever a mistake would cost more, or is more likely.
    #[inline(always)]
    fn reduction<T: NodeType>(&self, node: &Node, candidate: &Candidate, child: &Position) -> i32 {
        candidate.base_reduction
            + self.reduction_by_node_type::<T>(node)
            + reduction_by_evaluation(node)
            + self.reduction_by_move(node, candidate, child)
            + self.hunting_reduction(node, child)
            - self.helper_widening::<T>()
    }

    /// Least on the principal variation, and most where another move is expected to cut off.
    #[inline(always)]
    fn reduction_by_node_type<T: NodeType>(&self, node: &Node) -> i32 {
        let tt = node.tt;
        let is_all_node = !T::PV && !node.cut_node;
        let is_unguided_cut_node = node.cut_node && tt.best_move.is_none();
        let was_deep_pv = tt.pv && tt.depth >= node.depth;
        let failed_low_before = tt.bound != Bound::None && tt.score <= node.alpha;

        let mut reduction = if T::PV {
            -((node.beta - node.alpha) * p::reduction_wide_window() / self.root.window)
        } else {
            p::reduction_not_pv()
        };
        reduction += when(node.cut_node, p::reduction_cut());
        reduction += when(is_unguided_cut_node, p::reduction_cut_no_tt_move());
        reduction += when(failed_low_before, p::reduction_tt_fail_low());
        reduction -= when(tt.pv, p::reduction_tt_pv());
        reduction -= when(was_deep_pv, p::reduction_deep_pv());

        // If the moves before this one were refuted with ease, this one will probably be too.
        let many_cutoffs = self.stack[node.ply + 1].cutoffs > p::reduction_cutoff_count();
        let for_cutoffs =
            p::reduction_cutoffs() + when(is_all_node, p::reduction_cutoffs_all_node());
        reduction + when(many_cutoffs, for_cutoffs)
    }

    /// Less for a move that promises much, and more if the hash move outshines it.
    #[inline(always)]
    fn reduction_by_move(&self, node: &Node, candidate: &Candidate, child: &Position) -> i32 {
        let hash_move = node.tt.best_move;
        let has_noisy_hash_move = hash_move.is_some_and(|mv| node.position.is_noisy(mv));
        let is_quiet_beside_capture = has_noisy_hash_move && !candidate.noisy;
        let is_killer = self.stack[node.ply].killer == Some(candidate.mv);
        let history_weight = if candidate.noisy {
            p::reduction_noisy_history()
        } else {
            p::reduction_history()
        };

        let for_singular_gap = node.singular_gap * p::reduction_singular();
        for_singular_gap.min(p::reduction_max_singular())
            + when(is_quiet_beside_capture, p::reduction_noisy_tt_move())
            - when(child.in_check(), p::reduction_check())
            - when(is_killer, p::reduction_killer())
            - candidate.history * history_weight / 1024
    }

    /// The second team of threads reduces less, most of all at the root. It then looks at what the
    /// first passes over, instead of repeating its work. The threads of one team differ by a
    /// fraction of a ply, so that they round some reductions differently.
    #[inline(always)]
    fn helper_widening<T: NodeType>(&self) -> i32 {
        let team = self.thread % CorrectionHistory::TEAMS;
        let member = (self.thread / CorrectionHistory::TEAMS) as i32;
        let for_team = p::reduction_helper() + when(T::ROOT, p::reduction_helper_root());
        let for_member = member % p::helper_kinds() * p::reduction_helper_spread();
        when(team == 1, for_team) + for_member
    }

    /// Hindsight: the opponent's move was reduced before it had an evaluation. If that shows it
    /// to gain, it gets a ply back. If it loses much, it loses another ply.
    ///
    /// `their_loss` is how far the move lowered the opponent's static evaluation.
    #[inline(always)]
    pub(super) fn hindsight<T: NodeType>(&self, node: &Node, their_loss: i32) -> Depth {
        let reduction = self.stack.back(node.ply, 1).reduction;
        let was_underrated = reduction >= p::hindsight_extension() && their_loss < 0;
        let was_overrated = reduction >= 1 && their_loss > p::hindsight_margin();
        if was_underrated {
            1
        } else if was_overrated && !T::PV && node.depth >= 2 {
            -1
        } else {
            0
        }
    }
}

/// More where the position looks poor, and less where the evaluation is hard to trust.
#[inline(always)]
fn reduction_by_evaluation(node: &Node) -> i32 {
    let most = p::reduction_max_gap();
    let below_alpha = (node.alpha - node.static_eval).clamp(-most, most);
    let for_gap = below_alpha * p::reduction_gap() / 8;
    when(!node.improving, p::reduction_not_improving()) + when(!node.position.in_check(), for_gap)
        - node.correction.abs() * p::reduction_correction()
}
