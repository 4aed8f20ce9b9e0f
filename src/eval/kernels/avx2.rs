//! The kernel in vectors of 256 bits.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{FIRST_OUTPUTS, GroupWeights, Kernels, MAX_PRODUCTS};
use crate::cpu::Avx2;

impl Kernels for Avx2 {
    #[inline(always)]
    fn first_layer(self, products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { first_layer(products, weights) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn first_layer(products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
    // A group's four products go into every lane, and meet the weights of eight outputs in each vector.
    let mut sums = [_mm256_setzero_si256(); 2];
    for_live_groups(products, weights, |inputs, weights| {
        let inputs = _mm256_set1_epi32(cast(inputs));
        let weights: [__m256i; 2] = cast(weights);
        for half in 0..2 {
            // This sums two products in 16 bits. It would saturate if the inputs could pass 127.
            let pairs = _mm256_maddubs_epi16(inputs, weights[half]);
            sums[half] =
                _mm256_add_epi32(sums[half], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
    });
    cast(sums)
}

/// For each byte, the places of its set bits, one to a byte and the lowest first.
static PLACES: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1usize;
    while bits < 256 {
        table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
        bits += 1;
    }
    table
};

/// Sparse multiplication. About half the groups of four products are all zero. This lists the others,
/// and hands each to `add` with its weights. A few empty groups may come too.
#[inline]
#[target_feature(enable = "avx2")]
fn for_live_groups(
    products: &[u8],
    weights: &[GroupWeights],
    mut add: impl FnMut([u8; 4], GroupWeights),
) {
    let groups = products.as_chunks::<4>().0;
    assert!((1..=MAX_PRODUCTS / 4).contains(&groups.len()) && groups.len() == weights.len());
    let mut live = [0u8; MAX_PRODUCTS / 4 + 8];
    let mut count = 0;
    for (index, &eight) in (0u64..).zip(products.as_chunks::<32>().0) {
        // A group is one 32-bit lane, and positive unless it is empty. Writing all eight places, and then
        // moving on only by the live ones, needs no branch.
        let bits = _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(
            cast(eight),
            _mm256_setzero_si256(),
        ))) as u8;
        let numbers = PLACES[usize::from(bits)] + index * 0x0808_0808_0808_0808;
        live[count..count + 8].copy_from_slice(&numbers.to_le_bytes());
        count += bits.count_ones() as usize;
    }
    // Rounding the list up with an empty group spares branches that cannot be predicted.
    // If there is no such group, the list is round already.
    live[count..count + 8].fill(
        groups
            .iter()
            .rposition(|group| *group == [0; 4])
            .unwrap_or(0) as u8,
    );
    for eight in &live.as_chunks::<8>().0[..count.div_ceil(8)] {
        for &group in eight {
            let group = usize::from(group);
            // SAFETY: `live` holds only numbers of groups, and both arrays have an entry for each.
            let (inputs, weights) =
                unsafe { (*groups.get_unchecked(group), *weights.get_unchecked(group)) };
            add(inputs, weights);
        }
    }
}
