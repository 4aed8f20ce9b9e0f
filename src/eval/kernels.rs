//! The steps that the compiler cannot vectorise well by itself: packing the products into bytes, and
//! the head's first layer, a matrix of bytes. The other loops of the network are plain Rust that it
//! vectorises for each `Cpu`.
//!
//! All kernels give exactly the same numbers.

use super::format::{ACTIVATION_BITS, ACTIVATION_MAX, FIRST, Head, WIDTH};
use crate::cpu::{Cpu, Portable};

/// The inputs of the head. None is above 127.
#[repr(align(64))]
pub struct Products(pub [u8; WIDTH]);

pub trait Kernels: Cpu {
    /// Clips each accumulator, and multiplies its first half by its second.
    #[inline(always)]
    fn multiply_halves(self, accumulators: [&[i16; WIDTH]; 2]) -> Products {
        let mut products = Products([0; WIDTH]);
        for (products, sums) in products.0.as_chunks_mut::<{ WIDTH / 2 }>().0.iter_mut().zip(accumulators) {
            for i in 0..WIDTH / 2 {
                let (a, b) = (sums[i].clamp(0, ACTIVATION_MAX), sums[WIDTH / 2 + i].clamp(0, ACTIVATION_MAX));
                products[i] = ((a * b) >> ACTIVATION_BITS) as u8;
            }
        }
        products
    }

    fn first_layer(self, products: &Products, head: &Head) -> [i32; FIRST];
}

