//! The mate hunt: how the search changes once the game is decided, and only the mate is left to find.
//!
//! Mates are full of the sacrifices and zugzwangs that pruning overlooks, so nodes are pruned less.
//! And a move that leaves the defender few replies is likely to lead to one, so it gets more depth.

use super::node::Node;
use super::{Searcher, params as p};
use crate::chess::Position;
use crate::eval::{Kernels, Score};

impl<C: Kernels> Searcher<'_, C> {
    /// Decides whether the next iteration hunts, by the score of the last.
    pub(super) fn update_mate_hunt(&mut self) {
        let pieces = self.job.game.position().occupied().len() as i32;
        let lead = self.root.moves[0].line.score.value().abs();
        // With very few pieces the way to the mate is long and quiet, and depth matters more than width.
        self.root.hunts_mate = pieces > p::hunt_men() && lead > p::hunt_score();
    }

    /// Whether the node must be searched, however far its evaluation is from the window.
    #[inline(always)]
    pub(super) fn hunt_forbids_pruning(&self, node: &Node) -> bool {
        self.root.hunts_mate && node.depth > p::hunt_depth()
    }

    /// A form of the [one-reply extension](https://www.chessprogramming.org/One_Reply_Extensions).
    /// With so few replies, the extra ply costs little.
    #[inline(always)]
    pub(super) fn few_replies_extension(&self, node: &Node, child: &Position) -> bool {
        self.is_hunter(node)
            && self.may_extend(node)
            && child.count_moves() as i32 <= p::hunt_replies()
    }

    /// The hunter's moves lose depth for each reply that they leave. In 1024ths of a ply, and
    /// negative for a move that leaves few.
    #[inline(always)]
    pub(super) fn hunting_reduction(&self, node: &Node, child: &Position) -> i32 {
        if !self.is_hunter(node) {
            return 0;
        }
        let replies = (child.count_moves() as i32).min(p::hunt_max_replies());
        replies * p::hunt_per_reply() - p::hunt_reduction()
    }

    /// Whether the side to move is the one that is looking for the mate.
    #[inline(always)]
    fn is_hunter(&self, node: &Node) -> bool {
        self.root.hunts_mate && node.alpha > Score::DRAW
    }
}
