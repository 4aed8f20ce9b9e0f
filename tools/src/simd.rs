//! Picks the instruction set as the engine does, so that a plain build is as fast as a native one.
//!
//! Hot code is generic over [`Vectors`], and enters it through `Cpu::run`. It is plain Rust that the
//! compiler vectorises, but for the steps here, which it would not find by itself.

use vezir::network::{Kernels, Portable};

const LANES: usize = 16;
/// The rows of a matrix product that stay in registers at once.
const BAND: usize = 4;

/// Two 16-bit numbers in one word. A CPU multiplies them by two others and adds the results in one
/// instruction, which is twice the work of one on floats.
pub type ShortPair = i32;

#[inline(always)]
pub fn short_pair(low: i16, high: i16) -> ShortPair {
    i32::from(low.cast_unsigned()) | i32::from(high) << 16
}

pub trait Vectors: Kernels + Send + Sync {
    /// `a * b + c`, in one instruction. Without one, fusing the two would be a slow call to the library.
    #[inline(always)]
    fn multiply_add(self, a: f32, b: f32, c: f32) -> f32 {
        a.mul_add(b, c)
    }

    #[inline(always)]
    fn add_products(self, mut sums: [f32; LANES], a: f32, b: [f32; LANES]) -> [f32; LANES] {
        for i in 0..LANES {
            sums[i] = self.multiply_add(a, b[i], sums[i]);
        }
        sums
    }

    #[inline(always)]
    fn add_dot_products(
        self,
        mut sums: [i32; LANES],
        a: ShortPair,
        b: [ShortPair; LANES],
    ) -> [i32; LANES] {
        for i in 0..LANES {
            sums[i] += i32::from(a as i16) * i32::from(b[i] as i16) + (a >> 16) * (b[i] >> 16);
        }
        sums
    }
}

impl Vectors for Portable {
    #[inline(always)]
    fn multiply_add(self, a: f32, b: f32, c: f32) -> f32 {
        a * b + c
    }
}

#[cfg(target_arch = "aarch64")]
impl Vectors for vezir::network::Neon {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use vezir::network::{Avx2, Avx512};

    use super::{LANES, ShortPair, Vectors};

    impl Vectors for Avx2 {
        #[inline(always)]
        fn add_products(self, sums: [f32; LANES], a: f32, b: [f32; LANES]) -> [f32; LANES] {
            let sums: [__m256; 2] = cast(sums);
            let b: [__m256; 2] = cast(b);
            // SAFETY: `self` proves that the CPU has AVX2 and FMA.
            unsafe {
                let a = _mm256_set1_ps(a);
                cast([
                    _mm256_fmadd_ps(a, b[0], sums[0]),
                    _mm256_fmadd_ps(a, b[1], sums[1]),
                ])
            }
        }

        #[inline(always)]
        fn add_dot_products(
            self,
            sums: [i32; LANES],
            a: ShortPair,
            b: [ShortPair; LANES],
        ) -> [i32; LANES] {
            let sums: [__m256i; 2] = cast(sums);
            let b: [__m256i; 2] = cast(b);
            // SAFETY: `self` proves that the CPU has AVX2.
            unsafe {
                let a = _mm256_set1_epi32(a);
                let low = _mm256_madd_epi16(a, b[0]);
                let high = _mm256_madd_epi16(a, b[1]);
                cast([
                    _mm256_add_epi32(sums[0], low),
                    _mm256_add_epi32(sums[1], high),
                ])
            }
        }
    }

    impl Vectors for Avx512 {
        #[inline(always)]
        fn add_products(self, sums: [f32; LANES], a: f32, b: [f32; LANES]) -> [f32; LANES] {
            // SAFETY: `self` proves that the CPU has AVX-512.
            cast(unsafe { _mm512_fmadd_ps(_mm512_set1_ps(a), cast(b), cast(sums)) })
        }

        #[inline(always)]
        fn add_dot_products(
            self,
            sums: [i32; LANES],
            a: ShortPair,
            b: [ShortPair; LANES],
        ) -> [i32; LANES] {
            // SAFETY: `self` proves that the CPU has AVX-512.
            cast(unsafe {
                _mm512_add_epi32(cast(sums), _mm512_madd_epi16(_mm512_set1_epi32(a), cast(b)))
            })
        }
    }
}

/// What a matrix holds: floats, or [`ShortPair`]s, whose products are whole 32-bit numbers.
pub trait MatrixEntry: Copy {
    fn add_products(
        cpu: impl Vectors,
        sums: [Self; LANES],
        a: Self,
        b: [Self; LANES],
    ) -> [Self; LANES];
}

impl MatrixEntry for f32 {
    #[inline(always)]
    fn add_products(
        cpu: impl Vectors,
        sums: [Self; LANES],
        a: Self,
        b: [Self; LANES],
    ) -> [Self; LANES] {
        cpu.add_products(sums, a, b)
    }
}

impl MatrixEntry for ShortPair {
    #[inline(always)]
    fn add_products(
        cpu: impl Vectors,
        sums: [Self; LANES],
        a: Self,
        b: [Self; LANES],
    ) -> [Self; LANES] {
        cpu.add_dot_products(sums, a, b)
    }
}

/// `out += a · b`, where `a` is given by a function of row and column so that it can be read transposed.
#[inline(always)]
pub fn add_matrix_product<T: MatrixEntry, const R: usize, const K: usize, const C: usize>(
    cpu: impl Vectors,
    out: &mut [[T; C]; R],
    a: impl Fn(usize, usize) -> T,
    b: &[[T; C]; K],
) {
    const { assert!(R.is_multiple_of(BAND) && C.is_multiple_of(LANES)) };
    for (band, rows) in out.as_chunks_mut::<BAND>().0.iter_mut().enumerate() {
        for column in 0..C / LANES {
            let mut sums = [rows[0].as_chunks::<LANES>().0[column]; BAND];
            for row in 1..BAND {
                sums[row] = rows[row].as_chunks().0[column];
            }
            for (inner, b_row) in b.iter().enumerate() {
                for (row, sum) in sums.iter_mut().enumerate() {
                    *sum = T::add_products(
                        cpu,
                        *sum,
                        a(band * BAND + row, inner),
                        b_row.as_chunks().0[column],
                    );
                }
            }
            for row in 0..BAND {
                rows[row].as_chunks_mut().0[column] = sums[row];
            }
        }
    }
}

/// The nearest whole number, which must fit. A plain cast would not vectorise, for its special cases.
#[inline(always)]
pub fn round_to_short(value: f32) -> i16 {
    // Adding this leaves the rounded integer in the low bits of the mantissa.
    const SHIFT: f32 = (3 << 22) as f32;
    (value + SHIFT).to_bits() as i16
}

/// The nearest whole number within ±127.
#[inline(always)]
pub fn round_to_byte(value: f32) -> i16 {
    round_to_short(clip(value, -127.0, 127.0))
}

/// `clamp` in the form that is two vector instructions.
#[inline(always)]
pub fn clip(value: f32, low: f32, high: f32) -> f32 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}

#[inline(always)]
pub fn add_floats(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}
