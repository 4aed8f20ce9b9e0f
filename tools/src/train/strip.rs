//! The unit in which the trainer moves bytes about: one cache line.
//!
//! Both passes through the feature transformer add up rows that are picked from a list. Forwards, an
//! accumulator is the sum of its features' weights. Backwards, a feature's gradient is the sum of the
//! gradients of the accumulators that use it. That one loop is most of the trainer's time.

use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use vezir::network::{Pages, SumBlock, WeightBlock};

/// A strip holds this many pairs of columns: those that pairwise multiplication joins.
pub const PAIRS: usize = 32;
/// Fills lists up to a multiple of four. It lies beyond all features and all accumulators of a batch.
pub const PADDING: u16 = 20_480;

/// A strip's numbers: the first factor of each pair, then the second.
pub type Factors<T> = [[T; PAIRS]; 2];

/// The engine's form of 64 bytes, which is quick to add up. Here a word holds the two factors of a pair.
pub type Strip = WeightBlock;

/// A strip for every 16-bit number, which spares the bounds checks. Those never touched take no memory.
pub struct StripTable(Pages<[Strip; 1 << 16]>);

impl StripTable {
    pub fn new() -> io::Result<Self> {
        let mut table = Self(Pages::zeroed(1)?);
        table[..=PADDING.into()].fill(Strip::from_fn(|_| [0, 0]));
        Ok(table)
    }
}

impl Deref for StripTable {
    type Target = [Strip; 1 << 16];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0[0]
    }
}

impl DerefMut for StripTable {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0[0]
    }
}

/// The wrapping sum of the listed strips. Lists come in fours, since the end of a loop is the more easily
/// predicted the fewer lengths there are.
#[inline(always)]
pub fn sum_strips(table: &[Strip; 1 << 16], list: &[[u16; 4]]) -> Factors<i16> {
    let mut sums = SumBlock::zeroed();
    sums.cancel_offsets(4 * list.len() as i16);
    for four in list {
        for &number in four {
            sums.add(&table[usize::from(number)]);
        }
    }
    // Seeing through this, the compiler would take the vectors apart to finish each lane by itself.
    std::hint::black_box(sums).unpack()
}
