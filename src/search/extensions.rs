//! [Extensions](https://www.chessprogramming.org/Extensions): more depth for the moves on which a
//! score rests.

use super::node::{Candidate, Node, NodeType, NonPv, Query};
use super::transposition::Bound;
use super::{Depth, Searcher, params as p, when};
use crate::chess::{Move, Position};
use crate::eval::{Kernels, Score};

/// What a search of the other moves says about the hash move.
pub enum Singularity {
    /// By this many plies, which may be none, or negative.
    Extend(Depth),
    /// [Multi-cut](https://www.chessprogramming.org/Multi-Cut): a second move beats beta too. They are
    /// unlikely both to fail in a deeper search, so the node returns this score.
    MultiCut(Score),
}

impl<C: Kernels> Searcher<'_, C> {
    /// [Singular extensions](https://www.chessprogramming.org/Singular_Extensions): if all other moves
    /// fall well short of the hash move, the node's score hangs on that one move, so it earns more depth.
    #[inline(always)]
    pub(super) fn singular_extension<T: NodeType>(
        &mut self,
        node: &mut Node,
        candidate: &Candidate,
    ) -> Singularity {
        let Node { tt, depth, ply, .. } = *node;
        let is_hash_move = Some(candidate.mv) == tt.best_move && node.excluded.is_none();
        let applies =
            !T::ROOT && is_hash_move && Self::may_be_singular(node) && self.may_extend(node);
        if !applies || self.is_shuffling(node, candidate.mv) {
            return Singularity::Extend(0);
        }
        if depth < p::singular_depth() + Depth::from(tt.pv) {
            return Singularity::Extend(Self::low_depth_extension(node));
        }
        let singular_beta = tt.score - depth * Self::singular_margin::<T>(node) / 16;
        let query = Query::null_window(ply, (depth - 1) / 2, singular_beta, node.cut_node);
        let others = self.search::<NonPv>(
            node.position,
            Query {
                excluded: tt.best_move,
                ..query
            },
        );

        if others < singular_beta {
            node.singular_gap = singular_beta - others;
            Singularity::Extend(Self::singular_plies::<T>(node, candidate))
        } else if others >= node.beta && !others.is_decisive() {
            Singularity::MultiCut(others.towards(node.beta, p::multi_cut_damping(), 64))
        } else if tt.score >= node.beta || node.cut_node {
            // A negative extension: if this move fails, another will probably cut off instead.
            Singularity::Extend(-p::negative_extension())
        } else {
            Singularity::Extend(0)
        }
    }

    /// Whether the table vouches for the hash move, at nearly this depth.
    #[inline(always)]
    pub(super) fn may_be_singular(&Node { tt, depth, .. }: &Node) -> bool {
        tt.depth >= depth - p::singular_tt_depth()
            && tt.bound.includes(Bound::Lower)
            && !tt.score.is_decisive()
    }

    /// In a fortress the defender's one good move is often to take the last one back, for ever.
    #[inline(always)]
    fn is_shuffling(&self, node: &Node, mv: Move) -> bool {
        let last = self.stack.back(node.ply, 2).played;
        node.position.halfmove_clock() >= 2
            && last.is_some_and(|last| (last.to(), last.from()) == (mv.from(), mv.to()))
            && !node.position.is_noisy(mv)
    }

    /// An exact score is no overestimate, so less of a gap shows the move to stand alone.
    #[inline(always)]
    fn singular_margin<T: NodeType>(node: &Node) -> i32 {
        let base = if node.tt.bound == Bound::Exact {
            p::singular_margin_exact()
        } else {
            p::singular_margin()
        };
        base + when(node.tt.pv && !T::PV, p::singular_margin_tt_pv())
    }

    /// Double and triple extensions: the wider the gap to the other moves, the more rests on this one.
    /// A position that the evaluation tends to misjudge needs the depth sooner.
    #[inline(always)]
    fn singular_plies<T: NodeType>(node: &Node, candidate: &Candidate) -> Depth {
        let gap = node.singular_gap + node.correction.abs() * p::extension_correction() / 64;
        let double = if T::PV {
            p::double_margin_pv()
        } else {
            p::double_margin()
        };
        let triple = double + p::triple_margin() + when(candidate.noisy, p::triple_margin_noisy());
        1 + Depth::from(gap > double) + Depth::from(gap > triple)
    }

    /// Too shallow for the test; but a move that rescues a poor evaluation is probably the only one.
    #[inline(always)]
    fn low_depth_extension(node: &Node) -> Depth {
        let poor = !node.position.in_check()
            && node.static_eval <= node.alpha - p::low_depth_extension_margin();
        Depth::from(node.cut_node && poor && node.tt.bound == Bound::Lower)
    }

    /// A form of the [one-reply extension](https://www.chessprogramming.org/One_Reply_Extensions): in the
    /// hunt for a mate, a move that leaves hardly any reply is likely to lead to it, and is cheap to follow.
    #[inline(always)]
    pub(super) fn few_replies_extension(&self, node: &Node, child: &Position) -> bool {
        self.is_hunter(node)
            && self.may_extend(node)
            && child.count_moves() as i32 <= p::hunt_replies()
    }

    /// Whether the side to move is the one that is looking for the mate.
    #[inline(always)]
    pub(super) fn is_hunter(&self, node: &Node) -> bool {
        self.root.hunts_mate && node.alpha > Score::DRAW
    }

    /// No line is planned to more than about twice the iteration's depth. Where every move is forced, one
    /// extension after another could otherwise keep it from ending: a
    /// [search explosion](https://www.chessprogramming.org/Search_Explosion).
    #[inline(always)]
    pub(super) fn may_extend(&self, node: &Node) -> bool {
        node.ply as Depth + node.depth <= 2 * self.root.depth
    }
}
