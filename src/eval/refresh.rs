//! The accumulator refresh table, also known as a Finny table.
//!
//! When a king enters another bucket, all its side's piece features change, and the accumulator must be
//! refreshed. The table keeps the last board summed from each perspective. The new board is usually much
//! like that one, so only their differences need adding. See [NNUE](https://www.chessprogramming.org/NNUE).

use super::blocks::SumBlock;
use super::difference::{Difference, Snapshot};
use super::features::Perspective;
use super::rows::SumTile;
use super::{Kernels, Network};

/// Any board is a sound start, however old, so the table is never cleared: not even between games.
pub struct RefreshTable {
    /// By perspective, then tile.
    accumulators: Vec<SumTile>,
    /// By perspective.
    boards: Vec<Snapshot>,
    difference: Difference,
}

impl RefreshTable {
    pub fn new(network: &Network) -> Self {
        // Each entry starts as the empty board, whose accumulator is the bias.
        let empty = SumBlock::split(network.bias());
        let empty: &[SumTile] = empty.as_chunks().0;
        let entries = network.shape().king_buckets * Perspective::PER_KING_BUCKET;
        Self {
            accumulators: empty.repeat(entries),
            boards: vec![Snapshot::EMPTY; entries],
            difference: Difference::default(),
        }
    }

    /// Brings the entry for one side's perspective up to `board`, and leaves its sums in `accumulator` too.
    #[inline(never)]
    pub fn refresh(
        &mut self,
        cpu: impl Kernels,
        network: &Network,
        board: &Snapshot,
        side: usize,
        accumulator: &mut [SumTile],
    ) {
        cpu.run(
            #[inline(always)]
            || {
                let entry = board.perspectives[side].index();
                self.difference
                    .find(network.shape(), [&self.boards[entry], board]);
                self.boards[entry] = *board;
                let kept = &mut self.accumulators[entry * accumulator.len()..];
                for (tile, (kept, copy)) in kept.iter_mut().zip(accumulator).enumerate() {
                    let sums = self.difference.apply(network, side, tile, *kept);
                    *kept = sums;
                    *copy = sums;
                }
            },
        );
    }
}
