//! The kernels in vectors of 256 bits.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{ACTIVATION_BITS, ACTIVATION_MAX, FIRST, Head, Kernels, Products, WIDTH};
use crate::cpu::Avx2;

impl Kernels for Avx2 {
    #[inline(always)]
    fn multiply_halves(self, accumulators: [&[i16; WIDTH]; 2]) -> Products {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { multiply_halves(accumulators) }
    }

    #[inline(always)]
    fn first_layer(self, products: &Products, head: &Head) -> [i32; FIRST] {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { first_layer(products, head) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn multiply_halves(accumulators: [&[i16; WIDTH]; 2]) -> Products {
    let (zero, most) = (_mm256_setzero_si256(), _mm256_set1_epi16(ACTIVATION_MAX));
    let clip = |sums: [i16; 16]| _mm256_min_epi16(_mm256_max_epi16(cast(sums), zero), most);
    let multiply =
        |a, b| _mm256_srli_epi16::<{ ACTIVATION_BITS as i32 }>(_mm256_mullo_epi16(clip(a), clip(b)));
    let mut products = Products([0; WIDTH]);
    for (products, sums) in products.0.as_chunks_mut::<{ WIDTH / 2 }>().0.iter_mut().zip(accumulators) {
        let (a, b) = sums.as_chunks::<16>().0.split_at(WIDTH / 32);
        for (i, bytes) in products.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let packed =
                _mm256_packus_epi16(multiply(a[2 * i], b[2 * i]), multiply(a[2 * i + 1], b[2 * i + 1]));
            // Packing interleaves its two inputs by halves.
            *bytes = cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed));
        }
    }
    products
}

#[inline]
#[target_feature(enable = "avx2")]
fn first_layer(products: &Products, head: &Head) -> [i32; FIRST] {
    let mut sums = [_mm256_setzero_si256(); 2];
    for_live_groups(products, head, |inputs, weights| {
        let (inputs, weights): (_, [__m256i; 2]) = (_mm256_set1_epi32(cast(inputs)), cast(weights));
        for half in 0..2 {
            let pairs = _mm256_maddubs_epi16(inputs, weights[half]);
            sums[half] = _mm256_add_epi32(sums[half], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
    });
    cast(sums)
}

/// For each byte, the places of its set bits, one to a byte and the lowest first.
static PLACES: [u64; 256] = {
    let (mut table, mut bits) = ([0; 256], 1usize);
    while bits < 256 {
        table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
        bits += 1;
    }
    table
};

/// About half the groups of four products are all zero. This lists the others, and hands each to `add`
/// with its weights. A few empty groups may come too.
#[inline]
#[target_feature(enable = "avx2")]
pub fn for_live_groups(products: &Products, head: &Head, mut add: impl FnMut([u8; 4], [[i8; 4]; FIRST])) {
    const { assert!(WIDTH / 4 <= 256, "a group's number must fit a byte") };
    let (mut live, mut count) = ([0u8; WIDTH / 4 + 8], 0);
    for (index, &eight) in (0u64..).zip(products.0.as_chunks::<32>().0) {
        let bits = _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(cast(eight), _mm256_setzero_si256()))) as u8;
        let numbers = PLACES[usize::from(bits)] + index * 0x0808_0808_0808_0808;
        live[count..count + 8].copy_from_slice(&numbers.to_le_bytes());
        count += bits.count_ones() as usize;
    }
    // Rounding the list up with an empty group spares branches that cannot be predicted.
    // If there is no such group, the list is round already.
    let groups = products.0.as_chunks::<4>().0;
    live[count..count + 8].fill(groups.iter().rposition(|group| *group == [0; 4]).unwrap_or(0) as u8);
    for eight in &live.as_chunks::<8>().0[..count.div_ceil(8)] {
        for &group in eight {
            let group = usize::from(group);
            // SAFETY: `live` holds only numbers of groups, and both arrays have an entry for each.
            let (inputs, weights) =
                unsafe { (*groups.get_unchecked(group), *head.first.get_unchecked(group)) };
            add(inputs, weights);
        }
    }
}
