//! What is looked up about a move before it is searched. Pruning, extensions and reductions all read it.

use super::node::Node;
use super::{Searcher, params as p, when};
use crate::chess::Move;
use crate::eval::Kernels;

/// A move, with what several steps want to know about it.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// It captures, or promotes to a queen.
    pub noisy: bool,
    /// Its score in the history tables.
    pub history: i32,
    /// Its reduction by depth and move count alone, in 1024ths of a ply.
    pub base_reduction: i32,
}

impl<C: Kernels> Searcher<'_, C> {
    /// Describes the move that the node has just counted.
    #[inline(always)]
    pub(super) fn candidate(&self, node: &Node, mv: Move) -> Candidate {
        let position = node.position;
        let noisy = position.is_noisy(mv);
        let history = if noisy {
            self.history.capture_score(position, mv)
        } else {
            let tables = self.history.quiet_tables(&self.stack, node.ply);
            tables.score(position, mv)
        };
        Candidate {
            mv,
            noisy,
            history,
            base_reduction: self.base_reduction(node) - when(noisy, p::reduction_noisy()),
        }
    }
}
