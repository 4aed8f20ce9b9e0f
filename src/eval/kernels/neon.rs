//! The kernels for 64-bit Arm.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{FIRST, Head, Kernels, Products};
use crate::cpu::Neon;

impl Kernels for Neon {
    #[inline(always)]
    fn first_layer(self, products: &Products, head: &Head) -> [i32; FIRST] {
        // SAFETY: `self` proves that the CPU has NEON.
        unsafe { first_layer(products, head) }
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn first_layer(products: &Products, head: &Head) -> [i32; FIRST] {
    // Each vector holds two halves of the sums for each of two outputs.
    let mut sums = [vdupq_n_s32(0); FIRST / 2];
    let groups = products.0.as_chunks::<4>().0.as_chunks::<2>().0;
    for (inputs, &weights) in groups.iter().zip(head.first.as_chunks::<2>().0) {
        let inputs: [int8x8_t; 2] = cast([[inputs[0]; 2], [inputs[1]; 2]]);
        let weights: [[int8x8_t; FIRST / 2]; 2] = cast(weights);
        for (pair, sum) in sums.iter_mut().enumerate() {
            let first = vmull_s8(inputs[0], weights[0][pair]);
            *sum = vpadalq_s16(*sum, vmlal_s8(first, inputs[1], weights[1][pair]));
        }
    }
    cast::<[int32x4_t; FIRST / 4], _>(std::array::from_fn(|i| vpaddq_s32(sums[2 * i], sums[2 * i + 1])))
}
