//! The kernel for WebAssembly. Its vectors have no product of bytes, so the first layer widens them to
//! 16 bits, and gains all the more by passing over the inputs that are zero.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::{FIRST_OUTPUTS, GroupWeights, Kernels};
use crate::cpu::Simd128;

impl Kernels for Simd128 {
    #[inline(always)]
    fn first_layer(self, products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
        // Each vector holds two halves of the sums for each of two outputs.
        let mut sums = [i32x4_splat(0); FIRST_OUTPUTS / 2];
        for (groups, weights) in products
            .as_chunks::<4>()
            .0
            .chunks(64)
            .zip(weights.chunks(64))
        {
            let mut live = live_groups(groups);
            while live != 0 {
                let group = live.trailing_zeros() as usize;
                live &= live - 1;
                let inputs = u16x8_extend_low_u8x16(u32x4_splat(cast(groups[group])));
                for (sum, weights) in sums
                    .iter_mut()
                    .zip(weights[group].as_flattened().as_chunks().0)
                {
                    *sum = i32x4_add(*sum, i32x4_dot_i16x8(inputs, widen(weights)));
                }
            }
        }
        cast::<_, [[i32; 2]; FIRST_OUTPUTS]>(sums).map(|[first, second]| first + second)
    }
}

/// A bit for each of up to 64 groups, set unless its four products are all zero.
#[inline(always)]
fn live_groups(groups: &[[u8; 4]]) -> u64 {
    let mut live = 0;
    for (index, &sixteen) in groups.as_chunks::<16>().0.iter().enumerate() {
        // Narrowing saturates, so a group that is not zero stays so.
        let [a, b, c, d]: [v128; 4] = cast(sixteen);
        let bytes = i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d));
        live |= u64::from(!i8x16_bitmask(i8x16_eq(bytes, i8x16_splat(0)))) << (16 * index);
    }
    live
}

#[inline(always)]
fn widen(weights: &[i8; 8]) -> v128 {
    // SAFETY: this reads eight bytes, with any alignment.
    unsafe { i16x8_load_extend_i8x8(weights.as_ptr()) }
}
