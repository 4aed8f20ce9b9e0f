//! The numerical routines of training: matrix products, sums of rows, and Adam.

use bytemuck::{Pod, Zeroable, cast};
use wide::f32x16;

const LANES: usize = 16;
/// Rows of the result kept in registers at once. Only AVX-512 has room for sixteen.
const ROWS: usize = if cfg!(target_feature = "avx512f") { 16 } else { 4 };

pub type Matrix<const R: usize, const C: usize> = [[f32; C]; R];

/// `out += a · b`, where `a` is given by a function so that it can be read transposed.
#[inline(always)]
pub fn add_product<const R: usize, const K: usize, const C: usize>(
    out: &mut Matrix<R, C>,
    a: impl Fn(usize, usize) -> f32,
    b: &Matrix<K, C>,
) {
    const { assert!(R.is_multiple_of(ROWS) && C.is_multiple_of(LANES)) };
    for top in (0..R / ROWS).map(|band| band * ROWS) {
        for column in 0..C / LANES {
            let mut sums: [f32x16; ROWS] =
                std::array::from_fn(|row| out[top + row].as_chunks().0[column].into());
            for (inner, b_row) in b.iter().enumerate() {
                let factor = f32x16::from(b_row.as_chunks().0[column]);
                for (row, sum) in sums.iter_mut().enumerate() {
                    *sum = factor.mul_add(f32x16::splat(a(top + row, inner)), *sum);
                }
            }
            for (row, sum) in sums.into_iter().enumerate() {
                out[top + row].as_chunks_mut::<LANES>().0[column] = cast(sum);
            }
        }
    }
}

/// Adds the listed rows of bytes to `sums`. Both passes through the sparse layer are this one loop.
#[inline(always)]
pub fn add_rows<'a, const N: usize>(
    mut sums: [i16; N],
    list: &[[u16; 4]],
    row: impl Fn(usize) -> &'a [i8; N],
) -> [i16; N] {
    for four in list {
        for &number in four {
            for (sum, &weight) in sums.iter_mut().zip(row(number.into())) {
                *sum = sum.wrapping_add(weight.into());
            }
        }
    }
    sums
}

/// Rounds to the nearest byte within ±127. A plain cast would not vectorise, for its special cases.
#[inline(always)]
pub fn round_to_byte(value: f32) -> i8 {
    // Adding this leaves the rounded integer in the low bits of the mantissa.
    const SHIFT: f32 = (3 << 22) as f32;
    (clip(value, -127.0, 127.0) + SHIFT).to_bits() as i8
}

/// `clamp` in the form that is two vector instructions.
#[inline(always)]
pub fn clip(value: f32, low: f32, high: f32) -> f32 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}

/// How far one step moves, and how many steps the running averages have seen.
#[derive(Clone, Copy)]
pub struct Pace {
    pub rate: f32,
    pub steps: u64,
}

impl Pace {
    const MOMENTUM: f32 = 0.9;
    const MEMORY: f32 = 0.995;
    const WEIGHT_DECAY: f32 = 0.01;

    /// The weight of the newest value in a running mean of squares; larger while there are few.
    pub fn novelty(self) -> f32 {
        (1.0 - Self::MEMORY).max(1.0 / (self.steps + 1) as f32)
    }

    pub fn shrink(self) -> f32 {
        1.0 - self.rate * Self::WEIGHT_DECAY
    }
}

/// Parameters made of `f32` alone, with AdamW's two running averages for each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Adam<T>([T; 3]);

impl<T: Pod> Adam<T> {
    pub fn value(&self) -> &T {
        &self.0[0]
    }

    pub fn value_mut(&mut self) -> &mut T {
        &mut self.0[0]
    }

    pub fn step(&mut self, gradient: &T, pace: Pace) {
        let [values, means, squares] = self.0.each_mut().map(floats_mut);
        let (novelty, shrink) = (pace.novelty(), pace.shrink());
        for (((value, mean), square), &slope) in
            values.iter_mut().zip(means).zip(squares).zip(floats(gradient))
        {
            // The small constants keep idle parameters from decaying into slow subnormal numbers.
            *mean = *mean * Pace::MOMENTUM + slope * (1.0 - Pace::MOMENTUM) + 1e-20;
            *square += (slope * slope + 1e-12 - *square) * novelty;
            *value = *value * shrink - pace.rate * *mean / square.sqrt();
        }
    }
}

pub fn floats<T: Pod>(value: &T) -> &[f32] {
    bytemuck::cast_slice(std::slice::from_ref(value))
}

pub fn floats_mut<T: Pod>(value: &mut T) -> &mut [f32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(value))
}

pub fn accumulate(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
