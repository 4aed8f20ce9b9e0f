//! [Extensions](https://www.chessprogramming.org/Extensions): more depth for the moves on which a
//! score rests.

use super::candidate::Candidate;
use super::node::{Node, NodeType, NonPv, Query};
use super::transposition::Bound;
use super::{Depth, Searcher, params as p, when};
use crate::chess::Move;
use crate::eval::{Kernels, Score};

/// What a search of the other moves says about the hash move.
pub enum Singularity {
    /// By this many plies, which may be none, or negative.
    Extend(Depth),
    /// [Multi-cut](https://www.chessprogramming.org/Multi-Cut): a second move beats beta too. They
    /// are unlikely both to fail in a deeper search, so the node returns this score.
    MultiCut(Score),
}

impl<C: Kernels> Searcher<'_, C> {
    /// [Singular extensions](https://www.chessprogramming.org/Singular_Extensions): if all other
    /// moves fall well short of the hash move, the node's score hangs on that one move, so it earns
    /// more depth.
    #[inline(always)]
    pub(super) fn singular_extension<T: NodeType>(
        &mut self,
        node: &mut Node,
        candidate: &Candidate,
    ) -> Singularity {
        let is_hash_move = Some(candidate.mv) == node.tt.best_move && node.excluded.is_none();
        let applies = !T::ROOT && is_hash_move && may_be_singular(node) && self.may_extend(node);
        if !applies || self.is_shuffling(node, candidate.mv) {
            return Singularity::Extend(0);
        }
        if node.depth < p::singular_depth() + Depth::from(node.tt.pv) {
            return Singularity::Extend(low_depth_extension(node));
        }

        // The singular test: the same node again, less deeply and without the hash move.
        let singular_beta = node.tt.score - node.depth * singular_margin::<T>(node) / 16;
        let depth = (node.depth - 1) * p::singular_test_depth() / 64;
        let mut query = Query::null_window(node.ply, depth, singular_beta, node.cut_node);
        query.excluded = node.tt.best_move;
        let others = self.search::<NonPv>(node.position, query);

        if others < singular_beta {
            node.singular_gap = singular_beta - others;
            Singularity::Extend(singular_plies::<T>(node, candidate))
        } else if others >= node.beta && !others.is_decisive() {
            Singularity::MultiCut(others.towards(node.beta, p::multi_cut_damping(), 64))
        } else if node.tt.score >= node.beta || node.cut_node {
            // A negative extension: if this move fails, another will probably cut off instead.
            Singularity::Extend(-p::negative_extension())
        } else {
            Singularity::Extend(0)
        }
    }

    /// Whether the move takes back our last one. In a fortress that is often the defender's only
    /// good move, turn after turn, and extending it would show nothing.
    #[inline(always)]
    fn is_shuffling(&self, node: &Node, mv: Move) -> bool {
        let Some(last) = self.stack.back(node.ply, 2).played else {
            return false;
        };
        let goes_back = mv.from() == last.to() && mv.to() == last.from();
        let nothing_happened = node.position.halfmove_clock() >= 2;
        goes_back && nothing_happened && !node.position.is_noisy(mv)
    }

    /// Limits the length of a line to a multiple of the iteration's depth. Where every move is
    /// forced, one extension after another could otherwise keep it from ending: a
    /// [search explosion](https://www.chessprogramming.org/Search_Explosion).
    #[inline(always)]
    pub(super) fn may_extend(&self, node: &Node) -> bool {
        let planned_length = node.ply as Depth + node.depth;
        planned_length <= p::extension_limit() * self.root.depth
    }
}

/// Whether the table has found the hash move good, at nearly this depth.
#[inline(always)]
pub fn may_be_singular(node: &Node) -> bool {
    let tt = node.tt;
    let is_deep_enough = tt.depth >= node.depth - p::singular_tt_depth();
    is_deep_enough && tt.bound.includes(Bound::Lower) && !tt.score.is_decisive()
}

/// How far the other moves must fall short, in 16ths of a unit for each ply.
#[inline(always)]
fn singular_margin<T: NodeType>(node: &Node) -> i32 {
    // An exact score is more reliable than a bound, so a smaller gap is enough.
    let base = if node.tt.bound == Bound::Exact {
        p::singular_margin_exact()
    } else {
        p::singular_margin()
    };
    let is_former_pv = node.tt.pv && !T::PV;
    base + when(is_former_pv, p::singular_margin_tt_pv())
}

/// Double and triple extensions: the wider the gap to the other moves, the more rests on this one.
#[inline(always)]
fn singular_plies<T: NodeType>(node: &Node, candidate: &Candidate) -> Depth {
    // A position that the evaluation tends to misjudge needs the depth sooner.
    let doubt = node.correction.abs() * p::extension_correction() / 64;
    let gap = node.singular_gap + doubt;
    let double = if T::PV {
        p::double_margin_pv()
    } else {
        p::double_margin()
    };
    let triple = double + p::triple_margin() + when(candidate.noisy, p::triple_margin_noisy());
    1 + Depth::from(gap > double) + Depth::from(gap > triple)
}

/// For a node that is too shallow for the singular test. If the evaluation is poor and the hash
/// move has failed high all the same, it is probably the only move that does.
#[inline(always)]
fn low_depth_extension(node: &Node) -> Depth {
    let is_far_below_alpha = node.static_eval <= node.alpha - p::low_depth_extension_margin();
    let looks_poor = !node.position.in_check() && is_far_below_alpha;
    Depth::from(node.cut_node && looks_poor && node.tt.bound == Bound::Lower)
}