impl Kernels for Portable {
    fn first_layer(self, products: &Products, head: &Head) -> [i32; FIRST] {
        let mut sums = [[0; 4]; FIRST];
        for (inputs, weights) in products.0.as_chunks::<4>().0.iter().zip(&head.first) {
            for (sums, weights) in sums.iter_mut().zip(weights) {
                for place in 0..4 {
                    sums[place] += i32::from(i16::from(inputs[place]) * i16::from(weights[place]));
                }
            }
        }
        sums.map(|sums| sums.iter().sum())
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{ACTIVATION_BITS, ACTIVATION_MAX, FIRST, Head, Kernels, Products, WIDTH};
    use crate::cpu::{Avx2, Avx512};

    impl Kernels for Avx2 {
        #[inline(always)]
        fn multiply_halves(self, accumulators: [&[i16; WIDTH]; 2]) -> Products {
            // SAFETY: `self` proves that the CPU has AVX2.
            unsafe { multiply_avx2(accumulators) }
        }

        #[inline(always)]
        fn first_layer(self, products: &Products, head: &Head) -> [i32; FIRST] {
            // SAFETY: `self` proves that the CPU has AVX2.
            unsafe { avx2(products, head) }
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn multiply_avx2(accumulators: [&[i16; WIDTH]; 2]) -> Products {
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

    /// For each byte, the places of its set bits, one to a byte and the lowest first.
    static PLACES: [u64; 256] = {
        let (mut table, mut bits) = ([0; 256], 1usize);
        while bits < 256 {
            table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
            bits += 1;
        }
        table
    };

    /// About half the groups of four products are all zero, so the others are listed first.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn avx2(products: &Products, head: &Head) -> [i32; FIRST] {
        const { assert!(WIDTH / 4 <= 256, "a group's number must fit a byte") };
        let (mut live, mut count) = ([0u8; WIDTH / 4 + 8], 0);
        for (index, &eight) in (0u64..).zip(products.0.as_chunks::<32>().0) {
            let bits =
                _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(cast(eight), _mm256_setzero_si256()))) as u8;
            let numbers = PLACES[usize::from(bits)] + index * 0x0808_0808_0808_0808;
            live[count..count + 8].copy_from_slice(&numbers.to_le_bytes());
            count += bits.count_ones() as usize;
        }
        // Rounding the list up with an empty group spares branches that cannot be predicted.
        // If there is no such group, the list is round already.
        let groups = products.0.as_chunks::<4>().0;
        live[count..count + 8].fill(groups.iter().rposition(|group| *group == [0; 4]).unwrap_or(0) as u8);
        let mut sums = [_mm256_setzero_si256(); 2];
        for eight in &live.as_chunks::<8>().0[..count.div_ceil(8)] {
            for &group in eight {
                let group = usize::from(group);
                // SAFETY: `live` holds only numbers of groups, and both arrays have an entry for each.
                let (inputs, weights) =
                    unsafe { (*groups.get_unchecked(group), *head.first.get_unchecked(group)) };
                let (inputs, weights): (_, [__m256i; 2]) = (_mm256_set1_epi32(cast(inputs)), cast(weights));
                for half in 0..2 {
                    let pairs = _mm256_maddubs_epi16(inputs, weights[half]);
                    sums[half] = _mm256_add_epi32(sums[half], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                }
            }
        }
        cast(sums)
    }

    impl Kernels for Avx512 {
        #[inline(always)]
        fn first_layer(self, products: &Products, head: &Head) -> [i32; FIRST] {
            // SAFETY: `self` proves that the CPU has AVX-512 with VNNI.
            unsafe { avx512(products, head) }
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512vnni")]
    fn avx512(products: &Products, head: &Head) -> [i32; FIRST] {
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
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use bytemuck::cast;

    use super::{FIRST, Head, Kernels, Products};
    use crate::cpu::Neon;

    impl Kernels for Neon {
        #[inline(always)]
        fn first_layer(self, products: &Products, head: &Head) -> [i32; FIRST] {
            // SAFETY: `self` proves that the CPU has NEON.
            unsafe { neon(products, head) }
        }
    }

    #[inline]
    #[target_feature(enable = "neon")]
    fn neon(products: &Products, head: &Head) -> [i32; FIRST] {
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
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::cpu::{Isa, with_cpu};

    #[test]
    fn all_kernels_clip_and_multiply_alike() {
        let mut rng = StdRng::seed_from_u64(1);
        let mut sum = |_| if rng.random_ratio(1, 4) { rng.random() } else { rng.random_range(-20..150) };
        let sums: [[i16; WIDTH]; 2] = [std::array::from_fn(&mut sum), std::array::from_fn(&mut sum)];
        let clipped =
            |i: usize, half: usize| sums[i / (WIDTH / 2)][i % (WIDTH / 2) + half * WIDTH / 2].clamp(0, 127);
        let expected: [u8; WIDTH] = std::array::from_fn(|i| (clipped(i, 0) * clipped(i, 1) / 128) as u8);
        for isa in Isa::available() {
            assert_eq!(
                with_cpu!(isa, cpu => cpu.multiply_halves(sums.each_ref())).0,
                expected,
                "{}",
                isa.name()
            );
        }
    }

    #[test]
    fn all_kernels_agree_on_extreme_weights_and_on_sparse_products() {
        let mut rng = StdRng::seed_from_u64(1);
        for (extreme, live) in
            [(Some(i8::MIN), 1.0), (Some(i8::MAX), 1.0), (None, 1.0), (None, 0.2), (None, 0.0)]
        {
            let mut head: Box<Head> = bytemuck::zeroed_box();
            head.first.as_flattened_mut().as_flattened_mut().fill_with(|| extreme.unwrap_or(rng.random()));
            let products = Products(std::array::from_fn(|_| {
                extreme.map_or(rng.random_range(0..128), |_| 127) * u8::from(rng.random_bool(live))
            }));
            let term = |input: usize, output: usize| {
                i32::from(products.0[input]) * i32::from(head.first[input / 4][output][input % 4])
            };
            let expected: [i32; FIRST] =
                std::array::from_fn(|output| (0..WIDTH).map(|i| term(i, output)).sum());
            for isa in Isa::available() {
                assert_eq!(
                    with_cpu!(isa, cpu => cpu.first_layer(&products, &head)),
                    expected,
                    "{}",
                    isa.name()
                );
            }
        }
    }
}
