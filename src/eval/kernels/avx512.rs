//! The kernels in vectors of 512 bits.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::for_live_groups;
use super::{ACTIVATION_BITS, ACTIVATION_MAX, FIRST_OUTPUTS, GroupWeights, Kernels};
use crate::cpu::Avx512;

impl Kernels for Avx512 {
    #[inline(always)]
    fn multiply_pairs(self, accumulator: &[i16], products: &mut [u8]) {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { multiply_pairs(accumulator, products) }
    }

    /// Only this step gains from VNNI, so asking here spares compiling the whole search once more.
    #[inline(always)]
    fn first_layer(self, products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
        if is_x86_feature_detected!("avx512vnni") {
            // SAFETY: `self` proves that the CPU has AVX-512, and VNNI has just been found.
            unsafe { first_layer_vnni(products, weights) }
        } else {
            self.first_layer_without_vnni(products, weights)
        }
    }
}

impl Avx512 {
    #[inline(always)]
    pub(super) fn first_layer_without_vnni(
        self,
        products: &[u8],
        weights: &[GroupWeights],
    ) -> [i32; FIRST_OUTPUTS] {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { first_layer(products, weights) }
    }
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn multiply_pairs(accumulator: &[i16], products: &mut [u8]) {
    let zero = _mm512_setzero_si512();
    let most = _mm512_set1_epi16(ACTIVATION_MAX);
    let clip = |sums| _mm512_min_epi16(_mm512_max_epi16(sums, zero), most);
    let multiply =
        |a, b| _mm512_srli_epi16::<ACTIVATION_BITS>(_mm512_mullo_epi16(clip(a), clip(b)));
    let (low, high) = accumulator.split_at(products.len());
    let factors = low.as_chunks::<64>().0.iter().zip(high.as_chunks::<64>().0);
    for (bytes, (&a, &b)) in products.as_chunks_mut::<64>().0.iter_mut().zip(factors) {
        let a: [__m512i; 2] = cast(a);
        let b: [__m512i; 2] = cast(b);
        let packed = _mm512_packus_epi16(multiply(a[0], b[0]), multiply(a[1], b[1]));
        // Packing interleaves its two inputs by quarters.
        *bytes = cast(_mm512_permutexvar_epi64(
            cast([0u64, 2, 4, 6, 1, 3, 5, 7]),
            packed,
        ));
    }
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn first_layer(products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
    let mut sums = _mm512_setzero_si512();
    for_live_groups(products, weights, |inputs, weights| {
        let pairs = _mm512_maddubs_epi16(_mm512_set1_epi32(cast(inputs)), cast(weights));
        sums = _mm512_add_epi32(sums, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
    });
    cast(sums)
}

/// VNNI multiplies four pairs of bytes and adds them to a sum in one instruction, so a group costs just one.
/// This takes them all, with no list of the live ones.
#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn first_layer_vnni(products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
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
    cast(sums.into_iter().fold(_mm512_setzero_si512(), |total, sum| {
        _mm512_add_epi32(total, sum)
    }))
}
