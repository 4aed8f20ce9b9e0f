//! The kernels for 64-bit Arm.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::cast;

use super::{FIRST_OUTPUTS, GroupWeights, Kernels};
use crate::cpu::Neon;

impl Kernels for Neon {
    /// Only this step gains from the dot-product instructions, so asking here spares compiling the whole
    /// search once more.
    #[inline(always)]
    fn first_layer(self, products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
        if is_aarch64_feature_detected!("dotprod") {
            // SAFETY: `self` proves that the CPU has NEON, and its dot product has just been found.
            unsafe { first_layer_dot_product(products, weights) }
        } else {
            self.first_layer_without_dot_product(products, weights)
        }
    }
}

impl Neon {
    #[inline(always)]
    pub(super) fn first_layer_without_dot_product(
        self,
        products: &[u8],
        weights: &[GroupWeights],
    ) -> [i32; FIRST_OUTPUTS] {
        // SAFETY: `self` proves that the CPU has NEON.
        unsafe { first_layer(products, weights) }
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn first_layer(products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
    // Each vector holds two halves of the sums for each of two outputs.
    let mut sums = [vdupq_n_s32(0); FIRST_OUTPUTS / 2];
    let groups = products.as_chunks::<4>().0.as_chunks::<2>().0;
    for (inputs, &weights) in groups.iter().zip(weights.as_chunks::<2>().0) {
        let inputs: [int8x8_t; 2] = cast([[inputs[0]; 2], [inputs[1]; 2]]);
        let weights: [[int8x8_t; FIRST_OUTPUTS / 2]; 2] = cast(weights);
        for (pair, sum) in sums.iter_mut().enumerate() {
            let first = vmull_s8(inputs[0], weights[0][pair]);
            *sum = vpadalq_s16(*sum, vmlal_s8(first, inputs[1], weights[1][pair]));
        }
    }
    cast::<[int32x4_t; FIRST_OUTPUTS / 4], _>(std::array::from_fn(|i| {
        vpaddq_s32(sums[2 * i], sums[2 * i + 1])
    }))
}

#[inline]
#[target_feature(enable = "neon,dotprod")]
fn first_layer_dot_product(products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
    // One vector holds four groups of products. Each group has its own sums, so that no dot product
    // waits for the one before.
    let mut sums = [[vdupq_n_s32(0); FIRST_OUTPUTS / 4]; 4];
    for (&inputs, &weights) in products
        .as_chunks::<16>()
        .0
        .iter()
        .zip(weights.as_chunks::<4>().0)
    {
        let inputs = cast(inputs);
        let weights: [[int8x16_t; FIRST_OUTPUTS / 4]; 4] = cast(weights);
        for i in 0..FIRST_OUTPUTS / 4 {
            sums[0][i] = add_dot_products::<0>(sums[0][i], weights[0][i], inputs);
            sums[1][i] = add_dot_products::<1>(sums[1][i], weights[1][i], inputs);
            sums[2][i] = add_dot_products::<2>(sums[2][i], weights[2][i], inputs);
            sums[3][i] = add_dot_products::<3>(sums[3][i], weights[3][i], inputs);
        }
    }
    let total = |i: usize| {
        vaddq_s32(
            vaddq_s32(sums[0][i], sums[1][i]),
            vaddq_s32(sums[2][i], sums[3][i]),
        )
    };
    cast([total(0), total(1), total(2), total(3)])
}

/// Adds to each sum its four weights times group `GROUP` of the inputs. Stable Rust has no intrinsic for it.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn add_dot_products<const GROUP: u8>(
    mut sums: int32x4_t,
    weights: int8x16_t,
    inputs: int8x16_t,
) -> int32x4_t {
    // SAFETY: the function's features include the instruction, and it touches only these registers.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.4b[{3}]",
            inout(vreg) sums, in(vreg) weights, in(vreg) inputs, const GROUP,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}
