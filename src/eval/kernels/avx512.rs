//! The kernels in vectors of 512 bits.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::for_live_groups;
use super::{ACTIVATION_BITS, ACTIVATION_MAX, FIRST, Head, Kernels, Products, WIDTH};
use crate::cpu::Avx512;

impl Kernels for Avx512 {
    #[inline(always)]
    fn multiply_halves(self, accumulators: [&[i16; WIDTH]; 2]) -> Products {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { multiply_halves(accumulators) }
    }

    /// Only this step gains from VNNI, so asking here spares compiling the whole search once more.
    #[inline(always)]
    fn first_layer(self, products: &Products, head: &Head) -> [i32; FIRST] {
        if is_x86_feature_detected!("avx512vnni") {
            // SAFETY: `self` proves that the CPU has AVX-512, and VNNI has just been found.
            unsafe { first_layer_vnni(products, head) }
        } else {
            self.first_layer_without_vnni(products, head)
        }
    }
}

impl Avx512 {
    #[inline(always)]
    pub(super) fn first_layer_without_vnni(self, products: &Products, head: &Head) -> [i32; FIRST] {
        // SAFETY: `self` proves that the CPU has AVX-512.
        unsafe { first_layer(products, head) }
    }
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn multiply_halves(accumulators: [&[i16; WIDTH]; 2]) -> Products {
    let (zero, most) = (_mm512_setzero_si512(), _mm512_set1_epi16(ACTIVATION_MAX));
    let clip = |sums: [i16; 32]| _mm512_min_epi16(_mm512_max_epi16(cast(sums), zero), most);
    let multiply = |a, b| _mm512_srli_epi16::<ACTIVATION_BITS>(_mm512_mullo_epi16(clip(a), clip(b)));
    let mut products = Products([0; WIDTH]);
    for (products, sums) in products.0.as_chunks_mut::<{ WIDTH / 2 }>().0.iter_mut().zip(accumulators) {
        let (a, b) = sums.as_chunks::<32>().0.split_at(WIDTH / 64);
        for (i, bytes) in products.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let packed =
                _mm512_packus_epi16(multiply(a[2 * i], b[2 * i]), multiply(a[2 * i + 1], b[2 * i + 1]));
            // Packing interleaves its two inputs by quarters.
            *bytes = cast(_mm512_permutexvar_epi64(cast([0u64, 2, 4, 6, 1, 3, 5, 7]), packed));
        }
    }
    products
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn first_layer(products: &Products, head: &Head) -> [i32; FIRST] {
    let mut sums = _mm512_setzero_si512();
    for_live_groups(products, head, |inputs, weights| {
        let pairs = _mm512_maddubs_epi16(_mm512_set1_epi32(cast(inputs)), cast(weights));
        sums = _mm512_add_epi32(sums, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
    });
    cast(sums)
}

#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn first_layer_vnni(products: &Products, head: &Head) -> [i32; FIRST] {
    // Several sums, so that no dot product waits for the one before.
    const CHAINS: usize = 8;
    let mut sums = [_mm512_setzero_si512(); CHAINS];
    let groups = products.0.as_chunks::<4>().0.as_chunks::<CHAINS>().0;
    for (inputs, weights) in groups.iter().zip(head.first.as_chunks::<CHAINS>().0) {
        for chain in 0..CHAINS {
            let inputs = _mm512_set1_epi32(cast(inputs[chain]));
            sums[chain] = _mm512_dpbusd_epi32(sums[chain], inputs, cast(weights[chain]));
        }
    }
    cast(sums.into_iter().fold(_mm512_setzero_si512(), |total, sum| _mm512_add_epi32(total, sum)))
}
