//! Turns one board's accumulator into another's: adds rows of the feature transformer, and subtracts others.
//!
//! A tile of columns stays in registers while it passes through all the rows, so each sum is loaded and
//! stored once.

use super::Network;
use super::blocks::{BLOCK_COLUMNS, SumBlock, WeightBlock};
use super::difference::Difference;
use super::shape::TILE_COLUMNS;

/// Some columns of an accumulator.
pub type SumTile = [SumBlock; TILE_COLUMNS / BLOCK_COLUMNS];
/// The same columns of one feature's row.
pub type WeightTile = [WeightBlock; TILE_COLUMNS / BLOCK_COLUMNS];

impl Difference {
    /// What tile number `tile` of a side's accumulator becomes.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        network: &Network,
        side: usize,
        tile: usize,
        mut sums: SumTile,
    ) -> SumTile {
        let added = self.added(side);
        let removed = self.removed(side);
        for block in &mut sums {
            block.cancel_offsets(added.len() as i16 - removed.len() as i16);
        }
        let row_tile = network.row_tiles(tile);
        for &feature in added {
            for (block, weights) in sums.iter_mut().zip(row_tile(feature)) {
                block.add(weights);
            }
        }
        for &feature in removed {
            for (block, weights) in sums.iter_mut().zip(row_tile(feature)) {
                block.subtract(weights);
            }
        }
        sums
    }
}
