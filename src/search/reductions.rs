//! The search of one move: with which window, and by how much its depth is reduced.

use once_cell::sync::Lazy;

use super::node::{Candidate, Node, NodeType, NonPv, Pv, Query};
use super::transposition::Bound;
use super::{CorrectionHistory, Depth, PLY, Searcher, params as p, when};
use crate::chess::{Move, Position};
use crate::eval::{Kernels, MAX_PLY, Score};

/// Natural logarithms, in 64ths.
pub static LOGARITHMS: Lazy<[u16; 256]> =
    Lazy::new(|| std::array::from_fn(|n| ((n as f64).ln() * 64.0) as u16));

impl<C: Kernels> Searcher<'_, C> {
    /// Counts the move as tried, and looks up its history.
    #[inline(always)]
    pub(super) fn next_candidate(&self, node: &mut Node, mv: Move) -> Candidate {
        node.move_count += 1;
        let position = node.position;
        let noisy = node.position.is_noisy(mv);
        let history = if noisy {
            self.history.capture_score(position, mv)
        } else {
            self.history
                .quiet_tables(&self.stack, node.ply)
                .score(position, mv)
        };
        let log = |n: i32| i32::from(self.logarithms[n as usize % 256]);
        let base_reduction = p::reduction_base()
            + log(node.depth) * log(node.move_count) * p::reduction_slope() / (64 * 64)
            - when(noisy, p::reduction_noisy());
        Candidate {
            mv,
            noisy,
            history,
            base_reduction,
        }
    }

    /// [Principal variation search](https://www.chessprogramming.org/Principal_Variation_Search): after the
    /// first, a move only has to be shown no better than alpha, which a null window does cheaply. One that
    /// turns out better is searched again with the full window.
    #[inline(always)]
    pub(super) fn principal_variation_search<T: NodeType>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        extension: Depth,
    ) -> Score {
        let child = self.make_move(node, candidate.mv);
        self.stack[node.ply].history = candidate.history;
        let extension =
            extension + Depth::from(extension <= 0 && self.few_replies_extension(node, &child));
        let mut depth = (node.depth - 1 + extension).min(MAX_PLY as Depth);
        let mut score = Score::INFINITE;
        if node.move_count > 1 && node.depth >= 2 {
            score = self.late_move_reduction::<T>(node, candidate, &child, &mut depth);
        } else if node.move_count > 1 || !T::PV {
            let reduction = self.first_move_reduction::<T>(node, candidate, &child);
            score = self.beats_alpha(node, &child, depth - reduction, !node.cut_node);
        }
        if T::PV && score > node.alpha {
            // Quiescence search would lose the quiet moves of a mate that is already known.
            let known = Some(candidate.mv) == node.tt.best_move && node.tt.score.is_decisive();
            if known || (node.move_count > 1 && score.is_decisive()) {
                depth = depth.max(1);
            }
            let expected = self.root.leader().line.moves.get(node.ply);
            self.stack[node.ply + 1].follows_pv =
                node.follows_pv && expected == Some(&candidate.mv);
            score = -self.search::<Pv>(
                &child,
                Query::window(node.ply + 1, depth, -node.beta, -node.alpha),
            );
        }
        self.unmake_move();
        score
    }

    /// Searches `child` with a null window at the node's alpha, and returns the score for the node.
    #[inline(always)]
    fn beats_alpha(
        &mut self,
        node: &Node,
        child: &Position,
        depth: Depth,
        cut_node: bool,
    ) -> Score {
        -self.search::<NonPv>(
            child,
            Query::null_window(node.ply + 1, depth, -node.alpha, cut_node),
        )
    }

    /// [Late move reductions](https://www.chessprogramming.org/Late_Move_Reductions): with good ordering a
    /// late move is seldom best, so it gets a shallow search, and the full `depth` only if that surprises.
    #[inline(always)]
    fn late_move_reduction<T: NodeType>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
        depth: &mut Depth,
    ) -> Score {
        let reduced = (*depth - self.reduction::<T>(node, candidate, child) / PLY)
            .min(*depth + 1)
            .max(1);
        // After the clamp, so that the PV's rivals never drop to the very least depth.
        let reduced = reduced + Depth::from(T::PV);
        let reduced = if self.may_extend(node) {
            reduced
        } else {
            reduced.min(*depth)
        };
        self.stack[node.ply].reduction = *depth - reduced;
        let mut score = self.beats_alpha(node, child, reduced, true);
        self.stack[node.ply].reduction = 0;
        if score > node.alpha && reduced < *depth {
            // The greater the surprise, the deeper the second look.
            *depth += Depth::from(
                score > node.best_score + p::deeper_margin() + p::deeper_per_depth() * *depth,
            );
            *depth -= Depth::from(score < node.best_score + p::shallower_margin());
            if *depth > reduced {
                score = self.beats_alpha(node, child, *depth, !node.cut_node);
            }
            if !candidate.noisy && score > node.alpha {
                self.reward_reduced_move(node, *depth);
            }
        }
        score
    }

    /// With no hash move, the first move is only a guess, and where all else speaks against the node it
    /// too loses a ply.
    #[inline(always)]
    fn first_move_reduction<T: NodeType>(
        &self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
    ) -> Depth {
        let is_guess = node.tt.best_move.is_none() && node.depth > 2;
        Depth::from(
            is_guess && self.reduction::<T>(node, candidate, child) >= p::first_move_reduction(),
        )
    }

    /// In 1024ths of a ply. It is smaller wherever a mistake would cost more, or is more likely.
    #[inline(always)]
    fn reduction<T: NodeType>(&self, node: &Node, candidate: &Candidate, child: &Position) -> i32 {
        let noisy_hash_move = node
            .tt
            .best_move
            .is_some_and(|mv| node.position.is_noisy(mv));
        let failed_low_before = node.tt.bound != Bound::None && node.tt.score <= node.alpha;
        let many_cutoffs = self.stack[node.ply + 1].cutoffs > p::reduction_cutoff_count();
        let is_all_node = !T::PV && !node.cut_node;
        let gap =
            (node.alpha - node.static_eval).clamp(-p::reduction_max_gap(), p::reduction_max_gap());
        let trust = if candidate.noisy {
            p::reduction_noisy_history()
        } else {
            p::reduction_history()
        };
        candidate.base_reduction
            + when(!T::PV, p::reduction_not_pv())
            + when(node.cut_node, p::reduction_cut())
            + when(
                node.cut_node && node.tt.best_move.is_none(),
                p::reduction_cut_no_tt_move(),
            )
            + when(!node.improving, p::reduction_not_improving())
            + when(
                noisy_hash_move && !candidate.noisy,
                p::reduction_noisy_tt_move(),
            )
            + when(
                many_cutoffs,
                p::reduction_cutoffs() + when(is_all_node, p::reduction_cutoffs_all_node()),
            )
            + (node.singular_gap * p::reduction_singular()).min(p::reduction_max_singular())
            + when(failed_low_before, p::reduction_tt_fail_low())
            + when(!node.position.in_check(), gap * p::reduction_gap() / 8)
            + self.hunting_reduction(node, child)
            - if T::PV {
                (node.beta - node.alpha) * p::reduction_wide_window() / self.root.window
            } else {
                0
            }
            - when(node.tt.pv, p::reduction_tt_pv())
            - when(
                node.tt.pv && node.tt.depth >= node.depth,
                p::reduction_deep_pv(),
            )
            - when(child.in_check(), p::reduction_check())
            - when(
                self.stack[node.ply].killer == Some(candidate.mv),
                p::reduction_killer(),
            )
            - self.helper_widening::<T>()
            - candidate.history * trust / 1024
            - node.correction.abs() * p::reduction_correction()
    }

    /// In the hunt for a mate, the hunter's moves lose depth for each reply that they leave.
    #[inline(always)]
    fn hunting_reduction(&self, node: &Node, child: &Position) -> i32 {
        if !self.is_hunter(node) {
            return 0;
        }
        (child.count_moves() as i32).min(p::hunt_max_replies()) * p::hunt_per_reply()
            - p::hunt_reduction()
    }

    /// Every other thread reduces less, most of all at the root. It then looks at what the rest pass over,
    /// instead of repeating their work. Those of one team differ by a little, so that each rounds in its own way.
    #[inline(always)]
    fn helper_widening<T: NodeType>(&self) -> i32 {
        let team = self.thread % CorrectionHistory::TEAMS;
        let member = self.thread / CorrectionHistory::TEAMS;
        when(
            team == 1,
            p::reduction_helper() + when(T::ROOT, p::reduction_helper_root()),
        ) + (member % 4) as i32 * p::reduction_helper_spread()
    }

    /// Hindsight [reductions](https://www.chessprogramming.org/Reductions): the move before was reduced
    /// blind. Now that it has an evaluation, that reduction may look too large or too small.
    #[inline(always)]
    pub(super) fn hindsight<T: NodeType>(&mut self, node: &mut Node) {
        let last = self.stack.back(node.ply, 1);
        let Some(before) = last
            .static_eval
            .filter(|_| node.excluded.is_none() && !node.position.in_check())
        else {
            return;
        };
        let our_gain = node.static_eval - -before;
        let reduction = last.reduction;
        self.update_history_by_evaluation(node.ply, our_gain);
        if reduction >= p::hindsight_extension() && our_gain < 0 {
            node.depth += 1;
        } else if !T::PV && reduction >= 1 && node.depth >= 2 && our_gain > p::hindsight_margin() {
            node.depth -= 1;
        }
    }
}
