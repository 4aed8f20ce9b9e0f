//! The unit in which the trainer moves bytes about: one cache line.
//!
//! Both passes through the feature transformer add up rows that are picked from a list. Forwards, an
//! accumulator is the sum of its features' weights. Backwards, a feature's gradient is the sum of the
//! gradients of the accumulators that use it. That one loop is most of the trainer's time.

use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use vezir::network::Pages;

/// A strip holds this many pairs of columns: those that pairwise multiplication joins.
pub const PAIRS: usize = 32;
/// Fills lists up to a multiple of four. It lies beyond all features and all accumulators of a batch.
pub const PADDING: u16 = 20_480;

/// A strip's numbers: the first factor of each pair, then the second.
pub type Factors<T> = [[T; PAIRS]; 2];

/// Each lane has a second factor in its high byte, and the first, plus 128, in its low byte. So whole lanes
/// can be summed, and the factors parted afterwards, which is quicker than widening every byte.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Strip([i16; PAIRS]);

impl Strip {
    /// From each pair's factors, which must fit bytes. Working lane by lane lets the compiler vectorise
    /// `factors` and the packing as one loop.
    #[inline(always)]
    pub fn from_fn(mut factors: impl FnMut(usize) -> [i16; 2]) -> Self {
        let mut lanes = [0; PAIRS];
        for (pair, lane) in lanes.iter_mut().enumerate() {
            let [first, second] = factors(pair);
            *lane = second << 8 | (first + 128);
        }
        Self(lanes)
    }

    #[inline(always)]
    pub fn factors(&self, pair: usize) -> [i16; 2] {
        [(self.0[pair] & 255) - 128, self.0[pair] >> 8]
    }
}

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
    let mut whole = [0i16; PAIRS];
    let mut second = [0i16; PAIRS];
    for four in list {
        for &number in four {
            let lanes = &table[usize::from(number)].0;
            for i in 0..PAIRS {
                whole[i] = whole[i].wrapping_add(lanes[i]);
                second[i] = second[i].wrapping_add(lanes[i] >> 8);
            }
        }
    }
    // Seeing through this, the compiler would take the vectors apart to finish each lane by itself.
    let [mut whole, second] = std::hint::black_box([whole, second]);
    let offsets = (list.len() * 4 * 128) as i16;
    for i in 0..PAIRS {
        // Without the second factors and each strip's 128, the first factors are what is left.
        whole[i] = whole[i].wrapping_sub(second[i] << 8).wrapping_sub(offsets);
    }
    [whole, second]
}
