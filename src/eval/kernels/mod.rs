//! The [SIMD](https://www.chessprogramming.org/SIMD_and_SWAR_Techniques) step that the compiler cannot
//! vectorise well by itself: the first dense layer, a matrix of bytes.
//! The other loops of the network are plain Rust that it vectorises for each [`Cpu`].
//!
//! All kernels give exactly the same numbers.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_feature = "simd128")]
mod simd128;

use crate::cpu::{Cpu, Portable};

/// Accumulator entries, and their products, count in 128ths and are clipped just short of one.
pub const ACTIVATION_BITS: u32 = 7;
pub const ACTIVATION_MAX: i16 = (1 << ACTIVATION_BITS) - 1;
/// The most that [`Kernels::first_layer`] takes: the number of a group of four must fit a byte.
pub const MAX_PRODUCTS: usize = 1024;
/// The outputs of the first dense layer.
pub const FIRST_OUTPUTS: usize = 16;

/// The weights of four products, by output and then by product: the order in which dot-product
/// instructions consume them.
pub type GroupWeights = [[i8; 4]; FIRST_OUTPUTS];

pub trait Kernels: Cpu {
    /// Calls `work`, which runs the layers after the accumulators, with the vectors that suit them.
    #[inline(always)]
    fn run_dense_layers<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// The products times a matrix. There is a multiple of 128 of them, up to [`MAX_PRODUCTS`], and none
    /// is above 127.
    fn first_layer(self, products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS];
}

impl Kernels for Portable {
    fn first_layer(self, products: &[u8], weights: &[GroupWeights]) -> [i32; FIRST_OUTPUTS] {
        let mut sums = [[0; 4]; FIRST_OUTPUTS];
        for (inputs, weights) in products.as_chunks::<4>().0.iter().zip(weights) {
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

    const WIDTHS: [usize; 3] = [128, 384, MAX_PRODUCTS];

    #[test]
    fn all_kernels_agree_on_extreme_weights_and_on_sparse_products() {
        let mut rng = StdRng::seed_from_u64(1);
        let cases = [
            (Some(i8::MIN), 1.0),
            (Some(i8::MAX), 1.0),
            (None, 1.0),
            (None, 0.2),
            (None, 0.0),
        ];
        for (width, (extreme, live)) in WIDTHS
            .into_iter()
            .flat_map(|width| cases.map(|case| (width, case)))
        {
            let mut weights = vec![GroupWeights::default(); width / 4];
            weights
                .as_flattened_mut()
                .as_flattened_mut()
                .fill_with(|| extreme.unwrap_or(rng.random()));
            let product = |_| {
                extreme.map_or(rng.random_range(0..128), |_| 127) * u8::from(rng.random_bool(live))
            };
            let products: Vec<u8> = (0..width).map(product).collect();
            let term = |input: usize, output: usize| {
                i32::from(products[input]) * i32::from(weights[input / 4][output][input % 4])
            };
            let expected: [i32; FIRST_OUTPUTS] =
                std::array::from_fn(|output| (0..width).map(|i| term(i, output)).sum());
            for isa in Isa::available() {
                assert_eq!(
                    with_cpu!(isa, cpu => cpu.first_layer(&products, &weights)),
                    expected,
                    "{}",
                    isa.name()
                );
                #[cfg(target_arch = "x86_64")]
                if let Isa::Avx512(cpu) = isa {
                    for halves in [false, true] {
                        assert_eq!(cpu.first_layer_in(halves, &products, &weights), expected);
                    }
                }
                #[cfg(target_arch = "aarch64")]
                if let Isa::Neon(cpu) = isa {
                    assert_eq!(
                        cpu.first_layer_without_dot_product(&products, &weights),
                        expected
                    );
                }
            }
        }
    }
}
