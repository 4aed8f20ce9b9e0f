//! The line from the root to the node being searched: what each ply leaves for those below it.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;

use super::Depth;
use super::history::{Arrival, Route};
use crate::chess::Move;
use crate::eval::{MAX_PLY, Score};

#[derive(Clone, Copy)]
pub struct Frame {
    /// The corrected evaluation; none in check.
    pub evaluation: Option<Score>,
    /// The move being searched; none for a null move.
    pub played: Option<Move>,
    pub arrival: Arrival,
    /// Set if the move is quiet.
    pub route: Option<Route>,
    /// How many moves this node has tried, this one included.
    pub tried: i32,
    /// The move's record in the history tables, if it is quiet.
    pub merit: i32,
    /// By how many plies the move is reduced.
    pub reduction: Depth,
    /// How many nodes at this ply have failed high under the same grandparent.
    pub cutoffs: i32,
    /// The quiet move that was last best in one of those nodes.
    pub killer: Option<Move>,
}

/// More than `MAX_PLY`, so that looking back past the root wraps round to frames that stay blank.
const FRAMES: usize = 256;

pub struct Stack {
    frames: [Frame; FRAMES],
    /// For each ply, the best line from it so far.
    lines: Vec<ArrayVec<Move, MAX_PLY>>,
}

impl Stack {
    pub fn new() -> Self {
        let blank = Frame {
            evaluation: None,
            played: None,
            arrival: Arrival::NONE,
            route: None,
            tried: 0,
            merit: 0,
            reduction: 0,
            cutoffs: 0,
            killer: None,
        };
        Self { frames: [blank; FRAMES], lines: (0..=MAX_PLY).map(|_| ArrayVec::new()).collect() }
    }

    #[inline(always)]
    pub fn back(&self, ply: usize, distance: usize) -> &Frame {
        &self[ply.wrapping_sub(distance)]
    }

    pub fn line(&self, ply: usize) -> &[Move] {
        &self.lines[ply]
    }

    #[inline(always)]
    pub fn clear_line(&mut self, ply: usize) {
        self.lines[ply].clear();
    }

    /// The line at `ply` becomes `mv`, then the line of the ply below.
    pub fn extend_line(&mut self, ply: usize, mv: Move) {
        let (upper, lower) = self.lines.split_at_mut(ply + 1);
        upper[ply].clear();
        upper[ply].push(mv);
        upper[ply].extend(lower[0].iter().copied());
    }
}

impl Index<usize> for Stack {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, ply: usize) -> &Frame {
        &self.frames[ply % FRAMES]
    }
}

impl IndexMut<usize> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[ply % FRAMES]
    }
}
