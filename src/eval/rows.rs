//! Turns one board's accumulator into another's: adds rows of the feature transformer, and subtracts others.
//!
//! A tile of columns stays in registers while it passes through all the rows, so each sum is loaded and
//! stored once. The sums wrap: an overflow on the way is undone by the rows that follow.

use bytemuck::{Pod, Zeroable};

use super::Network;
use super::difference::Difference;
use super::shape::TILE_COLUMNS;

/// Some columns of an accumulator.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct SumTile(pub [i16; TILE_COLUMNS]);

impl Difference {
    /// What tile number `tile` of a side's accumulator becomes.
    ///
    /// The weights are bytes, and only their sums take 16 bits. Rows mostly come from beyond the nearest
    /// cache, so widening them here is cheaper than fetching twice as much.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        network: &Network,
        side: usize,
        tile: usize,
        mut sums: SumTile,
    ) -> SumTile {
        let row_tile = network.row_tiles(tile);
        for &feature in self.added(side) {
            for (sum, &weight) in sums.0.iter_mut().zip(row_tile(feature)) {
                *sum = sum.wrapping_add(weight.into());
            }
        }
        for &feature in self.removed(side) {
            for (sum, &weight) in sums.0.iter_mut().zip(row_tile(feature)) {
                *sum = sum.wrapping_sub(weight.into());
            }
        }
        sums
    }
}
