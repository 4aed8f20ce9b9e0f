//! The steps that the compiler cannot vectorise well by itself: packing the products into bytes, and
//! the head's first layer, a matrix of bytes. The other loops of the network are plain Rust that it
//! vectorises for each `Cpu`.
//!
//! All kernels give exactly the same numbers.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;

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
                #[cfg(target_arch = "x86_64")]
                if let Isa::Avx512(cpu) = isa {
                    assert_eq!(cpu.first_layer_without_vnni(&products, &head), expected);
                }
            }
        }
    }
}
