//! Weights and their sums, in the form in which vectors add them fastest.
//!
//! The weights are bytes, so that the cache holds many rows. Their sums take 16 bits. But widening
//! bytes to words is slow: many CPUs have one unit for it, and three that add. So nothing is widened.
//! The weights of an even column and of the odd one after it are read as one word:
//!
//! ```text
//! word = 256 * odd + even + 128
//! ```
//!
//! The 128 keeps the low byte from being negative, so `word >> 8` is `odd`. We add up the words, less
//! their 128s, and we add up the odd weights. The even weights' sum is the first total, less 256 times
//! the second. For example, with (even, odd) weights of (-3, 2) and (5, 1), the totals are 770 and 3,
//! and 770 - 256 * 3 is 2.
//!
//! All this arithmetic wraps. An overflow on the way is undone by the steps that follow.

use bytemuck::{Pod, Zeroable};

use super::kernels::{ACTIVATION_BITS, ACTIVATION_MAX};

/// The columns of a block. Its weights fill one cache line.
pub const BLOCK_COLUMNS: usize = 64;
const WORDS: usize = BLOCK_COLUMNS / 2;
const OFFSET: i16 = 128;

/// Some columns of one feature's row.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct WeightBlock([i16; WORDS]);

impl WeightBlock {
    /// From the even and the odd weight of each word, which must fit bytes. Working word by word lets
    /// the compiler vectorise `pair` and the packing as one loop.
    #[inline(always)]
    pub fn from_fn(mut pair: impl FnMut(usize) -> [i16; 2]) -> Self {
        let mut words = [0; WORDS];
        for (i, word) in words.iter_mut().enumerate() {
            let [even, odd] = pair(i);
            *word = odd << 8 | (even + OFFSET);
        }
        Self(words)
    }

    /// The even and the odd weight of a word.
    #[inline(always)]
    pub fn pair(&self, i: usize) -> [i16; 2] {
        [(self.0[i] & 255) - OFFSET, self.0[i] >> 8]
    }

    #[inline(always)]
    pub fn new(weights: &[i8; BLOCK_COLUMNS]) -> Self {
        Self::from_fn(|i| [weights[2 * i].into(), weights[2 * i + 1].into()])
    }

    pub fn weights(&self) -> [i8; BLOCK_COLUMNS] {
        std::array::from_fn(|column| self.pair(column / 2)[column % 2] as i8)
    }
}

/// Some columns of an accumulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct SumBlock {
    /// The even column's sum, plus 256 times the odd one's.
    words: [i16; WORDS],
    odd: [i16; WORDS],
}

impl SumBlock {
    /// An accumulator whose columns have these sums.
    pub fn split(sums: &[i16]) -> Vec<Self> {
        let mut blocks: Vec<Self> = bytemuck::zeroed_vec(sums.len() / BLOCK_COLUMNS);
        for (pair, &[even, odd]) in sums.as_chunks().0.iter().enumerate() {
            let block = &mut blocks[pair / WORDS];
            block.words[pair % WORDS] = even.wrapping_add(odd << 8);
            block.odd[pair % WORDS] = odd;
        }
        blocks
    }

    /// Takes out the 128s of so many added rows, less the subtracted ones. Once for them all is cheaper
    /// than in each [`Self::add`].
    #[inline(always)]
    pub fn cancel_offsets(&mut self, rows: i16) {
        for word in &mut self.words {
            *word = word.wrapping_sub(rows.wrapping_mul(OFFSET));
        }
    }

    #[inline(always)]
    pub fn add(&mut self, weights: &WeightBlock) {
        for (i, &word) in weights.0.iter().enumerate() {
            self.words[i] = self.words[i].wrapping_add(word);
            self.odd[i] = self.odd[i].wrapping_add(word >> 8);
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, weights: &WeightBlock) {
        for (i, &word) in weights.0.iter().enumerate() {
            self.words[i] = self.words[i].wrapping_sub(word);
            self.odd[i] = self.odd[i].wrapping_sub(word >> 8);
        }
    }

    #[inline(always)]
    fn even(&self, i: usize) -> i16 {
        self.words[i].wrapping_sub(self.odd[i] << 8)
    }

    /// The sums of the even columns, then of the odd ones.
    #[inline(always)]
    pub fn unpack(&self) -> [[i16; WORDS]; 2] {
        let mut even = [0; WORDS];
        for (i, sum) in even.iter_mut().enumerate() {
            *sum = self.even(i);
        }
        [even, self.odd]
    }

    /// Each column's [`product`] with the same column of `other`.
    #[inline(always)]
    pub fn multiply(&self, other: &Self, products: &mut ProductBlock) {
        for (i, word) in products.0.iter_mut().enumerate() {
            let even = product(self.even(i), other.even(i));
            let odd = product(self.odd[i], other.odd[i]);
            *word = even | odd << 8;
        }
    }
}

/// Pairwise multiplication: an accumulator's first half is multiplied by its second, once both are
/// clipped. A product says "this and that", which no sum can, and it halves the inputs of the next layer.
#[inline(always)]
pub fn product(a: i16, b: i16) -> i16 {
    (a.clamp(0, ACTIVATION_MAX) * b.clamp(0, ACTIVATION_MAX)) >> ACTIVATION_BITS
}

/// Read as bytes, these are the products in the order of their columns.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ProductBlock([i16; WORDS]);

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn blocks_add_and_subtract_as_plain_columns_do() {
        let mut rng = StdRng::seed_from_u64(1);
        let mut sums: [i16; BLOCK_COLUMNS] = from_fn(|_| rng.random());
        let mut block = SumBlock::split(&sums)[0];
        for _ in 0..1000 {
            let weights: [i8; BLOCK_COLUMNS] = from_fn(|_| rng.random());
            let packed = WeightBlock::new(&weights);
            assert_eq!(packed.weights(), weights);
            let sign = if rng.random() {
                block.add(&packed);
                1
            } else {
                block.subtract(&packed);
                -1
            };
            block.cancel_offsets(sign);
            sums = from_fn(|i| sums[i].wrapping_add(sign * i16::from(weights[i])));
            assert_eq!([block], SumBlock::split(&sums)[..]);
        }
    }

    #[test]
    fn products_are_clipped_and_come_in_the_order_of_their_columns() {
        let mut rng = StdRng::seed_from_u64(1);
        let mut sum = |_| {
            if rng.random_ratio(1, 4) {
                rng.random()
            } else {
                rng.random_range(-20..150)
            }
        };
        for _ in 0..20 {
            let sums: [i16; 128] = from_fn(&mut sum);
            let blocks = SumBlock::split(&sums);
            let mut products = ProductBlock::zeroed();
            blocks[0].multiply(&blocks[1], &mut products);
            let expected: [u8; 64] =
                from_fn(|i| (sums[i].clamp(0, 127) * sums[64 + i].clamp(0, 127) / 128) as u8);
            assert_eq!(bytemuck::bytes_of(&products), expected);
        }
    }
}
