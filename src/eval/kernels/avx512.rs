//! The kernels for CPUs with AVX-512.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{FIRST_OUTPUTS, GroupWeights, Kernels};
use crate::cpu::{Avx512, Cpu, Portable};

/// Whether the CPU lowers its clock while it multiplies vectors of 512 bits. Intel's are taken to. On
/// Ice Lake, multiplying such vectors slows the whole search by a tenth, and adding them does not.
#[inline(always)]
fn slows_down() -> bool {
    // Only AMD's have SSE4a.
    !is_x86_feature_detected!("sse4a")
}

impl Kernels for Avx512 {
    #[inline(always)]
    fn run_dense_layers<R>(self, work: impl FnOnce() -> R) -> R {
        if !slows_down() {
            return work();
        }
        // Without the step through `Portable`, this would be inlined here, and get 512 bits again.
        Portable.run(
            #[inline(always)]
            || self.narrowed().run(work),
        )
    }

    /// Only this step gains from VNNI, so asking here spares compiling the whole search once more.
    #[inline(always)]
    fn first_layer(self, products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
        self.first_layer_in(slows_down(), products, weights)
    }
}

impl Avx512 {
    #[inline(always)]
    pub(super) fn first_layer_in(
        self,
        halves: bool,
        products: &[u8],
        weights: &[GroupWeights],
    ) -> [i32; FIRST_OUTPUTS] {
        if !is_x86_feature_detected!("avx512vnni") {
            self.narrowed().first_layer(products, weights)
        } else if halves {
            // SAFETY: `self` proves that the CPU has AVX-512, and VNNI has just been found.
            unsafe { first_layer_256(products, weights) }
        } else {
            // SAFETY: the same.
            unsafe { first_layer_512(products, weights) }
        }
    }
}

/// VNNI multiplies four pairs of bytes and adds them to a sum in one instruction, so a group costs just one.
/// This takes them all, with no list of the live ones.
#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn first_layer_512(products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
    // Several sums, so that no dot product waits for the one before.
    const CHAINS: usize = 8;
    let mut sums = [_mm512_setzero_si512(); CHAINS];
    let groups = products.as_chunks::<4>().0.as_chunks::<CHAINS>().0;
    for (inputs, weights) in groups.iter().zip(weights.as_chunks::<CHAINS>().0) {
        for chain in 0..CHAINS {
            let inputs = _mm512_set1_epi32(cast(inputs[chain]));
            sums[chain] = _mm512_dpbusd_epi32(sums[chain], inputs, cast(weights[chain]));
        }
    }
    let mut total = _mm512_setzero_si512();
    for sum in sums {
        total = _mm512_add_epi32(total, sum);
    }
    cast(total)
}

/// The same, with half of the outputs in each vector.
#[inline]
#[target_feature(enable = "avx512vl,avx512vnni")]
fn first_layer_256(products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
    const CHAINS: usize = 4;
    let mut sums = [[_mm256_setzero_si256(); CHAINS]; 2];
    let groups = products.as_chunks::<4>().0.as_chunks::<CHAINS>().0;
    for (inputs, weights) in groups.iter().zip(weights.as_chunks::<CHAINS>().0) {
        for chain in 0..CHAINS {
            let inputs = _mm256_set1_epi32(cast(inputs[chain]));
            let weights: [__m256i; 2] = cast(weights[chain]);
            for (sums, weights) in sums.iter_mut().zip(weights) {
                sums[chain] = _mm256_dpbusd_epi32(sums[chain], inputs, weights);
            }
        }
    }
    let mut totals = [_mm256_setzero_si256(); 2];
    for (total, [a, b, c, d]) in totals.iter_mut().zip(sums) {
        *total = _mm256_add_epi32(_mm256_add_epi32(a, b), _mm256_add_epi32(c, d));
    }
    cast(totals)
}
